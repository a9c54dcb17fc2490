"use client";
import type { Chat, RemoteOptions } from "#core/protocol/types";
import { useEffect, useInsertionEffect, useMemo } from "react";
import { givenSource, remoteSource } from "./chat-source";
import { useChatSource, type UseAgentResult } from "./use-chat-source";

export type UseAgentOptions =
  | (RemoteOptions & {
      /** The chat to follow on the server. A new id starts a new chat. */
      chatId: string;
      /** Opens the chat with only its newest items, this many at most. `loadEarlier` adds more. @default all */
      recent?: number;
    })
  | {
      /** In place of `api` and `chatId`: a chat from `createChat` or `connectChat`. Closing it is left to you. */
      chat: Chat;
    };

/** The hook always gives these. They are optional only for a result that was made by hand. */
type Supplied = Required<Pick<UseAgentResult, "withdraw" | "hasEarlier" | "loadEarlier">>;

/** Follows a chat on a server, or one that the app made, and renders again as it changes. */
export function useAgent(options: UseAgentOptions): UseAgentResult & Supplied;
/** Mocks and `ReturnType` read the last signature, so a result that is made by hand needs no newer member. */
export function useAgent(options: UseAgentOptions): UseAgentResult;
export function useAgent(options: UseAgentOptions): UseAgentResult & Supplied {
  const { chat, api, chatId, recent, headers, fetch } = options as Partial<
    RemoteOptions & { chatId: string; recent: number; chat: Chat }
  >;
  const source = useMemo(() => {
    if (chat) return givenSource(chat);
    if (api !== undefined && chatId) return remoteSource(api, chatId, recent);
    throw new TypeError("useAgent has no chat to follow. Pass { api, chatId }, or { chat }.");
  }, [chat, api, chatId, recent]);

  // Runs before every other effect, so a child that sends as it mounts already has the credentials.
  useInsertionEffect(() => source.setCredentials?.({ headers, fetch }));
  useEffect(() => source.sync?.(), [source, headers, fetch]);
  return useChatSource(source) as UseAgentResult & Supplied;
}
