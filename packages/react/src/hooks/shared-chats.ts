import { canonicalJson } from "#core/json";
import type { Chat, RemoteOptions } from "#core/protocol/types";
import { connectChat, type ConnectOptions } from "askback";

export type Credentials = Pick<RemoteOptions, "headers" | "fetch">;
export type Target = ConnectOptions;

export interface SharedChat {
  chat: Chat;
  target: Target;
  holders: number;
}

/** Only effects and verbs reach this, so a server that renders for many users never does. */
const registry = new Set<SharedChat>();

/** Headers given as an object, as text that is equal when they are. A function's result is not known. */
export const fixedHeaders = ({ headers }: Credentials) =>
  typeof headers === "function" ? "" : canonicalJson(headers ?? {});

/** Reads the credentials at each request, so that they can be swapped under an open connection. */
export const latestCredentials = (current: () => Credentials): Credentials => ({
  headers() {
    const { headers = {} } = current();
    return typeof headers === "function" ? headers() : headers;
  },
  fetch: (url, init) => (current().fetch ?? fetch)(url, init),
});

const sameAddress = (a: Target, b: Target) =>
  a.api === b.api && a.chatId === b.chatId && a.recent === b.recent && fixedHeaders(a) === fixedHeaders(b);

const sameFunctions = (a: Target, b: Target) =>
  a.fetch === b.fetch && (typeof a.headers !== "function" || a.headers === b.headers);

/**
 * Takes a hold on the chat for `target`. Two holders share one only when their credentials are surely the
 * same, since one chat id names a different chat for each user. Their `recent` must be the same too, so that
 * each gets the items that it asked for.
 */
export function acquire(target: Target, held?: SharedChat): SharedChat {
  let shared = [...registry].find(
    (other) => sameAddress(other.target, target) && sameFunctions(other.target, target),
  );
  // A function written inline is new at each render: its only holder keeps the connection and swaps it in.
  if (!shared && held?.holders === 1 && sameAddress(held.target, target)) {
    shared = held;
    shared.target = target;
  }
  if (!shared) {
    // A renewed token connects again, which must not take away the pages that the reader has.
    const recent = target.recent && Math.max(target.recent, held?.chat.getState().items.length ?? 0);
    const chat = connectChat({ ...target, recent, ...latestCredentials(() => made.target) });
    const made: SharedChat = { chat, target, holders: 0 };
    registry.add((shared = made));
  }
  shared.holders++;
  return shared;
}

export function release(shared: SharedChat) {
  shared.holders--;
  // StrictMode, and a component that replaces another, take hold again within the same task.
  queueMicrotask(() => {
    if (shared.holders === 0 && registry.delete(shared)) void shared.chat.close();
  });
}
