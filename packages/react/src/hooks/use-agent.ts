"use client";
import type { Chat, RemoteOptions } from "#core/protocol/types";
import { useEffect, useInsertionEffect, useMemo } from "react";
import { givenSource, remoteSource } from "./chat-source";
import { useChatSource, type UseAgentResult } from "./use-chat-source";

export type UseAgentOptions =
  | (RemoteOptions & {
      /** The chat to follow on the server. A new id starts a new chat. */
      chatId: string;
    })
  | {
      /** In place of `api` and `chatId`: a chat from `createChat` or `connectChat`. Closing it is left to you. */
      chat: Chat;
    };

/** Every chat that askback makes can withdraw. The verb is optional only for those made by hand. */
type Withdrawing = Required<Pick<UseAgentResult, "withdraw">>;

/** Follows a chat on a server, or one that the app made, and renders again as it changes. */
export function useAgent(options: UseAgentOptions): UseAgentResult & Withdrawing {
  const { chat, api, chatId, headers, fetch } = options as Partial<
    RemoteOptions & { chatId: string; chat: Chat }
  >;
  const source = useMemo(() => {
    if (chat) return givenSource(chat);
    if (api !== undefined && chatId) return remoteSource(api, chatId);
    throw new TypeError("useAgent has no chat to follow. Pass { api, chatId }, or { chat }.");
  }, [chat, api, chatId]);

  // Runs before every other effect, so a child that sends as it mounts already has the credentials.
  useInsertionEffect(() => source.setCredentials?.({ headers, fetch }));
  useEffect(() => source.sync?.(), [source, headers, fetch]);
  return useChatSource(source) as UseAgentResult & Withdrawing;
}
