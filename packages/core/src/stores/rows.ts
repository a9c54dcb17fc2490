import type { ChatKey, ChatSummary } from "../protocol/types";
import { serialize, subjectOf, type GrantRecord, type InboxRecord } from "./records";
import type { UnusedChat, Write } from "./types";

// The rows of the SQL stores, which are the same in SQLite and PostgreSQL.

/** SQL text cannot hold NUL or a lone surrogate. JSON's escapes can, and leave ordinary ids readable. */
export const toColumn = (text: string) => JSON.stringify(text).slice(1, -1);
export const fromColumn = (column: string) => JSON.parse(`"${column}"`) as string;

export const keyColumns = ({ userId, chatId }: ChatKey) => [toColumn(userId), toColumn(chatId)] as const;

export interface KeyRow {
  owner_id: string;
  chat_id: string;
}

export interface SummaryRow {
  chat_id: string;
  title: string;
  status: ChatSummary["status"];
  updated_at: number;
}

export interface InboxRow extends KeyRow {
  id: string;
  asked_at: number;
  question: string;
}

export interface UnusedRow extends KeyRow {
  id: number;
  seq: number;
  last_used: number;
}

export interface GrantRow {
  id: string;
  user_id: string;
  subject: string;
  granted_at: number;
}

export const keyOf = (row: KeyRow): ChatKey => ({
  userId: fromColumn(row.owner_id),
  chatId: fromColumn(row.chat_id),
});

export const summaryOf = (row: SummaryRow): ChatSummary => ({
  id: fromColumn(row.chat_id),
  title: fromColumn(row.title),
  status: row.status,
  updatedAt: Number(row.updated_at),
});

export const inboxRecordOf = (row: InboxRow): InboxRecord => ({
  key: keyOf(row),
  cursor: [Number(row.asked_at), fromColumn(row.id)],
  question: row.question,
});

/** SQL for when a chat was last used. A row of format 1 has no `used_at`, and an erased one no `updated_at`. */
export const LAST_USED = "coalesce(updated_at, used_at, 0)";

export const unusedChatOf = (row: UnusedRow): UnusedChat => ({
  key: keyOf(row),
  seq: Number(row.seq),
  cursor: [Number(row.last_used), String(row.id)],
});

export const grantRecordOf = (row: GrantRow): GrantRecord => ({
  id: fromColumn(row.id),
  userId: fromColumn(row.user_id),
  subject: row.subject,
  grantedAt: Number(row.granted_at),
});

/** The title, the status and the time. `undefined` leaves them as they are. */
function summaryColumns({ summary, erase }: Write) {
  if (summary) return [toColumn(summary.title), summary.status, summary.updatedAt];
  return erase ? [null, null, null] : undefined;
}

/** A write as the values of the columns. */
export function toRows(key: ChatKey, write: Write) {
  const { head, events, wakeAt, questions, grants = [], erase = false, usedAt, tombstone = false } = write;
  const { removed = [], entries = new Map<string, string>() } = write;
  const latestQuestions = new Map(questions.map((row) => [row.question.id, row]));
  return {
    key: keyColumns(key),
    head,
    wakeAt,
    erase,
    usedAt,
    tombstone,
    summary: summaryColumns(write),
    events: events.map((event) => ({ seq: event.seq, event: serialize(event) })),
    removed,
    entries: Array.from(entries, ([name, value]) => ({ name: toColumn(name), value })),
    // A closed question keeps only what `locate` needs.
    questions: Array.from(latestQuestions.values(), ({ audience, question }) => ({
      id: toColumn(question.id),
      askedAt: question.askedAt,
      audience: question.status === "pending" ? toColumn(audience) : null,
      question: question.status === "pending" ? serialize(question) : null,
    })),
    grants: grants.map((grant) => ({
      id: toColumn(grant.id),
      userId: toColumn(grant.userId),
      subject: subjectOf(grant),
      grantedAt: grant.grantedAt,
    })),
  };
}

export type Rows = ReturnType<typeof toRows>;
