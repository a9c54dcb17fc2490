import { AskbackError, messageOf } from "../errors";
import { isRecord } from "../json";
import type { Positioned } from "../protocol/events";
import type { ChatKey } from "../protocol/types";
import { damagedLog, isDamagedLog } from "../stores/errors";
import type { Head, StoreDriver, StoredEvent } from "../stores/types";
import { fillCopy, isCopy, originalIn } from "./copies";
import type { LogEvent } from "./records";

// Every read of a log goes through here, and is bounded, so that no chat is too long to read.

/** Where one chat is kept. */
export interface StoredChat {
  store: StoreDriver;
  key: ChatKey;
}

export interface PageSize {
  events: number;
  bytes: number;
}

export interface Page {
  head: Head;
  events: Positioned<LogEvent>[];
  /** The position that the next page starts after. */
  until: number;
  isLast: boolean;
}

export const PAGE: PageSize = { events: 2000, bytes: 256 * 1024 };

/** Few, since nothing says how large they are. */
const POSITIONS_AT_A_TIME = 25;

/** A fault of the store that may pass, so that trying again makes sense. */
export const isPassingStoreError = (error: unknown) =>
  error instanceof AskbackError && error.code === "store_failed" && error.retryable && !isDamagedLog(error);

function storeFailure(cause: unknown): AskbackError {
  // A RangeError means that the data is too large or too deep to be written as JSON.
  const isPermanent = cause instanceof RangeError || (isRecord(cause) && cause.permanent === true);
  const message = `The store failed: ${messageOf(cause)}`;
  return new AskbackError("store_failed", message, { cause, retryable: !isPermanent });
}

export async function fromStore<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    throw storeFailure(cause);
  }
}

export const damagedChat = () => storeFailure(damagedLog());

export async function readPage(chat: StoredChat, after: number, size = PAGE): Promise<Page> {
  const { head, events } = await fromStore(() => chat.store.read(chat.key, after, size.events, size.bytes));
  const until = events.at(-1)?.seq ?? head.seq;
  return { head, events: await withCopiesFilled(chat, events), until, isLast: until >= head.seq };
}

/** The events at these positions, which must be in order. */
export async function readAt(chat: StoredChat, positions: number[]): Promise<Positioned<LogEvent>[]> {
  const events: StoredEvent[] = [];
  for (let start = 0; start < positions.length; start += POSITIONS_AT_A_TIME) {
    const some = positions.slice(start, start + POSITIONS_AT_A_TIME);
    events.push(...(await fromStore(() => chat.store.eventsAt(chat.key, some))));
  }
  if (events.length === positions.length) return withCopiesFilled(chat, events);
  await checkWasErased(chat, positions.at(-1) ?? 0);
  return [];
}

/**
 * For a reader who finds that something from this position is missing. An erase since its last read is no fault,
 * and the log goes on to say so. Anything else is damage.
 */
export async function checkWasErased({ store, key }: StoredChat, seq: number): Promise<void> {
  const { events } = await fromStore(() => store.read(key, 0, 1));
  if ((events[0]?.seq ?? Infinity) <= seq) throw damagedChat();
}

async function withCopiesFilled(chat: StoredChat, stored: StoredEvent[]): Promise<Positioned<LogEvent>[]> {
  const events = stored as Positioned<LogEvent>[];
  const copies = events.filter(isCopy);
  if (!copies.length) return events;

  const byPosition = new Map(events.map((event) => [event.seq, event]));
  const elsewhere = new Set(copies.map(({ copy }) => copy.of).filter((seq) => !byPosition.has(seq)));
  const originals = await readAt(
    chat,
    [...elsewhere].sort((a, b) => a - b),
  );
  for (const event of originals) byPosition.set(event.seq, event);
  for (const event of copies) {
    const original = byPosition.get(event.copy.of);
    // With no original, the chat has been erased meanwhile.
    fillCopy(event, original ? originalIn(original) : "");
  }
  return events;
}
