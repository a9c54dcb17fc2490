import type { ChatKey, ChatSummary } from "../protocol/types";
import type { Question } from "../question/types";

/** A store keeps an event as JSON and reads only its position. Positions never go back. A removed event leaves a gap. */
export interface StoredEvent {
  seq: number;
}

/** What is kept beside a chat's log. A chat that was never written has `EMPTY_HEAD`. */
export interface Head {
  /** Rises by one with every write, also one that only renews a lease and adds no event. */
  rev: number;
  /** The position of the last event. */
  seq: number;
  /** Leases and deliveries under way, as JSON text that a store does not read. */
  work: string;
}

export const EMPTY_HEAD: Head = { rev: 0, seq: 0, work: "" };

export interface QuestionRow {
  /** Who may answer: an opaque string that `inbox` matches exactly. */
  audience: string;
  question: Question;
}

/** What one "Always allow" covers. An absent `scope` is a scope of its own, and matches no other. */
export interface GrantKey {
  /** The user who answered, who need not own the chat. */
  userId: string;
  agentPath: string[];
  tool: string;
  scope?: string;
}

export interface StoredGrant extends GrantKey {
  id: string;
  grantedAt: number;
}

/** Stored whole or not at all, and only if the stored `rev` is `head.rev - 1`. */
export interface Write {
  head: Head;
  events: StoredEvent[];
  /** The positions of stored events that these make needless. */
  removed?: number[];
  /** Entries of the chat's index, by name. Each replaces any of its name. */
  entries?: Map<string, string>;
  /** When the chat next needs attention, in whole epoch milliseconds, or below zero (log/wake.ts). Absent, it stays. */
  wakeAt?: number | null;
  /** Replaces the chat's line in `chats`. Absent, the line stays as it is. */
  summary?: Omit<ChatSummary, "id">;
  /** Questions that opened or changed. A closed one leaves the inbox, and `locate` still finds it. */
  questions: QuestionRow[];
  /** A grant whose key already has one is dropped: the first stays. */
  grants?: StoredGrant[];
  /** First removes the chat's events, index, questions and line in `chats`. The head stays, and so do grants. */
  erase?: boolean;
  /** When a chat that has no line in `chats` was last used. Absent, that stays as it is. */
  usedAt?: number;
  /**
   * Keeps the chat under a hash of its key, in place of the ids, until a write that lacks this. It is read, written
   * and watched as before, so its positions go on and a stale write still loses, but no list has it. Only for a
   * chat with no `wakeAt`, line, index or question.
   */
  tombstone?: boolean;
}

/** A page starts strictly beyond this entry: a time and an id, which breaks ties. */
export type Cursor = [time: number, id: string];

export interface UnusedChat {
  key: ChatKey;
  /** Its position when it was listed. */
  seq: number;
  cursor: Cursor;
}

export interface EventPage {
  head: Head;
  events: StoredEvent[];
}

export interface StoreDriver {
  /**
   * The head and the events beyond `after`, oldest first, as of one moment. The events end after `limit` of them,
   * or with the one that brings their JSON to `maxBytes`. Rejects with `damaged: true` if one cannot be parsed.
   */
  read(key: ChatKey, after: number, limit?: number, maxBytes?: number): Promise<EventPage>;
  /** The events that are stored at these positions, oldest first. */
  eventsAt(key: ChatKey, positions: number[]): Promise<StoredEvent[]>;
  /** An entry of the chat's index, and the chat's `rev` at that moment. */
  lookUp(key: ChatKey, name: string): Promise<{ rev: number; value: string | undefined }>;
  /**
   * `false` when another write came first. Once it gives `true`, the write survives a crash. A rejection with
   * `permanent: true` stored nothing, and the same write can never succeed. After any other, it may be stored.
   */
  write(key: ChatKey, write: Write): Promise<boolean>;
  /**
   * Calls the listener soon after any write to the chat, from any process, with the new `rev` where it is
   * known. Needless calls are fine; a write that follows the call to `watch` is never missed for good.
   */
  watch(key: ChatKey, listener: (rev?: number) => void): () => void;
  /** Chats with `from <= wakeAt <= now`, earliest first. Two processes may get the same chat: `write` picks one. */
  due(now: number, limit: number, from?: number): Promise<ChatKey[]>;
  locate(questionId: string): Promise<ChatKey | undefined>;
  /** Pending questions of these audiences, oldest first by `askedAt`, then by id. */
  inbox(audiences: string[], limit: number, after?: Cursor): Promise<{ key: ChatKey; question: Question }[]>;
  /** A user's chats, newest first by `updatedAt`, then by id, also descending. */
  chats(userId: string, limit: number, after?: Cursor): Promise<ChatSummary[]>;
  /** Some of a user's chats, in no order, also those with no line in `chats`. */
  chatIds(userId: string, limit: number): Promise<string[]>;
  /** Chats whose `updatedAt`, or else `usedAt`, or else 0, is below `before`, in an order of the store's own. */
  unusedChats(before: number, limit: number, after?: Cursor): Promise<UnusedChat[]>;
  /** Clears what was erased out of the store's files, as far as that is up to the store. */
  scrub(): Promise<void>;
  findGrant(key: GrantKey): Promise<StoredGrant | undefined>;
  /** Newest first. */
  grants(userId: string): Promise<StoredGrant[]>;
  /** `false` when this user has no such grant. */
  revokeGrant(userId: string, id: string): Promise<boolean>;
  /**
   * Lets go of connections and timers, unless something still watches. Calls under way finish first, and
   * any later call opens the store again, so chats and servers can share one.
   */
  release(): Promise<void>;
}

declare const opaque: unique symbol;

/** Where chats are kept. What is inside is private: make one with `memoryStore`, `sqliteStore` or their like. */
export interface Store {
  readonly [opaque]: true;
}

export const asStore = (driver: StoreDriver) => driver as unknown as Store;
export const driverOf = (store: Store) => store as unknown as StoreDriver;

/** One string for a key, free of NUL and of lone surrogates. */
export const keyText = ({ userId, chatId }: ChatKey) => JSON.stringify([userId, chatId]);
