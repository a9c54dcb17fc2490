import type { ChatKey } from "../../protocol/types";
import { compareCursors, fromGrantRecord, newestGrantsFirst, parseEvents, subjectOf } from "../records";
import {
  grantRecordOf,
  inboxRecordOf,
  keyColumns,
  keyOf,
  LAST_USED,
  summaryOf,
  toColumn,
  unusedChatOf,
  type GrantRow,
  type InboxRow,
  type KeyRow,
  type SummaryRow,
  type UnusedRow,
} from "../rows";
import { EMPTY_HEAD, type Cursor, type EventPage, type GrantKey } from "../types";
import type { Database } from "./database";
import { NOBODY, tombstoneColumns } from "./tombstone";

const NO_LIMIT = -1;

/** The id of a chat's row, under its own key or its tombstone's. Takes the four values of `bothKeys`. */
export const CHAT_ROW = `coalesce(
  (SELECT id FROM askback_chats WHERE owner_id = ?1 AND chat_id = ?2),
  (SELECT id FROM askback_chats WHERE owner_id = ?3 AND chat_id = ?4))`;

/** A session reads with the same key again and again, and the hash costs more than a small query. */
const knownKeys = new WeakMap<ChatKey, string[]>();

function bothKeys(key: ChatKey): string[] {
  const columns = knownKeys.get(key) ?? [...keyColumns(key), ...tombstoneColumns(keyColumns(key))];
  knownKeys.set(key, columns);
  return columns;
}

/** Each query is one statement, and so sees one moment. Each is served by an index. */
export const QUERIES = {
  // One row of JSON: libsql's row cursor is slower, and holds native memory until it is collected.
  // The innermost query stops at the event that reaches ?7 bytes. It must, since even passing over a row reads it whole.
  read: `
    SELECT rev, seq, work, (
      SELECT group_concat(event, ',') FROM (
        SELECT event FROM askback_events WHERE chat = c.id AND seq > ?5 AND seq <= coalesce((
          SELECT seq FROM (
            SELECT seq, sum(octet_length(event)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) AS bytes
            FROM askback_events WHERE chat = c.id AND seq > ?5 ORDER BY seq LIMIT ?6
          ) WHERE bytes >= ?7 LIMIT 1
        ), c.seq) ORDER BY seq LIMIT ?6
      )
    ) FROM askback_chats c WHERE id = ${CHAT_ROW}`,
  eventsAt: `
    SELECT group_concat(event, ',') FROM askback_events
    WHERE chat = ${CHAT_ROW} AND seq IN (SELECT value FROM json_each(?5))`,
  lookUp: `
    SELECT rev, (SELECT value FROM askback_index WHERE chat = c.id AND name = ?5)
    FROM askback_chats c WHERE id = ${CHAT_ROW}`,
  rev: `SELECT rev FROM askback_chats WHERE id = ${CHAT_ROW}`,
  // One row too, since a tick makes this query thousands of times after an outage.
  due: `
    SELECT json_group_array(json_object('owner_id', owner_id, 'chat_id', chat_id, 'wake_at', wake_at)) FROM (
      SELECT owner_id, chat_id, wake_at FROM askback_chats WHERE wake_at BETWEEN ? AND ? ORDER BY wake_at LIMIT ?
    )`,
  locate: `
    SELECT owner_id, chat_id FROM askback_questions q JOIN askback_chats c ON c.id = q.chat WHERE q.id = ?`,
  inbox: `
    SELECT owner_id, chat_id, q.id, asked_at, question FROM askback_questions q JOIN askback_chats c ON c.id = q.chat
    WHERE audience = ? AND (asked_at, q.id) > (?, ?) ORDER BY asked_at, q.id LIMIT ?`,
  chats: `
    SELECT chat_id, title, status, updated_at FROM askback_chats
    WHERE owner_id = ? AND updated_at IS NOT NULL AND (updated_at, chat_id) < (?, ?)
    ORDER BY updated_at DESC, chat_id DESC LIMIT ?`,
  chatIds: `SELECT owner_id, chat_id FROM askback_chats WHERE owner_id = ? LIMIT ?`,
  unusedChats: `
    SELECT id, owner_id, chat_id, seq, ${LAST_USED} AS last_used FROM askback_chats
    WHERE owner_id <> '${NOBODY}' AND ${LAST_USED} < ?1 AND ${LAST_USED} >= ?2 AND (${LAST_USED}, id) > (?2, ?3)
    ORDER BY ${LAST_USED}, id LIMIT ?4`,
  findGrant: `SELECT * FROM askback_grants WHERE user_id = ? AND subject = ?`,
  grants: `SELECT * FROM askback_grants WHERE user_id = ?`,
};

