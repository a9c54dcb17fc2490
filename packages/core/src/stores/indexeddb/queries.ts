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
import { shortHash } from "../short-hash";
import { EMPTY_HEAD, keyText, type Cursor, type GrantKey, type UnusedChat } from "../types";
import {
  CHATS,
  EVENTS,
  GRANTS,
  INDEX,
  QUESTIONS,
  resultOf,
  TOMBSTONES,
  type ChatRecord,
  type QuestionRecord,
  type TombstoneRecord,
} from "./database";

/** In a key, an array sorts after every number and string. */
export const LAST: IDBValidKey = [];
const MAX_COUNT = 2 ** 32 - 1;

const table = (db: IDBDatabase, name: string) => db.transaction(name).objectStore(name);

async function getFirst<T>(source: IDBObjectStore | IDBIndex, range: IDBKeyRange, limit: number) {
  // To `getAll`, a count of 0 means all.
  return limit > 0 ? resultOf<T[]>(source.getAll(range, Math.min(limit, MAX_COUNT))) : [];
}

/** At most one of the two exists. */
export async function findChat(transaction: IDBTransaction, key: ChatKey) {
  const chats = transaction.objectStore(CHATS);
  const chat = await resultOf<ChatRecord | undefined>(chats.get([key.userId, key.chatId]));
  if (chat) return { chat, head: chat.head };
  const tombstones = transaction.objectStore(TOMBSTONES);
  const tombstone = await resultOf<TombstoneRecord | undefined>(tombstones.get(shortHash(key)));
  return { tombstone, head: tombstone?.head ?? EMPTY_HEAD };
}

export async function read(
  db: IDBDatabase,
  key: ChatKey,
  after: number,
  limit = Infinity,
  maxBytes = Infinity,
) {
  const { userId, chatId } = key;
  const transaction = db.transaction([CHATS, EVENTS, TOMBSTONES]);
  const range = IDBKeyRange.bound([userId, chatId, after], [userId, chatId, LAST], true);
  const [{ head, tombstone }, stored] = await Promise.all([
    findChat(transaction, key),
    getFirst<string>(transaction.objectStore(EVENTS), range, limit),
  ]);
  const texts =
    tombstone && after < head.seq ? tombstone.events.slice(after - head.seq).slice(0, limit) : stored;
  return { head, events: parseEvents(takeBytes(texts, maxBytes).join(",")) };
}

export async function eventsAt(db: IDBDatabase, { userId, chatId }: ChatKey, positions: number[]) {
  const events = table(db, EVENTS);
  const requests = positions
    .toSorted((a, b) => a - b)
    .map((seq) => resultOf<string | undefined>(events.get([userId, chatId, seq])));
  return (await Promise.all(requests)).flatMap((text) => parseEvents(text ?? ""));
}

export async function lookUp(db: IDBDatabase, key: ChatKey, name: string) {
  const transaction = db.transaction([CHATS, INDEX, TOMBSTONES]);
  const [{ head }, value] = await Promise.all([
    findChat(transaction, key),
    resultOf<string | undefined>(transaction.objectStore(INDEX).get([key.userId, key.chatId, name])),
  ]);
  return { rev: head.rev, value };
}

/** Of those of these chats that exist. */
export async function revs(db: IDBDatabase, keys: ChatKey[]) {
  const transaction = db.transaction([CHATS, TOMBSTONES]);
  const requests = keys.map(async (key) => ({ key, rev: (await findChat(transaction, key)).head.rev }));
  return (await Promise.all(requests)).filter(({ rev }) => rev > 0);
}

export async function due(db: IDBDatabase, now: number, limit: number, from = -Infinity) {
  const chats = await getFirst<ChatRecord>(
    table(db, CHATS).index("due"),
    IDBKeyRange.bound(from, now),
    limit,
  );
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

export async function chatIds(db: IDBDatabase, userId: string, limit: number) {
  const chats = await getFirst<ChatRecord>(
    table(db, CHATS),
    IDBKeyRange.bound([userId], [userId, LAST]),
    limit,
  );
  return chats.map(({ chatId }) => chatId);
}

/** In the order of their keys. A browser holds too few chats to need an index for this. */
export async function unusedChats(db: IDBDatabase, before: number, limit: number, after?: Cursor) {
  const range = after && IDBKeyRange.lowerBound(JSON.parse(after[1]), true);
  const request = table(db, CHATS).openCursor(range);
  const page: UnusedChat[] = [];
  for (;;) {
    const cursor = await resultOf<IDBCursorWithValue | null>(request);
    if (!cursor || page.length >= limit) return page;
    const { userId, chatId, head, summary, usedAt = 0 } = cursor.value as ChatRecord;
    const key = { userId, chatId };
    const lastUsed = summary?.updatedAt ?? usedAt;
    if (lastUsed < before) page.push({ key, seq: head.seq, cursor: [lastUsed, keyText(key)] });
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
