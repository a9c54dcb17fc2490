import type { ChatKey, ChatSummary } from "../protocol/types";
import {
  compareCursors,
  fromGrantRecord,
  newestGrantsFirst,
  parseEvents,
  readInbox,
  serialize,
  subjectOf,
  takeBytes,
  toGrantRecord,
  type GrantRecord,
  type InboxRecord,
} from "./records";
import { shortHash } from "./short-hash";
import { asStore, EMPTY_HEAD, keyText, type Cursor, type Head, type Store, type UnusedChat } from "./types";

interface KeptChat {
  key: ChatKey;
  head: Head;
  /** Oldest first, and as JSON, so that no reader can change what another reads. */
  events: { seq: number; text: string }[];
  entries: Map<string, string>;
  questionIds: Set<string>;
  usedAt?: number;
}

const OLDEST_FIRST = 1;
const NEWEST_FIRST = -1;

function page<T>(rows: T[], cursorOf: (row: T) => Cursor, order: 1 | -1, limit: number, after?: Cursor) {
  return rows
    .filter((row) => !after || order * compareCursors(cursorOf(row), after) > 0)
    .sort((a, b) => order * compareCursors(cursorOf(a), cursorOf(b)))
    .slice(0, limit);
}

/** Where the first event beyond this position is, by binary search. */
function indexAfter({ events }: KeptChat, seq: number): number {
  let low = 0;
  let high = events.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((events[middle]?.seq ?? Infinity) > seq) high = middle;
    else low = middle + 1;
  }
  return low;
}

function removeEvents(chat: KeptChat, positions: number[]): void {
  const removed = new Set(positions);
  const oldest = positions.reduce((a, b) => Math.min(a, b), Infinity);
  const tail = chat.events.splice(indexAfter(chat, oldest - 1));
  for (const event of tail) if (!removed.has(event.seq)) chat.events.push(event);
}

/** The user's own map, which is made on first use. */
function mapOf<T>(byUser: Map<string, Map<string, T>>, userId: string): Map<string, T> {
  const map = byUser.get(userId) ?? new Map<string, T>();
  byUser.set(userId, map);
  return map;
}

/** The user's map goes with its last entry, so that their id is not kept. */
function deleteFrom(byUser: Map<string, Map<string, unknown>>, userId: string, name: string): boolean {
  const wasThere = byUser.get(userId)?.delete(name) ?? false;
  if (byUser.get(userId)?.size === 0) byUser.delete(userId);
  return wasThere;
}

