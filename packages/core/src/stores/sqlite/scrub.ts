import { whenFree, type Database } from "./database";

/**
 * Rewrites the file from the rows that are left. `secure_delete` would be cheaper, but misses the old copies that
 * SQLite leaves when it moves rows between pages.
 */
export async function scrubFile(db: Database, path: string): Promise<void> {
  // This connection works on another thread, so reads go on meanwhile, and writes wait as for any lock.
  const { default: ThreadedDatabase } = await import("libsql/promise");
  const threaded = new ThreadedDatabase(path, {});
  try {
    await threaded.exec("PRAGMA temp_store = FILE");
    // A checkpoint here could meet a write on the main thread, which is what SQLite's WAL-reset bug needs.
    await threaded.exec("PRAGMA wal_autocheckpoint = 0");
    await whenFree(() => threaded.exec("VACUUM"));
  } finally {
    threaded.close();
  }
  await whenFree(() => emptyWriteAheadLog(db));
}

/** Until then, the file has its old pages, and the log has earlier versions of them. */
function emptyWriteAheadLog(db: Database): void {
  const [isBlocked] = db.prepare("PRAGMA wal_checkpoint(TRUNCATE)").raw().get() as [number];
  if (!isBlocked) return;
  const message = "Another connection keeps the write-ahead log in use, so erased data may still be in it.";
  throw Object.assign(new Error(message), { code: "SQLITE_BUSY" });
}
