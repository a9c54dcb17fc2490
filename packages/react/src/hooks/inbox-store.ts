import { createHttp } from "#core/client/http";
import type { InboxEntry } from "#core/protocol/types";
import type { Question } from "#core/question/types";
import { createStore } from "zustand/vanilla";
import { fixedHeaders, latestCredentials, type Credentials } from "./shared-chats";
import { asError } from "./use-chat-source";

export interface InboxState {
  /** Oldest first. A question that closed while it was listed stays, as a receipt, until `clear`. */
  entries: InboxEntry[];
  /** True until the first load has succeeded or failed. */
  loading: boolean;
  /** Why the last load failed. The entries are then those of the load before. */
  error: Error | undefined;
}

/** The clock correction differs a little between responses, which is no change of deadline. */
const JITTER_MS = 1000;

/** Closing is final and deadlines only move later, so a response that was overtaken changes nothing. */
const isNews = (known: Question, seen: Question) =>
  known.status === "pending" &&
  (seen.status !== "pending" || (seen.expiresAt ?? 0) - (known.expiresAt ?? 0) > JITTER_MS);

/** The server no longer knows the question: its chat was deleted, which cancels it. */
const cancelled = (question: Question): Question => ({
  ...question,
  status: "cancelled",
  answer: undefined,
  closedAt: Date.now(),
});

function merge(known: InboxEntry[], seen: InboxEntry[]): InboxEntry[] {
  const byId = new Map(known.map((entry) => [entry.question.id, entry]));
  for (const entry of seen) {
    const old = byId.get(entry.question.id);
    if (!old || isNews(old.question, entry.question)) byId.set(entry.question.id, entry);
  }
  const merged = [...byId.values()];
  return merged.every((entry, index) => entry === known[index]) ? known : merged;
}

export function createInbox(api: string) {
  const store = createStore<InboxState>(() => ({ entries: [], loading: true, error: undefined }));
  let credentials: Credentials = {};
  /** The headers that the entries were loaded with. Other headers may be another person's. */
  let owner = "";
  let loading: AbortController | undefined;
  const http = createHttp({ api, ...latestCredentials(() => credentials) });
  const localize = ({ chatId, question }: InboxEntry) => ({ chatId, question: http.localize(question) });

  async function listPending(signal: AbortSignal) {
    const entries: InboxEntry[] = [];
    let next: string | undefined;
    do {
      const path = next ? `/inbox?cursor=${encodeURIComponent(next)}` : "/inbox";
      const page = await http.get<{ questions: InboxEntry[]; next?: string }>(path, signal);
      entries.push(...page.questions.map(localize));
      next = page.next;
    } while (next);
    return entries;
  }

  async function receiptOf(entry: InboxEntry, signal: AbortSignal): Promise<InboxEntry> {
    try {
      return localize(await http.get(`/questions/${encodeURIComponent(entry.question.id)}`, signal));
    } catch (error) {
      if ((error as { status?: number }).status !== 404) throw error;
      return { ...entry, question: cancelled(entry.question) };
    }
  }

  async function refresh() {
    loading?.abort();
    const { signal } = (loading = new AbortController());
    const asking = fixedHeaders(credentials);
    const own = () => (asking === owner ? store.getState().entries : []);
    let seen: InboxEntry[] = [];
    let error: Error | undefined;
    try {
      seen = await listPending(signal);
      const listed = new Set(seen.map(({ question }) => question.id));
      for (const entry of own()) {
        if (entry.question.status === "pending" && !listed.has(entry.question.id))
          seen.push(await receiptOf(entry, signal));
      }
    } catch (thrown) {
      error = asError(thrown);
    }
    if (signal.aborted) return;
    const state = store.getState();
    const entries = merge(own(), seen);
    owner = asking;
    if (state.loading || entries !== state.entries || error !== state.error)
      store.setState({ entries, loading: false, error });
  }

  async function decide(id: string, verb: "answer" | "decline" | "extend", body?: object) {
    const result = await http.decide(id, verb, body);
    const { entries } = store.getState();
    const entry = entries.find(({ question }) => question.id === id);
    const gone = !result.ok && result.reason === "unknown";
    const question = entry && (gone ? cancelled(entry.question) : result.question);
    if (question) store.setState({ entries: merge(entries, [{ ...entry, question }]) });
    return result;
  }

  return {
    store,
    setCredentials(next: Credentials) {
      credentials = next;
    },
    abort: () => loading?.abort(),
    verbs: {
      answer: (id: string, answer?: unknown) => decide(id, "answer", { answer }),
      decline: (id: string, feedback?: string) => decide(id, "decline", { feedback }),
      extend: (id: string) => decide(id, "extend"),
      refresh,
      clear() {
        // A load under way may still list what has just closed, and would bring it back.
        loading?.abort();
        store.setState(({ entries }) => ({
          entries: entries.filter(({ question }) => question.status === "pending"),
        }));
      },
    },
  };
}
