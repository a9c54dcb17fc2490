import type { ChatSummary } from "../../protocol/types";
import type { Question } from "../../question/types";
import { EMPTY_HEAD, type StoreDriver, type StoredEvent } from "../types";
import { CHATS, EVENTS, QUESTIONS, resultOf, type ChatRecord, type QuestionRecord } from "./database";

type Use = <T>(work: (db: IDBDatabase) => Promise<T>) => Promise<T>;

export const table = (db: IDBDatabase, name: string) => db.transaction(name).objectStore(name);

/** To `getAll`, a count of 0 means all. */
const first = async <T>(source: IDBObjectStore | IDBIndex, range: IDBKeyRange, limit: number) =>
  limit > 0 ? resultOf<T[]>(source.getAll(range, Math.min(limit, 2 ** 32 - 1))) : [];

export const createQueries = (use: Use): Omit<StoreDriver, "write" | "watch" | "release"> => ({
  read: ({ userId, chatId }, after, limit = Infinity) =>
    use(async (db) => {
      const transaction = db.transaction([CHATS, EVENTS]);
      // An array sorts after every number and string.
      const range = IDBKeyRange.bound([userId, chatId, after], [userId, chatId, []], true);
      const [chat, events] = await Promise.all([
        resultOf<ChatRecord | undefined>(transaction.objectStore(CHATS).get([userId, chatId])),
        first<string>(transaction.objectStore(EVENTS), range, limit),
      ]);
      return { head: chat?.head ?? EMPTY_HEAD, events: JSON.parse(`[${events.join()}]`) as StoredEvent[] };
    }),

  due: (now, limit) =>
    use(async (db) => {
      const chats = await first<ChatRecord>(
        table(db, CHATS).index("due"),
        IDBKeyRange.upperBound(now),
        limit,
      );
      return chats.map(({ userId, chatId }) => ({ userId, chatId }));
    }),

  locate: (questionId) =>
    use(async (db) => {
      const found = await resultOf<QuestionRecord | undefined>(table(db, QUESTIONS).get(questionId));
      return found && { userId: found.userId, chatId: found.chatId };
    }),

  inbox: (audiences, limit, after) =>
    use(async (db) => {
      const index = table(db, QUESTIONS).index("inbox");
      const pages = [...new Set(audiences)].map((audience) => {
        const range = IDBKeyRange.bound([audience, ...(after ?? [])], [audience, []], true);
        return first<Required<QuestionRecord>>(index, range, limit);
      });
      return (await Promise.all(pages))
        .flat()
        .sort((a, b) => a.pending.askedAt - b.pending.askedAt || (a.id < b.id ? -1 : 1))
        .slice(0, limit)
        .map(({ userId, chatId, pending }) => ({
          key: { userId, chatId },
          question: JSON.parse(pending.question) as Question,
        }));
    }),

  chats: (userId, limit, after) =>
    use(async (db) => {
      const range = IDBKeyRange.bound([userId], [userId, ...(after ?? [[]])], true, true);
      const request = table(db, CHATS).index("recent").openCursor(range, "prev");
      const page: ChatSummary[] = [];
      for (;;) {
        const cursor = await resultOf<IDBCursorWithValue | null>(request);
        if (!cursor || page.length >= limit) return page;
        const { chatId, summary } = cursor.value as Required<ChatRecord>;
        page.push({ id: chatId, ...summary });
        cursor.continue();
      }
    }),
});
