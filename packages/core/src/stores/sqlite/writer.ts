import { codeOf, unstorable } from "../errors";
import { toColumn, type Rows } from "../rows";
import { isBusy, transaction, whenFree, type Database } from "./database";
import type { ErasedRows } from "./erased-rows";
import { CHAT_ROW } from "./reader";
import { NOBODY, tombstoneColumns } from "./tombstone";

// A write must not wait for a test to move its fake clock.
const { setTimeout, clearTimeout, performance } = globalThis;
const setImmediate = globalThis.setImmediate ?? setTimeout;
const now = performance.now.bind(performance);

/** The longest that a write waits for others to share its commit. */
const GROUP_MS = 10;

type StoredRow = [id: number, rev: number, wakeAt: number | null, ownerId: string];

/** Applies one write inside a transaction. `false` when another came first. */
function prepareWrite(db: Database, erased: ErasedRows) {
  const find = db
    .prepare(`SELECT id, rev, wake_at, owner_id FROM askback_chats WHERE id = ${CHAT_ROW}`)
    .raw();
  const create = db.prepare(
    "INSERT INTO askback_chats (owner_id, chat_id, rev, seq, work) VALUES (?, ?, 0, 0, '')",
  );
  // Several statements, since naming a column rewrites its index even if the value is the same.
  const setHead = db.prepare("UPDATE askback_chats SET rev = ?, seq = ?, work = ? WHERE id = ?");
  const setWake = db.prepare("UPDATE askback_chats SET wake_at = ? WHERE id = ?");
  const setSummary = db.prepare(
    "UPDATE askback_chats SET title = ?, status = ?, updated_at = ? WHERE id = ?",
  );
  const setUsedAt = db.prepare("UPDATE askback_chats SET used_at = ? WHERE id = ?");
  const setKey = db.prepare("UPDATE askback_chats SET owner_id = ?, chat_id = ? WHERE id = ?");
  const addEvent = db.prepare("INSERT INTO askback_events (chat, seq, event) VALUES (?, ?, ?)");
  const putQuestion = db.prepare(
    "INSERT OR REPLACE INTO askback_questions (id, chat, asked_at, audience, question) VALUES (?, ?, ?, ?, ?)",
  );
  const addGrant = db.prepare(
    "INSERT INTO askback_grants (id, user_id, subject, granted_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
  );
  const removeEvents = db.prepare(
    "DELETE FROM askback_events WHERE chat = ? AND seq IN (SELECT value FROM json_each(?))",
  );
  const putEntry = db.prepare("INSERT OR REPLACE INTO askback_index (chat, name, value) VALUES (?, ?, ?)");

  return (rows: Rows) => {
    const { key, head, wakeAt, usedAt, tombstone, summary, events, removed, questions, grants } = rows;
    const hashedKey = tombstoneColumns(key);
    const found = find.get([...key, ...hashedKey]) as StoredRow | undefined;
    const [storedId, storedRev, storedWakeAt, storedOwner] = found ?? [undefined, 0, null];
    if (storedRev !== head.rev - 1) return false;
    let chat = storedId ?? Number(create.run(key).lastInsertRowid);
    if (rows.erase) chat = erased.detach(chat);

    setHead.run([head.rev, head.seq, head.work, chat]);
    if (wakeAt !== undefined && wakeAt !== storedWakeAt) setWake.run([wakeAt, chat]);
    if (summary) setSummary.run([...summary, chat]);
    if (usedAt !== undefined) setUsedAt.run([usedAt, chat]);
    const wasTombstone = storedOwner === NOBODY;
    if (tombstone !== wasTombstone) setKey.run([...(tombstone ? hashedKey : key), chat]);
    if (removed.length > 0) removeEvents.run([chat, JSON.stringify(removed)]);
    for (const { name, value } of rows.entries) putEntry.run([chat, name, value]);
    for (const { seq, event } of events) addEvent.run([chat, seq, event]);
    for (const { id, askedAt, audience, question } of questions) {
      putQuestion.run([id, chat, askedAt, audience, question]);
    }
    for (const { id, userId, subject, grantedAt } of grants) addGrant.run([id, userId, subject, grantedAt]);
    return true;
  };
}

interface Waiting {
  rows: Rows;
  resolve: (won: boolean) => void;
  reject: (error: unknown) => void;
}

/**
 * Group commit. The flush to disk is most of a write's cost, so while many chats stream, their writes share
 * one. None resolves before it is on disk.
 */
export function createWriter(db: Database, erased: ErasedRows) {
  const apply = prepareWrite(db, erased);
  let queue: Waiting[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isFlushScheduled = false;
  let lastCommit = { at: -Infinity, keys: [] as Rows["key"][] };

  async function commit(group: Waiting[]) {
    try {
      const results = await whenFree(() => transaction(db, () => group.map(({ rows }) => apply(rows))));
      lastCommit = { at: now(), keys: group.map(({ rows }) => rows.key) };
      group.forEach(({ resolve }, index) => resolve(results[index] === true));
    } catch (error) {
      // One chat's bad write must not fail the others.
      if (group.length > 1 && !isBusy(error)) {
        for (const one of group) await commit([one]);
        return;
      }
      const failure = codeOf(error) === "SQLITE_TOOBIG" ? unstorable(error) : error;
      for (const { reject } of group) reject(failure);
    }
  }

  function flush() {
    const group = queue;
    clearTimeout(timer);
    queue = [];
    timer = undefined;
    isFlushScheduled = false;
    if (group.length > 0) void commit(group);
  }

  /** No delay on a quiet store, for what a person waits on, or for a chat whose writes follow one another. */
  function delayFor({ key, summary, questions }: Rows) {
    const left = lastCommit.at + GROUP_MS - now();
    if (left <= 0 || summary || questions.length > 0) return 0;
    const wroteLast = lastCommit.keys.some(([userId, chatId]) => userId === key[0] && chatId === key[1]);
    return wroteLast ? 0 : Math.ceil(left);
  }

  return (rows: Rows) =>
    new Promise<boolean>((resolve, reject) => {
      queue.push({ rows, resolve, reject });
      if (isFlushScheduled) return;
      const delay = delayFor(rows);
      isFlushScheduled = delay === 0;
      if (isFlushScheduled) setImmediate(flush);
      else timer ??= setTimeout(flush, delay);
    });
}

/** `false` when the user has no such grant. */
export function revokeGrant(db: Database, userId: string, id: string): Promise<boolean> {
  const remove = () =>
    db
      .prepare("DELETE FROM askback_grants WHERE user_id = ? AND id = ?")
      .run([toColumn(userId), toColumn(id)]);
  return whenFree(() => transaction(db, () => remove().changes > 0));
}
