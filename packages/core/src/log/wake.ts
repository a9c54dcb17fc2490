import type { ChatKey } from "../protocol/types";
import type { StoreDriver } from "../stores/types";

// A store has one index of chats that need attention, by `wakeAt`. A chat whose run waits for a process is kept below
// zero in it, so that a long line of them neither hides the deadlines of other chats nor is read again on each tick.

/** Later than any date that matters, and small enough to add a date to exactly. */
const NEVER = 2 ** 50;
const LINE_STARTS_AT = -2 * NEVER;

/** Chats that also have something on the clock come first, in the order of that time. The others follow as they came. */
export function wakeAtInLine(nextDueAt: number, now: number): number {
  return LINE_STARTS_AT + Math.min(nextDueAt, NEVER + now);
}

/** Chats with a deadline, a reminder, a delivery or a lapsed lease to serve. Fewer than `limit` means that this is all. */
export async function dueChats(store: StoreDriver, now: number, limit: number): Promise<ChatKey[]> {
  const [inLine, others] = await Promise.all([
    store.due(LINE_STARTS_AT + now, limit),
    store.due(now, limit, 0),
  ]);
  return [...inLine, ...others].slice(0, limit);
}

/** Chats whose run has work to do and no process, from the front of the line. */
export function chatsInLine(store: StoreDriver, limit: number): Promise<ChatKey[]> {
  return store.due(-1, limit);
}
