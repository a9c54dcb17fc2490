import type { ChatKey, ChatSummary } from "../protocol/types";
import type { Question } from "../question/types";
import type { Write } from "./types";

/** SQL text cannot hold NUL or a lone surrogate. JSON's escapes can, and leave ordinary ids readable. */
export const toColumn = (text: string) => JSON.stringify(text).slice(1, -1);
export const fromColumn = (column: string) => JSON.parse(`"${column}"`) as string;

export const keyColumns = ({ userId, chatId }: ChatKey) => [toColumn(userId), toColumn(chatId)] as const;

export interface KeyRow {
  user_id: string;
  chat_id: string;
}

export interface SummaryRow {
  chat_id: string;
  title: string;
  status: ChatSummary["status"];
  updated_at: number;
}

export const keyOf = (row: KeyRow): ChatKey => ({
  userId: fromColumn(row.user_id),
  chatId: fromColumn(row.chat_id),
});

export const summaryOf = (row: SummaryRow): ChatSummary => ({
  id: fromColumn(row.chat_id),
  title: fromColumn(row.title),
  status: row.status,
  updatedAt: Number(row.updated_at),
});

export const inboxEntryOf = (row: KeyRow & { question: string }) => ({
  key: keyOf(row),
  question: JSON.parse(row.question) as Question,
});

/** A write as the values of the columns, which are the same in SQLite and PostgreSQL. */
export function toRows(key: ChatKey, { head, events, wakeAt, summary, questions, erase = false }: Write) {
  const latest = new Map(questions.map((row) => [row.question.id, row]));
  return {
    key: keyColumns(key),
    head,
    wakeAt,
    erase,
    /** `undefined` leaves the chat's line as it is. */
    summary: summary
      ? [toColumn(summary.title), summary.status, summary.updatedAt]
      : erase
        ? [null, null, null]
        : undefined,
    events: events.map((event) => ({ seq: event.seq, event: JSON.stringify(event) })),
    // A closed question keeps only what `locate` needs.
    questions: Array.from(latest.values(), ({ audience, question }) => ({
      id: toColumn(question.id),
      askedAt: question.askedAt,
      audience: question.status === "pending" ? toColumn(audience) : null,
      question: question.status === "pending" ? JSON.stringify(question) : null,
    })),
  };
}

export type Rows = ReturnType<typeof toRows>;
