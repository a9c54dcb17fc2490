import type { ChatKey, ChatSummary } from "../protocol/types";
import type { Cursor, Head, QuestionRow, Store, StoredEvent } from "./types";
import { asStore, EMPTY_HEAD, keyText } from "./types";

interface Kept {
  key: ChatKey;
  head: Head;
  /** As JSON, so that no reader can change what another reads. The last one is at `head.seq`. */
  events: string[];
  questionIds: Set<string>;
}

const compare = (a: Cursor, b: Cursor) => a[0] - b[0] || (a[1] < b[1] ? -1 : a[1] > b[1] ? 1 : 0);

function page<T>(rows: T[], cursorOf: (row: T) => Cursor, direction: 1 | -1, limit: number, after?: Cursor) {
  return rows
    .filter((row) => !after || direction * compare(cursorOf(row), after) > 0)
    .sort((a, b) => direction * compare(cursorOf(a), cursorOf(b)))
    .slice(0, limit);
}

/** Keeps chats until the process ends. */
export function memoryStore(): Store {
  const chats = new Map<string, Kept>();
  const wakeTimes = new Map<Kept, number>();
  const summaries = new Map<string, Map<string, ChatSummary>>();
  const owners = new Map<string, ChatKey>();
  const pending = new Map<string, QuestionRow & { key: ChatKey }>();
  const watchers = new Map<string, Set<(rev: number) => void>>();

  function erase(chat: Kept) {
    for (const id of chat.questionIds) {
      owners.delete(id);
      pending.delete(id);
    }
    chat.questionIds.clear();
    chat.events = [];
    summaries.get(chat.key.userId)?.delete(chat.key.chatId);
  }

  return asStore({
    async read(key, after, limit = Infinity) {
      const { head, events } = chats.get(keyText(key)) ?? { head: EMPTY_HEAD, events: [] };
      const start = Math.max(events.length - (head.seq - after), 0);
      return {
        head,
        events: events.slice(start, start + limit).map((text) => JSON.parse(text) as StoredEvent),
      };
    },

    async write(key, write) {
      const name = keyText(key);
      const chat = chats.get(name) ?? { key, head: EMPTY_HEAD, events: [], questionIds: new Set() };
      if (chat.head.rev !== write.head.rev - 1) return false;
      const events = write.events.map((event) => JSON.stringify(event));
      chats.set(name, chat);
      if (write.erase) erase(chat);
      chat.head = write.head;
      for (const event of events) chat.events.push(event);
      if (write.wakeAt === null) wakeTimes.delete(chat);
      else wakeTimes.set(chat, write.wakeAt);
      if (write.summary) {
        const ofUser = summaries.get(key.userId) ?? new Map<string, ChatSummary>();
        summaries.set(key.userId, ofUser.set(key.chatId, { id: key.chatId, ...write.summary }));
      }
      for (const row of write.questions) {
        const { id, status } = row.question;
        chat.questionIds.add(id);
        owners.set(id, key);
        if (status === "pending") pending.set(id, { ...structuredClone(row), key });
        else pending.delete(id);
      }
      for (const watcher of [...(watchers.get(name) ?? [])]) watcher(write.head.rev);
      return true;
    },

    watch(key, listener) {
      const name = keyText(key);
      const entry = (rev: number) => listener(rev);
      const listeners = watchers.get(name) ?? new Set();
      watchers.set(name, listeners.add(entry));
      return () => {
        if (listeners.delete(entry) && !listeners.size) watchers.delete(name);
      };
    },

    async due(now, limit) {
      const due = [...wakeTimes].filter(([, at]) => at <= now).sort((a, b) => a[1] - b[1]);
      return due.slice(0, limit).map(([chat]) => chat.key);
    },

    locate: async (id) => owners.get(id),

    async inbox(audiences, limit, after) {
      const rows = [...pending.values()].filter(({ audience }) => audiences.includes(audience));
      return page(rows, ({ question }) => [question.askedAt, question.id], 1, limit, after).map(
        ({ key, question }) => ({ key, question: structuredClone(question) }),
      );
    },

    async chats(userId, limit, after) {
      return page(
        [...(summaries.get(userId)?.values() ?? [])],
        (chat) => [chat.updatedAt, chat.id],
        -1,
        limit,
        after,
      );
    },

    async release() {},
  });
}
