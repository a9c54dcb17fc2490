import { createStore } from "zustand/vanilla";
import { createHttp } from "#core/client/http";
import type { ChatSummary } from "#core/protocol/types";
import { latestCredentials, type Credentials } from "./shared-chats";
import { asError } from "./use-chat-source";

export interface ChatListState {
  /** The user's chats, the last used first. */
  chats: ChatSummary[];
  /** Whether `loadMore` would add any. */
  hasMore: boolean;
  /** True until the first load has succeeded or failed. */
  loading: boolean;
  /** Why the last load, renaming or removal failed. */
  error: Error | undefined;
}

/** The most chats that the server gives at once. */
const MAX_PAGE = 200;

/** The list behind `useChats`. Making one has no effect. */
export function createChatList(api: string, pageSize: number) {
  const store = createStore<ChatListState>(() => ({
    chats: [],
    hasMore: false,
    loading: true,
    error: undefined,
  }));
  let credentials: Credentials = {};
  const http = createHttp({ api, ...latestCredentials(() => credentials) });
  let wanted = pageSize;
  let currentLoad: AbortController | undefined;

  /** From the top each time, since any chat may have moved there. */
  async function fetchChats(signal: AbortSignal) {
    const byId = new Map<string, ChatSummary>();
    let cursor: string | undefined;
    do {
      const limit = Math.min(wanted - byId.size, MAX_PAGE);
      const query = new URLSearchParams({ limit: `${limit}`, ...(cursor && { cursor }) });
      const page = await http.get<{ chats: ChatSummary[]; next?: string }>(`/chats?${query}`, signal);
      for (const chat of page.chats) byId.set(chat.id, chat);
      cursor = page.next;
    } while (cursor && byId.size < wanted);
    return { chats: [...byId.values()], hasMore: !!cursor };
  }

  const abort = () => currentLoad?.abort();

  async function refresh() {
    // An older load could bring back a chat that was removed since.
    abort();
    const { signal } = (currentLoad = new AbortController());
    try {
      const loaded = await fetchChats(signal);
      if (!signal.aborted) store.setState({ ...loaded, loading: false, error: undefined });
    } catch (thrown) {
      if (!signal.aborted) store.setState({ loading: false, error: asError(thrown) });
    }
  }

  function change(request: Promise<Response>): Promise<void> {
    const done = request.then(async (response) => {
      if (response.status !== 204) await http.read(response);
      await refresh();
    });
    // `error` reports it, so a caller that does not wait leaves no unhandled rejection.
    done.catch((thrown) => store.setState({ error: asError(thrown) }));
    return done;
  }

  const pathOf = (id: string) => `/chat/${encodeURIComponent(id)}`;

  return {
    store,
    abort,
    setCredentials(next: Credentials) {
      credentials = next;
    },
    verbs: {
      refresh,
      loadMore() {
        wanted = store.getState().chats.length + pageSize;
        return refresh();
      },
      rename: (id: string, title: string) => change(http.post(`${pathOf(id)}/title`, { title })),
      remove: (id: string) => change(http.request(pathOf(id), { method: "DELETE" })),
    },
  };
}