/** group_concat promises no order. Its own ORDER BY copies every event, while sorting a sorted list is one pass. */
const inOrder = (joined: string) => parseEvents(joined).sort((a, b) => a.seq - b.seq);

export function createReader(db: Database) {
  const read = db.prepare(QUERIES.read).raw();
  const eventsAt = db.prepare(QUERIES.eventsAt).raw();
  const lookUp = db.prepare(QUERIES.lookUp).raw();
  const rev = db.prepare(QUERIES.rev).raw();
  const due = db.prepare(QUERIES.due).raw();
  const locate = db.prepare(QUERIES.locate);
  const inbox = db.prepare(QUERIES.inbox);
  const chats = db.prepare(QUERIES.chats);
  const chatIds = db.prepare(QUERIES.chatIds);
  const unusedChats = db.prepare(QUERIES.unusedChats);
  const findGrant = db.prepare(QUERIES.findGrant);
  const grants = db.prepare(QUERIES.grants);
  const dataVersion = db.prepare("PRAGMA data_version").raw();
  let seenVersion: number | undefined;

  return {
    read(key: ChatKey, after: number, limit = Infinity, maxBytes = Infinity): EventPage {
      const count = limit === Infinity ? NO_LIMIT : limit;
      const row = read.get([...bothKeys(key), after, count, Math.min(maxBytes, Number.MAX_SAFE_INTEGER)]);
      if (!row) return { head: EMPTY_HEAD, events: [] };
      const [rev, seq, work, joined] = row as [number, number, string, string | null];
      return { head: { rev, seq, work }, events: inOrder(joined ?? "") };
    },

    eventsAt(key: ChatKey, positions: number[]) {
      const [joined] = eventsAt.get([...bothKeys(key), JSON.stringify(positions)]) as [string | null];
      return inOrder(joined ?? "");
    },

    lookUp(key: ChatKey, name: string) {
      const row = lookUp.get([...bothKeys(key), toColumn(name)]) as [number, string | null] | undefined;
      return { rev: row?.[0] ?? 0, value: row?.[1] ?? undefined };
    },

    /** The revs of these chats, or nothing if no other connection has written since the last call. */
    changes(keys: () => ChatKey[]) {
      const [version] = dataVersion.get([]) as [number];
      if (version === seenVersion) return [];
      const found = keys().flatMap((key) => {
        const row = rev.get(bothKeys(key)) as [number] | undefined;
        return row ? [{ key, rev: row[0] }] : [];
      });
      seenVersion = version;
      return found;
    },

    due(now: number, limit: number, from = -Number.MAX_VALUE) {
      const [json] = due.get([from, now, limit]) as [string];
      const rows = JSON.parse(json) as (KeyRow & { wake_at: number })[];
      return rows.sort((a, b) => a.wake_at - b.wake_at).map(keyOf);
    },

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

    chatIds: (userId: string, limit: number) =>
      (chatIds.all([toColumn(userId), limit]) as KeyRow[]).map((row) => keyOf(row).chatId),

    unusedChats: (before: number, limit: number, [time, id]: Cursor = [-Number.MAX_VALUE, "0"]) =>
      (unusedChats.all([before, time, Number(id), limit]) as UnusedRow[]).map(unusedChatOf),

    findGrant(key: GrantKey) {
      const row = findGrant.get([toColumn(key.userId), subjectOf(key)]) as GrantRow | undefined;
      return row && fromGrantRecord(grantRecordOf(row));
    },

    grants: (userId: string) =>
      newestGrantsFirst((grants.all([toColumn(userId)]) as GrantRow[]).map(grantRecordOf)),
  };
}

export type Reader = ReturnType<typeof createReader>;
