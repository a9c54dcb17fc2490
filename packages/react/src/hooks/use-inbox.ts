"use client";
import type { Chat, RemoteOptions } from "#core/protocol/types";
import type { Question } from "#core/question/types";
import { useEffect, useInsertionEffect, useMemo, useSyncExternalStore } from "react";
import { createInbox, type InboxState } from "./inbox-store";
import { fixedHeaders } from "./shared-chats";

export interface UseInboxOptions extends RemoteOptions {
  /** The time between loads while the tab is visible. @default 3000 */
  pollMs?: number;
  /** The same while it is hidden. @default a hidden tab loads nothing */
  hiddenPollMs?: number;
}

export interface UseInboxResult extends InboxState, Pick<Chat, "answer" | "decline" | "extend"> {
  /** What this user can still decide. One that they have approved, or that has moved on, is only in `entries`. */
  pending: Question[];
  /** Loads now. A failure goes to `error`. */
  refresh(): Promise<void>;
  /** Removes the receipts from `entries`. */
  clear(): void;
}

/** A request that hangs is given up after this long, so that polling goes on. */
const STALL_MS = 30_000;

/** Every question that this user may answer, from any chat. */
export function useInbox(options: UseInboxOptions): UseInboxResult {
  const { api, headers, fetch, pollMs = 3000, hiddenPollMs } = options;
  const inbox = useMemo(() => createInbox(api), [api]);
  const identity = fixedHeaders(options);
  useInsertionEffect(() => inbox.setCredentials({ headers, fetch }));

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let turn = 0;
    const later = (ms: number | undefined) => {
      clearTimeout(timer);
      if (ms !== undefined) timer = setTimeout(poll, ms);
    };
    const interval = () => (document.hidden ? hiddenPollMs : pollMs);
    async function poll() {
      const mine = ++turn;
      later(STALL_MS);
      await inbox.verbs.refresh();
      if (mine === turn) later(interval());
    }
    const onVisibility = () => (document.hidden ? later(hiddenPollMs) : void poll());
    void poll();
    document.addEventListener("visibilitychange", onVisibility);
    return () => {
      turn++;
      later(undefined);
      inbox.abort();
      document.removeEventListener("visibilitychange", onVisibility);
    };
  }, [inbox, identity, pollMs, hiddenPollMs]);

  const { subscribe, getState, getInitialState } = inbox.store;
  const state = useSyncExternalStore(subscribe, getState, getInitialState);
  const pending = useMemo(
    () =>
      state.entries
        .map(({ question }) => question)
        .filter(({ status, canAnswer }) => status === "pending" && canAnswer !== false),
    [state.entries],
  );
  return useMemo(() => ({ ...state, ...inbox.verbs, pending }), [state, inbox, pending]);
}
