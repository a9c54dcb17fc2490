import type Libsql from "libsql";
import { cannotOpen, codeOf, missingPeer } from "../errors";
import { checkFormat, FORMAT, isOlderFormat } from "../format";
import { STEPS } from "./schema";

// The other process keeps real time, whatever a test does to the clock.
const { setTimeout } = globalThis;

export type Database = Libsql.Database;

const PATIENCE_MS = 10_000;

export const isBusy = (error: unknown) => codeOf(error).startsWith("SQLITE_BUSY");

/** Waits out another process's lock. SQLite's own busy timeout would block the event loop meanwhile. */
export async function whenFree<T>(work: () => T | Promise<T>): Promise<T> {
  for (let waited = 0; ;) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error) || waited >= PATIENCE_MS) throw error;
    }
    const ms = Math.min(1 + Math.floor(waited / 4), 20);
    waited += ms;
    await new Promise((resolve) => setTimeout(resolve, ms));
  }
}

export function transaction<T>(db: Database, work: () => T): T {
  db.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    db.exec("COMMIT");
    return result;
  } catch (error) {
    // A full disk rolls back by itself, and a second rollback would hide the cause.
    if (db.inTransaction) db.exec("ROLLBACK");
    throw error;
  }
}

function formatOf(db: Database) {
  if (!db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'askback_format'").get()) return undefined;
  const [version] = db.prepare("SELECT max(version) FROM askback_format").raw().get() as [unknown];
  return Number(version);
}

/** Makes or upgrades the tables, and gives the format that the file then has. */
function setUp(db: Database): number {
  const found = formatOf(db);
  // Before the journal mode, which is itself a change to the file.
  if (found !== undefined && found !== FORMAT && !isOlderFormat(found)) return found;
  db.exec("PRAGMA journal_mode = WAL");
  db.exec("PRAGMA synchronous = FULL");
  if (found === FORMAT) return found;
  return transaction(db, () => {
    // Another process may have done it while this one waited for the lock.
    const current = formatOf(db);
    if (current !== undefined && !isOlderFormat(current)) return current;
    for (const step of STEPS.slice(current ?? 0)) db.exec(step);
    return FORMAT;
  });
}

export async function openDatabase(path: string): Promise<Database> {
  let Driver: typeof Libsql;
  try {
    Driver = (await import("libsql")).default;
  } catch (error) {
    throw missingPeer("sqliteStore", "libsql", error);
  }

  const place = `The SQLite file ${JSON.stringify(path)}`;
  let opened: Database | undefined;
  let format: number | undefined;
  try {
    const db = new Driver(path);
    opened = db;
    format = await whenFree(() => setUp(db));
    checkFormat(place, format);
    return db;
  } catch (error) {
    opened?.close();
    if (format !== undefined) throw error;
    throw cannotOpen(
      place,
      "Check that its folder exists and is writable, and that it is a database.",
      error,
    );
  }
}

export function closeDatabase(db: Database) {
  try {
    // libsql closes the file only once its statements are collected, so SQLite's own last checkpoint
    // may never come. This one leaves everything in the main file, unless another process is busy in it.
    db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  } catch {
    // What was committed is safe in the write-ahead log.
  }
  db.close();
}
