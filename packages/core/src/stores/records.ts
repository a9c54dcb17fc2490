import { isRecord, parseJson } from "../json";
import type { ChatKey } from "../protocol/types";
import type { Question } from "../question/types";
import { damagedLog, unstorable } from "./errors";
import type { Cursor, GrantKey, StoredEvent, StoredGrant } from "./types";

// How every store turns events, questions and grants into text, and back.

/** Throws a permanent error for what JSON cannot hold, such as a value that nests thousands of levels deep. */
export function serialize(value: object): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    throw unstorable(error);
  }
}

const isEvent = (value: unknown): value is StoredEvent => isRecord(value) && typeof value.seq === "number";

/** Takes the texts of events, joined with commas. */
export function parseEvents(joined: string): StoredEvent[] {
  const events: unknown = parseJson(`[${joined}]`);
  if (Array.isArray(events) && events.every(isEvent)) return events;
  throw damagedLog();
}

/** The first texts, up to and including the one that reaches `maxBytes`. */
export function takeBytes(texts: string[], maxBytes: number): string[] {
  if (maxBytes === Infinity) return texts;
  const encoder = new TextEncoder();
  let bytes = 0;
  for (const [index, text] of texts.entries()) {
    bytes += encoder.encode(text).length;
    if (bytes >= maxBytes) return texts.slice(0, index + 1);
  }
  return texts;
}

export interface InboxRecord {
  key: ChatKey;
  cursor: Cursor;
  /** As JSON. */
  question: string;
}

/** A page of the inbox. A damaged record is passed over, since it must not hide other chats' questions. */
export async function readInbox(
  readRecords: (limit: number, after?: Cursor) => Promise<InboxRecord[]>,
  limit: number,
  after?: Cursor,
): Promise<{ key: ChatKey; question: Question }[]> {
  const entries: { key: ChatKey; question: Question }[] = [];
  while (entries.length < limit) {
    const wanted = limit - entries.length;
    const records = await readRecords(wanted, after);
    for (const record of records) {
      const question: unknown = parseJson(record.question);
      if (isRecord(question) && question.id === record.cursor[1]) {
        entries.push({ key: record.key, question: question as unknown as Question });
      }
      after = record.cursor;
    }
    if (records.length < wanted) break;
  }
  return entries;
}

/** Orders by time, and then by id. */
export function compareCursors([timeA, idA]: Cursor, [timeB, idB]: Cursor): number {
  if (timeA !== timeB) return timeA - timeB;
  if (idA === idB) return 0;
  return idA < idB ? -1 : 1;
}

export interface GrantRecord {
  id: string;
  userId: string;
  /** What is allowed. A user has at most one grant for a subject. */
  subject: string;
  grantedAt: number;
}

export const subjectOf = ({ agentPath, tool, scope }: GrantKey) =>
  JSON.stringify([agentPath, tool, scope ?? null]);

export function toGrantRecord(grant: StoredGrant): GrantRecord {
  return { id: grant.id, userId: grant.userId, subject: subjectOf(grant), grantedAt: grant.grantedAt };
}

export function fromGrantRecord({ id, userId, subject, grantedAt }: GrantRecord): StoredGrant {
  const [agentPath, tool, scope] = JSON.parse(subject) as [string[], string, string | null];
  return { id, userId, agentPath, tool, ...(scope !== null && { scope }), grantedAt };
}

export const newestGrantsFirst = (records: GrantRecord[]): StoredGrant[] =>
  records.toSorted((a, b) => compareCursors([b.grantedAt, b.id], [a.grantedAt, a.id])).map(fromGrantRecord);
