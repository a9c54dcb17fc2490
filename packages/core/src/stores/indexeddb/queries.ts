import type { ChatKey, ChatSummary } from "../../protocol/types";
import {
  compareCursors,
  fromGrantRecord,
  newestGrantsFirst,
  parseEvents,
  subjectOf,
  takeBytes,
  type GrantRecord,
  type InboxRecord,
} from "../records";
import { EMPTY_HEAD, type Cursor, type GrantKey } from "../types";
import { CHATS, EVENTS, GRANTS, QUESTIONS, resultOf, type ChatRecord, type QuestionRecord } from "./database";

/** In a key, an array sorts after every number and string. */
const LAST: IDBValidKey = [];
const MAX_COUNT = 2 ** 32 - 1;

const table = (db: IDBDatabase, name: string) => db.transaction(name).objectStore(name);

async function getFirst<T>(source: IDBObjectStore | IDBIndex, range: IDBKeyRange, limit: number) {
  // To `getAll`, a count of 0 means all.
  return limit > 0 ? resultOf<T[]>(source.getAll(range, Math.min(limit, MAX_COUNT))) : [];
}

export async function read(
  db: IDBDatabase,
  { userId, chatId }: ChatKey,
  after: number,
  limit = Infinity,
  maxBytes = Infinity,
) {
  const transaction = db.transaction([CHATS, EVENTS]);
  const range = IDBKeyRange.bound([userId, chatId, after], [userId, chatId, LAST], true);
  const [chat, texts] = await Promise.all([
    resultOf<ChatRecord | undefined>(transaction.objectStore(CHATS).get([userId, chatId])),
    getFirst<string>(transaction.objectStore(EVENTS), range, limit),
  ]);
  return { head: chat?.head ?? EMPTY_HEAD, events: parseEvents(takeBytes(texts, maxBytes).join(",")) };
}

/** Those of these chats that exist. */
export async function findChats(db: IDBDatabase, keys: ChatKey[]): Promise<ChatRecord[]> {
  const chats = table(db, CHATS);
  const requests = keys.map(({ userId, chatId }) =>
    resultOf<ChatRecord | undefined>(chats.get([userId, chatId])),
  );
  return (await Promise.all(requests)).filter((chat) => chat !== undefined);
}

export async function due(db: IDBDatabase, now: number, limit: number) {
  const chats = await getFirst<ChatRecord>(table(db, CHATS).index("due"), IDBKeyRange.upperBound(now), limit);
  return chats.map(({ userId, chatId }) => ({ userId, chatId }));
}

export async function locate(db: IDBDatabase, questionId: string) {
  const found = await resultOf<QuestionRecord | undefined>(table(db, QUESTIONS).get(questionId));
  return found && { userId: found.userId, chatId: found.chatId };
}

export async function inbox(db: IDBDatabase, audiences: string[], limit: number, after?: Cursor) {
  const index = table(db, QUESTIONS).index("inbox");
  const pages = [...new Set(audiences)].map((audience) => {
    const range = IDBKeyRange.bound([audience, ...(after ?? [])], [audience, LAST], true);
    return getFirst<Required<QuestionRecord>>(index, range, limit);
  });
  const records = (await Promise.all(pages)).flat().map(({ userId, chatId, id, pending }): InboxRecord => ({
    key: { userId, chatId },
    cursor: [pending.askedAt, id],
    question: pending.question,
  }));
  return records.sort((a, b) => compareCursors(a.cursor, b.cursor)).slice(0, limit);
}

export async function chats(db: IDBDatabase, userId: string, limit: number, after?: Cursor) {
  const range = IDBKeyRange.bound([userId], [userId, ...(after ?? [LAST])], true, true);
  const request = table(db, CHATS).index("recent").openCursor(range, "prev");
  const page: ChatSummary[] = [];
  for (;;) {
    const cursor = await resultOf<IDBCursorWithValue | null>(request);
    if (!cursor || page.length >= limit) return page;
    const { chatId, summary } = cursor.value as Required<ChatRecord>;
    page.push({ id: chatId, ...summary });
    cursor.continue();
  }
}

export async function findGrant(db: IDBDatabase, key: GrantKey) {
  const record = await resultOf<GrantRecord | undefined>(table(db, GRANTS).get([key.userId, subjectOf(key)]));
  return record && fromGrantRecord(record);
}

export const grantRecordsOf = (grants: IDBObjectStore, userId: string) =>
  resultOf<GrantRecord[]>(grants.getAll(IDBKeyRange.bound([userId], [userId, LAST])));

export async function grants(db: IDBDatabase, userId: string) {
  return newestGrantsFirst(await grantRecordsOf(table(db, GRANTS), userId));
}
