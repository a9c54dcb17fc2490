import type { ChatKey } from "../../protocol/types";
import { fromGrantRecord, newestGrantsFirst, parseEvents, subjectOf } from "../records";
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
import { EMPTY_HEAD, type Cursor, type GrantKey } from "../types";
import type { Database } from "./pool";
import { digest, isChat, matches } from "./tables";

// Each query is one statement, and so sees one moment. Each is served by an index. A list is ordered by its
// digest too, which is the same in every row: under row-level security the planner would otherwise sort them all.

const nullIfInfinite = (limit: number) => (limit === Infinity ? null : limit);

export async function read(
  { query, tables }: Database,
  key: ChatKey,
  after: number,
  limit = Infinity,
  maxBytes = Infinity,
) {
  const [row] = await query<{ rev: string; seq: string; work: string; events: string | null }>(
    `SELECT rev, seq, work, (
       SELECT string_agg(event, ',' ORDER BY seq) FROM (
         SELECT seq, event,
           sum(octet_length(event)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) - octet_length(event) AS bytes_before
         FROM ${tables.events} WHERE chat = c.id AND seq > $3 ORDER BY seq LIMIT $4
       ) page WHERE $5::bigint IS NULL OR bytes_before < $5
     ) AS events FROM ${tables.chats} c WHERE ${isChat("$1", "$2")}`,
    [
      ...keyColumns(key),
      Math.min(after, Number.MAX_SAFE_INTEGER),
      nullIfInfinite(limit),
      nullIfInfinite(maxBytes),
    ],
  );
  if (!row) return { head: EMPTY_HEAD, events: [] };
  return {
    head: { rev: Number(row.rev), seq: Number(row.seq), work: row.work },
    events: parseEvents(row.events ?? ""),
  };
}

export async function eventsAt({ query, tables }: Database, key: ChatKey, positions: number[]) {
  const [row] = await query<{ events: string | null }>(
    `SELECT (
       SELECT string_agg(event, ',' ORDER BY seq) FROM ${tables.events} WHERE chat = c.id AND seq = ANY ($3::bigint[])
     ) AS events FROM ${tables.chats} c WHERE ${isChat("$1", "$2")}`,
    [...keyColumns(key), positions],
  );
  return parseEvents(row?.events ?? "");
}

export async function lookUp({ query, tables }: Database, key: ChatKey, name: string) {
  const [row] = await query<{ rev: string; value: string | null }>(
    `SELECT rev, (SELECT value FROM ${tables.index} WHERE chat = c.id AND ${matches("name", "$3")})
     FROM ${tables.chats} c WHERE ${isChat("$1", "$2")}`,
    [...keyColumns(key), toColumn(name)],
  );
  return { rev: Number(row?.rev ?? 0), value: row?.value ?? undefined };
}

/** A locked chat is being written or handed out by another instance, so it already has attention. */
export async function due({ query, tables }: Database, now: number, limit: number, from = -Number.MAX_VALUE) {
  const rows = await query<KeyRow>(
    `SELECT owner_id, chat_id FROM ${tables.chats} WHERE wake_at BETWEEN $3 AND $1
     ORDER BY wake_at LIMIT $2 FOR UPDATE SKIP LOCKED`,
    [now, limit, from],
  );
  return rows.map(keyOf);
}

export async function locate({ query, tables }: Database, questionId: string) {
  const [row] = await query<KeyRow>(
    `SELECT owner_id, chat_id FROM ${tables.questions} q JOIN ${tables.chats} c ON c.id = q.chat WHERE q.id = $1`,
    [toColumn(questionId)],
  );
  return row && keyOf(row);
}

/** A page from each audience, then merged: one scan for them all would sort every waiting question. */
export async function inbox(
  { query, tables }: Database,
  audiences: string[],
  limit: number,
  [time, id]: Cursor = [-Infinity, ""],
) {
  const rows = await query<InboxRow>(
    `SELECT owner_id, chat_id, q.id, asked_at, question FROM unnest($1::text[]) AS wanted (name)
     CROSS JOIN LATERAL (
       SELECT * FROM ${tables.questions}
       WHERE audience IS NOT NULL AND ${matches("audience", "wanted.name")} AND (asked_at, id) > ($2, $3)
       ORDER BY ${digest("audience")}, asked_at, id LIMIT $4
     ) q JOIN ${tables.chats} c ON c.id = q.chat ORDER BY asked_at, q.id LIMIT $4`,
    [[...new Set(audiences)].map(toColumn), time, toColumn(id), limit],
  );
  return rows.map(inboxRecordOf);
}

export async function chats(
  { query, tables }: Database,
  userId: string,
  limit: number,
  [time, id]: Cursor = [Infinity, ""],
) {
  const rows = await query<SummaryRow>(
    `SELECT chat_id, title, status, updated_at FROM ${tables.chats}
     WHERE ${matches("owner_id", "$1")} AND updated_at <= $2 AND (updated_at, chat_id) < ($2, $3)
     ORDER BY ${digest("owner_id")} DESC, updated_at DESC, chat_id DESC LIMIT $4`,
    [toColumn(userId), time, toColumn(id), limit],
  );
  return rows.map(summaryOf);
}

export async function chatIds({ query, tables }: Database, userId: string, limit: number) {
  const rows = await query<KeyRow>(
    `SELECT owner_id, chat_id FROM ${tables.chats} WHERE ${matches("owner_id", "$1")} LIMIT $2`,
    [toColumn(userId), limit],
  );
  return rows.map((row) => keyOf(row).chatId);
}

export async function unusedChats(
  { query, tables }: Database,
  before: number,
  limit: number,
  [time, id]: Cursor = [-Infinity, "0"],
) {
  const rows = await query<UnusedRow>(
    `SELECT id, owner_id, chat_id, seq, ${LAST_USED} AS last_used FROM ${tables.chats}
     WHERE tombstone IS NULL AND ${LAST_USED} < $1 AND (${LAST_USED}, id) > ($2, $3)
     ORDER BY ${LAST_USED}, id LIMIT $4`,
    [before, time, id, limit],
  );
  return rows.map(unusedChatOf);
}

export async function findGrant({ query, tables }: Database, key: GrantKey) {
  const [row] = await query<GrantRow>(
    `SELECT * FROM ${tables.grants} WHERE ${matches("user_id", "$1")} AND ${matches("subject", "$2")}`,
    [toColumn(key.userId), subjectOf(key)],
  );
  return row && fromGrantRecord(grantRecordOf(row));
}

export async function grants({ query, tables }: Database, userId: string) {
  const rows = await query<GrantRow>(`SELECT * FROM ${tables.grants} WHERE ${matches("user_id", "$1")}`, [
    toColumn(userId),
  ]);
  return newestGrantsFirst(rows.map(grantRecordOf));
}

export async function revokeGrant({ query, tables }: Database, userId: string, id: string) {
  const rows = await query(`DELETE FROM ${tables.grants} WHERE user_id = $1 AND id = $2 RETURNING id`, [
    toColumn(userId),
    toColumn(id),
  ]);
  return rows.length > 0;
}
