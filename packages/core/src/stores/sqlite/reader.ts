import type { ChatKey } from "../../protocol/types";
import { compareCursors, fromGrantRecord, newestGrantsFirst, parseEvents, subjectOf } from "../records";
import {
  grantRecordOf,
  inboxRecordOf,
  keyColumns,
  keyOf,
  summaryOf,
  toColumn,
  type GrantRow,
  type InboxRow,
  type KeyRow,
  type SummaryRow,
} from "../rows";
import { EMPTY_HEAD, type Cursor, type GrantKey } from "../types";
import type { Database } from "./database";

const NO_LIMIT = -1;

/** Each query is one statement, and so sees one moment. Each is served by an index. */
export const QUERIES = {
  // One row of JSON: libsql's row cursor is slower, and holds native memory until it is collected.
  read: `
    SELECT rev, seq, work, (
      SELECT group_concat(event, ',') FROM (
        SELECT seq, event FROM askback_events WHERE chat = c.id AND seq > ?3 ORDER BY seq LIMIT ?4
      )
    ) FROM askback_chats c WHERE owner_id = ?1 AND chat_id = ?2`,
  sizes: `
    SELECT octet_length(event) FROM askback_chats c JOIN askback_events e ON e.chat = c.id
    WHERE owner_id = ? AND chat_id = ? AND e.seq > ? ORDER BY e.seq LIMIT ?`,
  rev: `SELECT rev FROM askback_chats WHERE owner_id = ? AND chat_id = ?`,
  due: `SELECT owner_id, chat_id FROM askback_chats WHERE wake_at <= ? ORDER BY wake_at LIMIT ?`,
  locate: `
    SELECT owner_id, chat_id FROM askback_questions q JOIN askback_chats c ON c.id = q.chat WHERE q.id = ?`,
  inbox: `
    SELECT owner_id, chat_id, q.id, asked_at, question FROM askback_questions q JOIN askback_chats c ON c.id = q.chat
    WHERE audience = ? AND (asked_at, q.id) > (?, ?) ORDER BY asked_at, q.id LIMIT ?`,
  chats: `
    SELECT chat_id, title, status, updated_at FROM askback_chats
    WHERE owner_id = ? AND updated_at IS NOT NULL AND (updated_at, chat_id) < (?, ?)
    ORDER BY updated_at DESC, chat_id DESC LIMIT ?`,
  findGrant: `SELECT * FROM askback_grants WHERE user_id = ? AND subject = ?`,
  grants: `SELECT * FROM askback_grants WHERE user_id = ?`,
};

export function createReader(db: Database) {
  const read = db.prepare(QUERIES.read).raw();
  const sizes = db.prepare(QUERIES.sizes).raw();
  const rev = db.prepare(QUERIES.rev).raw();
  const due = db.prepare(QUERIES.due);
  const locate = db.prepare(QUERIES.locate);
  const inbox = db.prepare(QUERIES.inbox);
  const chats = db.prepare(QUERIES.chats);
  const findGrant = db.prepare(QUERIES.findGrant);
  const grants = db.prepare(QUERIES.grants);
  const dataVersion = db.prepare("PRAGMA data_version").raw();
  let seenVersion: number | undefined;

  /** How many events it takes to reach `maxBytes`, found without loading them. */
  function countWithin(key: ChatKey, after: number, limit: number, maxBytes: number): number {
    let bytes = 0;
    const rows = sizes.all([...keyColumns(key), after, limit]) as [size: number][];
    for (const [index, [size]] of rows.entries()) {
      bytes += size;
      if (bytes >= maxBytes) return index + 1;
    }
    return limit;
  }

  return {
    read(key: ChatKey, after: number, limit = Infinity, maxBytes = Infinity) {
      let count = limit === Infinity ? NO_LIMIT : limit;
      if (maxBytes !== Infinity) count = countWithin(key, after, count, maxBytes);
      const row = read.get([...keyColumns(key), after, count]);
      if (!row) return { head: EMPTY_HEAD, events: [] };
      const [rev, seq, work, joined] = row as [number, number, string, string | null];
      // group_concat promises no order. Its own ORDER BY copies every event, while sorting a sorted list is one pass.
      const events = parseEvents(joined ?? "").sort((a, b) => a.seq - b.seq);
      return { head: { rev, seq, work }, events };
    },

    /** The revs of these chats, or nothing if no other connection has written since the last call. */
    changes(keys: () => ChatKey[]) {
      const [version] = dataVersion.get([]) as [number];
      if (version === seenVersion) return [];
      const found = keys().flatMap((key) => {
        const row = rev.get(keyColumns(key)) as [number] | undefined;
        return row ? [{ key, rev: row[0] }] : [];
      });
      seenVersion = version;
      return found;
    },

    due: (now: number, limit: number) => (due.all([now, limit]) as KeyRow[]).map(keyOf),

    locate(questionId: string) {
      const row = locate.get([toColumn(questionId)]) as KeyRow | undefined;
      return row && keyOf(row);
    },

    // A page from each audience, merged here: one query for them all would sort every waiting question.
    inbox: (audiences: string[], limit: number, [time, id]: Cursor = [-Number.MAX_VALUE, ""]) =>
      [...new Set(audiences)]
        .flatMap((audience) => inbox.all([toColumn(audience), time, toColumn(id), limit]) as InboxRow[])
        .map(inboxRecordOf)
        .sort((a, b) => compareCursors(a.cursor, b.cursor))
        .slice(0, limit),

    chats: (userId: string, limit: number, [time, id]: Cursor = [Number.MAX_VALUE, ""]) =>
      (chats.all([toColumn(userId), time, toColumn(id), limit]) as SummaryRow[]).map(summaryOf),

    findGrant(key: GrantKey) {
      const row = findGrant.get([toColumn(key.userId), subjectOf(key)]) as GrantRow | undefined;
      return row && fromGrantRecord(grantRecordOf(row));
    },

    grants: (userId: string) =>
      newestGrantsFirst((grants.all([toColumn(userId)]) as GrantRow[]).map(grantRecordOf)),
  };
}

export type Reader = ReturnType<typeof createReader>;
