import type { ChatKey } from "../../protocol/types";
import { inboxEntryOf, keyColumns, keyOf, summaryOf, toColumn, type KeyRow, type SummaryRow } from "../rows";
import { EMPTY_HEAD, type Cursor, type StoredEvent } from "../types";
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
    ) FROM askback_chats c WHERE user_id = ?1 AND chat_id = ?2`,
  rev: `SELECT rev FROM askback_chats WHERE user_id = ? AND chat_id = ?`,
  due: `SELECT user_id, chat_id FROM askback_chats WHERE wake_at <= ? ORDER BY wake_at LIMIT ?`,
  locate: `
    SELECT user_id, chat_id FROM askback_questions q JOIN askback_chats c ON c.id = q.chat WHERE q.id = ?`,
  inbox: `
    SELECT user_id, chat_id, q.id, asked_at, question FROM askback_questions q JOIN askback_chats c ON c.id = q.chat
    WHERE audience = ? AND (asked_at, q.id) > (?, ?) ORDER BY asked_at, q.id LIMIT ?`,
  chats: `
    SELECT chat_id, title, status, updated_at FROM askback_chats
    WHERE user_id = ? AND updated_at IS NOT NULL AND (updated_at, chat_id) < (?, ?)
    ORDER BY updated_at DESC, chat_id DESC LIMIT ?`,
};

type InboxRow = KeyRow & { id: string; asked_at: number; question: string };

export function createReader(db: Database) {
  const read = db.prepare(QUERIES.read).raw();
  const rev = db.prepare(QUERIES.rev).raw();
  const due = db.prepare(QUERIES.due);
  const locate = db.prepare(QUERIES.locate);
  const inbox = db.prepare(QUERIES.inbox);
  const chats = db.prepare(QUERIES.chats);
  const dataVersion = db.prepare("PRAGMA data_version").raw();
  let seenVersion: number | undefined;

  return {
    read(key: ChatKey, after: number, limit = Infinity) {
      const row = read.get([...keyColumns(key), after, limit === Infinity ? NO_LIMIT : limit]);
      if (!row) return { head: EMPTY_HEAD, events: [] };
      const [rev, seq, work, joined] = row as [number, number, string, string | null];
      // group_concat promises no order. Its own ORDER BY copies every event, while sorting a sorted list is one pass.
      const events = (JSON.parse(`[${joined ?? ""}]`) as StoredEvent[]).sort((a, b) => a.seq - b.seq);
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
        .sort((a, b) => a.asked_at - b.asked_at || (a.id < b.id ? -1 : 1))
        .slice(0, limit)
        .map(inboxEntryOf),

    chats: (userId: string, limit: number, [time, id]: Cursor = [Number.MAX_VALUE, ""]) =>
      (chats.all([toColumn(userId), time, toColumn(id), limit]) as SummaryRow[]).map(summaryOf),
  };
}

export type Reader = ReturnType<typeof createReader>;
