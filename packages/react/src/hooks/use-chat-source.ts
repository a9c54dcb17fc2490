"use client";
import type { Chat, ChatState, Connection } from "#core/protocol/types";
import type { Question } from "#core/question/types";
import { useInsertionEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import type { ChatSource } from "./chat-source";

const VERBS = [
  "send",
  "run",
  "settled",
  "answer",
  "decline",
  "extend",
  "withdraw",
  "pause",
  "resume",
  "cancel",
  "retry",
  "switchAgent",
  "loadEarlier",
] as const;

type Verbs = Pick<Chat, (typeof VERBS)[number]>;

type Callable = Partial<Record<keyof Verbs, (...args: unknown[]) => unknown>>;

/** The chat's state, and its verbs, which keep their identity for as long as the component lives. */
export interface UseAgentResult extends ChatState, Verbs {
  /** The oldest pending question. */
  question: Question | undefined;
  /** It is `closed` after a refusal such as 401. Any verb tries again. */
  connection: Connection["status"];
  /** Why the chat cannot be followed, or else why the last verb rejected. A failed run is in `lastRun`. */
  error: Error | undefined;
  /** Takes back an "Always allow", by the `grant.id` of a call. It is there when the hook was given `api`. */
  revokeGrant?: (id: string) => Promise<void>;
}

export const asError = (thrown: unknown) => (thrown instanceof Error ? thrown : new Error(String(thrown)));

/** Marks a result with the hook that made it. The mark is kept when an app spreads the result to wrap a verb. */
const OWNER = Symbol("askback owner");

/** An object that is the same for every result of one `useAgent`. A chat that was made by hand has none. */
export const ownerOf = (chat: object) => (chat as { [OWNER]?: object })[OWNER];

export function useChatSource(source: ChatSource): UseAgentResult {
  const { subscribe, revokeGrant, lacksWithdraw } = source;
  const state = useSyncExternalStore(subscribe, source.getState, () => source.initial);
  const connection = useSyncExternalStore(
    subscribe,
    () => source.getConnection().status,
    () => "connecting" as const,
  );
  const lost = useSyncExternalStore(
    subscribe,
    () => source.getConnection().error,
    () => undefined,
  );
  const [failure, setFailure] = useState<{ source: ChatSource; error: Error }>();
  const error = lost ?? (failure?.source === source ? failure.error : undefined);

  const latest = useRef(source);
  useInsertionEffect(() => {
    latest.current = source;
  });
  const verbs = useMemo(() => {
    const verb =
      (name: keyof Verbs) =>
      (...args: unknown[]) => {
        const source = latest.current;
        // A chat that holds all its items has no `loadEarlier`, and nothing to load.
        const result = source.withChat(async (chat) => (chat as Callable)[name]?.(...args));
        // `error` reports it, so `onClick={chat.cancel}` leaves no unhandled rejection.
        result.then(
          () => setFailure(undefined),
          (thrown) => setFailure({ source, error: asError(thrown) }),
        );
        return result;
      };
    return Object.fromEntries(VERBS.map((name) => [name, verb(name)])) as Verbs;
  }, []);

  return useMemo(
    () => ({
      hasEarlier: false,
      ...state,
      ...verbs,
      question: state.pending[0],
      connection,
      error,
      revokeGrant,
      withdraw: lacksWithdraw ? undefined : verbs.withdraw,
      [OWNER]: verbs,
    }),
    [state, verbs, connection, error, revokeGrant, lacksWithdraw],
  );
}
