"use client";
import { useEffect, useInsertionEffect, useMemo, useSyncExternalStore } from "react";
import type { RemoteOptions } from "#core/protocol/types";
import { createChatList, type ChatListState } from "./chat-list";
import { fixedHeaders } from "./shared-chats";

export interface UseChatsOptions extends RemoteOptions {
  /** How many chats are loaded at first, and added by `loadMore`. @default 50 */
  pageSize?: number;
  /** The time between loads while the tab is visible, which keep titles and statuses fresh. @default 5000 */
  pollMs?: number;
}

export interface UseChatsResult extends ChatListState {
  /** Adds the next page. A failure goes to `error`. */
  loadMore(): Promise<void>;
  /** Loads now. A failure goes to `error`. */
  refresh(): Promise<void>;
  /** Gives a chat a title in place of its first message. */
  rename(id: string, title: string): Promise<void>;
  /** Erases a chat for good, and cancels its run and questions. */
  remove(id: string): Promise<void>;
}

/** A request that hangs is given up after this long, so that polling goes on. */
const STALL_MS = 30_000;

/** The user's chats, for a sidebar. */
export function useChats(options: UseChatsOptions): UseChatsResult {
  const { api, headers, fetch, pageSize = 50, pollMs = 5000 } = options;
  const identity = fixedHeaders(options);
  // Other headers may be another person's, who must not see these chats.
  const { list } = useMemo(
    () => ({ identity, list: createChatList(api, pageSize) }),
    [api, pageSize, identity],
  );
  useInsertionEffect(() => list.setCredentials({ headers, fetch }));

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let turn = 0;
    function pollAfter(ms: number) {
      clearTimeout(timer);
      timer = setTimeout(pollIfVisible, ms);
    }
    async function poll() {
      const mine = ++turn;
      pollAfter(STALL_MS);
      await list.verbs.refresh();
      if (mine === turn) pollAfter(pollMs);
    }
    function pollIfVisible() {
      if (!document.hidden) void poll();
    }
    void poll();
    document.addEventListener("visibilitychange", pollIfVisible);
    return () => {
      turn++;
      clearTimeout(timer);
      list.abort();
      document.removeEventListener("visibilitychange", pollIfVisible);
    };
  }, [list, pollMs]);

  const { subscribe, getState, getInitialState } = list.store;
  const state = useSyncExternalStore(subscribe, getState, getInitialState);
  return useMemo(() => ({ ...state, ...list.verbs }), [state, list]);
}