/** Keeps chats until the process ends. */
export function memoryStore(): Store {
  const chats = new Map<string, KeptChat>();
  /** By the hash of the key. */
  const tombstones = new Map<string, Pick<KeptChat, "head" | "events">>();
  const wakeTimes = new Map<KeptChat, number>();
  /** By user, then by chat id. */
  const summaries = new Map<string, Map<string, ChatSummary>>();
  /** By user, then by subject. */
  const grants = new Map<string, Map<string, GrantRecord>>();
  const chatOfQuestion = new Map<string, ChatKey>();
  const pending = new Map<string, InboxRecord & { audience: string }>();
  const watchers = new Map<string, Set<(rev: number) => void>>();

  const grantsOf = (userId: string) => [...(grants.get(userId)?.values() ?? [])];

  /** A chat that is new, or a tombstone, is not in `chats` yet. */
  function find(key: ChatKey): KeptChat {
    const kept = chats.get(keyText(key));
    if (kept) return kept;
    const { head = EMPTY_HEAD, events = [] } = tombstones.get(shortHash(key)) ?? {};
    return { key, head, events, entries: new Map(), questionIds: new Set() };
  }

  function erase(chat: KeptChat) {
    for (const id of chat.questionIds) {
      chatOfQuestion.delete(id);
      pending.delete(id);
    }
    chat.questionIds.clear();
    chat.events = [];
    chat.entries.clear();
    deleteFrom(summaries, chat.key.userId, chat.key.chatId);
  }

  return asStore({
    async read(key, after, limit = Infinity, maxBytes = Infinity) {
      const chat = find(key);
      const start = indexAfter(chat, after);
      const texts = chat.events.slice(start, start + limit).map(({ text }) => text);
      return { head: chat.head, events: takeBytes(texts, maxBytes).flatMap(parseEvents) };
    },

    async eventsAt(key, positions) {
      const chat = find(key);
      return positions
        .toSorted((a, b) => a - b)
        .flatMap((seq) => {
          const event = chat.events[indexAfter(chat, seq - 1)];
          return event?.seq === seq ? parseEvents(event.text) : [];
        });
    },

    async lookUp(key, name) {
      const { head, entries } = find(key);
      return { rev: head.rev, value: entries.get(name) };
    },

    async write(key, write) {
      const name = keyText(key);
      const chat = find(key);
      if (chat.head.rev !== write.head.rev - 1) return false;
      // All that can throw comes before the first change.
      const events = write.events.map((event) => ({ seq: event.seq, text: serialize(event) }));
      const questions = write.questions.map((row) => ({ ...row, text: serialize(row.question) }));

      if (!chats.has(name)) tombstones.delete(shortHash(key));
      chats.set(name, chat);
      if (write.erase) erase(chat);
      chat.head = write.head;
      chat.usedAt = write.summary?.updatedAt ?? write.usedAt ?? chat.usedAt;
      if (write.removed?.length) removeEvents(chat, write.removed);
      for (const event of events) chat.events.push(event);
      for (const [entryName, value] of write.entries ?? []) chat.entries.set(entryName, value);
      if (write.wakeAt === null) wakeTimes.delete(chat);
      else if (write.wakeAt !== undefined) wakeTimes.set(chat, write.wakeAt);
      if (write.summary) mapOf(summaries, key.userId).set(key.chatId, { id: key.chatId, ...write.summary });
      for (const { audience, question, text } of questions) {
        const { id, askedAt, status } = question;
        chat.questionIds.add(id);
        chatOfQuestion.set(id, key);
        if (status === "pending") pending.set(id, { key, audience, cursor: [askedAt, id], question: text });
        else pending.delete(id);
      }
      for (const grant of (write.grants ?? []).map(toGrantRecord)) {
        const ofUser = mapOf(grants, grant.userId);
        if (!ofUser.has(grant.subject)) ofUser.set(grant.subject, grant);
      }
      if (write.tombstone) {
        chats.delete(name);
        tombstones.set(shortHash(key), { head: chat.head, events: chat.events });
      }
      for (const watcher of [...(watchers.get(name) ?? [])]) watcher(write.head.rev);
      return true;
    },

    watch(key, listener) {
      const name = keyText(key);
      // A function of its own, so that one listener can watch twice.
      const watcher = (rev: number) => listener(rev);
      const ofChat = watchers.get(name) ?? new Set();
      watchers.set(name, ofChat.add(watcher));
      return () => {
        if (ofChat.delete(watcher) && ofChat.size === 0) watchers.delete(name);
      };
    },

    async due(now, limit, from = -Infinity) {
      const due = [...wakeTimes].filter(([, at]) => from <= at && at <= now).sort(([, a], [, b]) => a - b);
      return due.slice(0, limit).map(([chat]) => chat.key);
    },

    locate: async (id) => chatOfQuestion.get(id),

    inbox(audiences, limit, after) {
      const records = [...pending.values()].filter(({ audience }) => audiences.includes(audience));
      return readInbox(
        async (count, from) => page(records, ({ cursor }) => cursor, OLDEST_FIRST, count, from),
        limit,
        after,
      );
    },

    async chats(userId, limit, after) {
      const ofUser = [...(summaries.get(userId)?.values() ?? [])];
      return page(ofUser, (chat) => [chat.updatedAt, chat.id], NEWEST_FIRST, limit, after);
    },

    async chatIds(userId, limit) {
      const ofUser = [...chats.values()].filter(({ key }) => key.userId === userId);
      return ofUser.slice(0, limit).map(({ key }) => key.chatId);
    },

    async unusedChats(before, limit, after) {
      const all = Array.from(chats, ([name, { key, head, usedAt = 0 }]): UnusedChat => {
        return { key, seq: head.seq, cursor: [usedAt, name] };
      });
      const unused = all.filter(({ cursor: [usedAt] }) => usedAt < before);
      return page(unused, ({ cursor }) => cursor, OLDEST_FIRST, limit, after);
    },

    async scrub() {},

    async findGrant(key) {
      const record = grants.get(key.userId)?.get(subjectOf(key));
      return record && fromGrantRecord(record);
    },

    grants: async (userId) => newestGrantsFirst(grantsOf(userId)),

    async revokeGrant(userId, id) {
      const record = grantsOf(userId).find((grant) => grant.id === id);
      return record !== undefined && deleteFrom(grants, userId, record.subject);
    },

    async release() {},
  });
}
