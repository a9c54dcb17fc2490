"use client";
import { useEffect, useInsertionEffect, useMemo, useSyncExternalStore } from "react";
import { createStore } from "zustand/vanilla";
import { createHttp } from "#core/client/http";
import type { RemoteOptions } from "#core/protocol/types";
import { fixedHeaders, latestCredentials, type Credentials } from "./shared-chats";
import { asError } from "./use-chat-source";

/** An "Always allow" that this user has given. */
export interface Grant {
  id: string;
  /** The agent that may make the call. */
  agent: string;
  tool: string;
  /** What it is narrowed to, such as a domain. */
  scope?: string;
  /** Epoch milliseconds. */
  grantedAt: number;
}

export interface UseGrantsResult {
  /** The calls that this user has always allowed. */
  grants: Grant[];
  /** True until the first load has succeeded or failed. */
  loading: boolean;
  /** Why the last load or revocation failed. */
  error: Error | undefined;
  /** Makes such calls ask again. If that fails it rejects, and sets `error`. */
  revoke(id: string): Promise<void>;
  /** Loads now. A failure goes to `error`. */
  refresh(): Promise<void>;
}

type GrantsState = Pick<UseGrantsResult, "grants" | "loading" | "error">;

function createGrantList(api: string) {
  const store = createStore<GrantsState>(() => ({ grants: [], loading: true, error: undefined }));
  let credentials: Credentials = {};
  const http = createHttp({ api, ...latestCredentials(() => credentials) });
  let currentLoad: AbortController | undefined;
  const abort = () => currentLoad?.abort();

  async function refresh() {
    abort();
    const { signal } = (currentLoad = new AbortController());
    try {
      const { grants } = await http.get<{ grants: Grant[] }>("/grants", signal);
      if (!signal.aborted) store.setState({ grants, loading: false, error: undefined });
    } catch (thrown) {
      if (!signal.aborted) store.setState({ loading: false, error: asError(thrown) });
    }
  }

  async function remove(id: string) {
    const response = await http.request(`/grants/${encodeURIComponent(id)}`, { method: "DELETE" });
    // Only 204 is the server's yes: a sign-in page in its place would answer 200.
    if (response.status === 204) return;
    try {
      await http.read(response);
    } catch (thrown) {
      // Revoked in another tab, it is as gone as it should be.
      if ((thrown as { code?: string }).code !== "not_found") throw thrown;
    }
  }

  function revoke(id: string) {
    const revoked = remove(id).then(() => {
      store.setState(({ grants }) => ({ grants: grants.filter((grant) => grant.id !== id) }));
      // This also drops a load under way, which may still list it.
      return refresh();
    });
    // `error` reports it, so `onClick={() => revoke(id)}` leaves no unhandled rejection.
    revoked.catch((thrown) => store.setState({ error: asError(thrown) }));
    return revoked;
  }

  return {
    store,
    abort,
    verbs: { refresh, revoke },
    setCredentials: (next: Credentials) => void (credentials = next),
  };
}

/** What this user has always allowed. It loads at first, and whenever they come back to the tab. */
export function useGrants(options: RemoteOptions): UseGrantsResult {
  const { api, headers, fetch } = options;
  const identity = fixedHeaders(options);
  // Other headers may be another person's, who must not see these grants.
  const { list } = useMemo(() => ({ identity, list: createGrantList(api) }), [api, identity]);
  useInsertionEffect(() => list.setCredentials({ headers, fetch }));

  useEffect(() => {
    const refreshIfVisible = () => document.hidden || list.verbs.refresh();
    void list.verbs.refresh();
    document.addEventListener("visibilitychange", refreshIfVisible);
    return () => {
      list.abort();
      document.removeEventListener("visibilitychange", refreshIfVisible);
    };
  }, [list]);

  const { subscribe, getState, getInitialState } = list.store;
  const state = useSyncExternalStore(subscribe, getState, getInitialState);
  return useMemo(() => ({ ...state, ...list.verbs }), [state, list]);
}
