import type { Chat, ChatState, Connection } from "#core/protocol/types";
import { createHttp, type HttpError } from "#core/client/http";
import { emptyState } from "#core/protocol/reducer";
import { acquire, release, type Credentials, type SharedChat } from "./shared-chats";

/** What one `useAgent` reads. Making one has no effect, so a render that is thrown away leaves nothing. */
export interface ChatSource extends Pick<Chat, "getState" | "getConnection"> {
  /** What a server renders, and so what hydration starts from. */
  initial: ChatState;
  subscribe(listener: () => void): () => void;
  /** Only notes them, so it is safe where React allows no update. */
  setCredentials?(credentials: Credentials): void;
  /** Moves to the connection that the credentials call for. */
  sync?(): void;
  revokeGrant?(id: string): Promise<void>;
  /** True for a chat that was made by hand, without that verb. */
  lacksWithdraw?: boolean;
  /** Keeps the chat open until the work is done, also when the component goes first. */
  withChat<T>(work: (chat: Chat) => Promise<T>): Promise<T>;
}

const loading = (id: string) => emptyState(id, "", "loading");

/** The app made this chat, so the app closes it. */
export const givenSource = (chat: Chat): ChatSource => ({
  initial: loading(""),
  getState: () => chat.getState(),
  getConnection: () => chat.getConnection(),
  subscribe: (listener) => chat.subscribe(listener),
  lacksWithdraw: !chat.withdraw,
  withChat: (work) => work(chat),
});

export function remoteSource(api: string, chatId: string, recent?: number): ChatSource {
  const initial = loading(chatId);
  const listeners = new Set<() => void>();
  const verbs = new Set<Promise<unknown>>();
  let state = initial;
  let connection: Connection = { status: "connecting" };
  let credentials: Credentials = {};
  let held: SharedChat | undefined;
  let stop: (() => void) | undefined;

  function read(chat: Chat) {
    const next = chat.getState();
    connection = chat.getConnection();
    // A renewed token connects again. Until that succeeds or fails, the transcript and its cards stay up.
    if (next.status !== "loading" || connection.status !== "connecting") state = next;
    listeners.forEach((listener) => listener());
  }

  function hold(): Chat {
    const old = held;
    const { chat } = (held = acquire({ api, chatId, recent, ...credentials }, old));
    if (held === old) release(old);
    else {
      stop?.();
      stop = chat.subscribe(() => read(chat));
      if (old) void Promise.allSettled(verbs).then(() => release(old));
      read(chat);
    }
    return chat;
  }

  function sync() {
    if (listeners.size + verbs.size > 0) hold();
    else if (held) {
      stop?.();
      release(held);
      held = stop = undefined;
    }
  }

  return {
    initial,
    getState: () => state,
    getConnection: () => connection,
    subscribe(listener) {
      listeners.add(listener);
      sync();
      return () => {
        listeners.delete(listener);
        sync();
      };
    },
    setCredentials(next) {
      credentials = next;
    },
    sync,
    async revokeGrant(id) {
      const http = createHttp({ api, ...credentials });
      const response = await http.request(`/grants/${encodeURIComponent(id)}`, { method: "DELETE" });
      if (response.ok) return;
      await http.read(response).catch((error: HttpError) => {
        // It was revoked before. A 404 from anything but askback says nothing of the kind.
        if (error.status !== 404 || error.code === "http_error") throw error;
      });
    },
    async withChat(work) {
      const verb = work(hold());
      verbs.add(verb);
      try {
        return await verb;
      } finally {
        verbs.delete(verb);
        sync();
      }
    },
  };
}
