import { createStore } from "zustand/vanilla";
import type { InboxEntry, RemoteOptions } from "../protocol/types";
import type { Question } from "../question/types";
import { answerBody, createHttp, type DecisionVerb, type HttpError } from "./http";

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

const isPending = ({ question }: InboxEntry) => question.status === "pending";

const isToDecide = (entry: InboxEntry) => isPending(entry) && entry.question.canAnswer !== false;

/** How many votes, reminders and escalations a question has had. */
function changeCount({ approvals, remindedAt, escalatedAt }: Question): number {
  return (approvals?.by.length ?? 0) + (remindedAt ? 1 : 0) + (escalatedAt ? 1 : 0);
}

/** A question only ever moves on, so a response that was overtaken changes nothing. */
function isNewer(known: Question, seen: Question): boolean {
  if (known.status !== "pending") return false;
  if (seen.status !== "pending") return true;
  if (changeCount(seen) !== changeCount(known)) return changeCount(seen) > changeCount(known);
  return (seen.expiresAt ?? 0) - (known.expiresAt ?? 0) > JITTER_MS;
}

/** The server no longer shows the question. Either it has moved to other people, or its chat was deleted. */
function asGone(question: Question): Question {
  const { askedAt, escalate, escalatedAt } = question;
  // An escalation to one user also waits for votes, but the vote that released it may have come since the last load.
  const dueAt = askedAt + (escalate?.afterMs ?? Infinity);
  if (escalate && !escalatedAt && dueAt <= Date.now() + JITTER_MS) {
    return { ...question, assignee: escalate.to, escalatedAt: dueAt, canAnswer: false };
  }
  // One that has moved on is still open there, for all that this reader can know.
  if (question.canAnswer === false && escalatedAt) return question;
  return { ...question, status: "cancelled", answer: undefined, closedAt: Date.now() };
}

/** Gives `known` itself when nothing changed, so that subscribers have nothing to redraw. */
function merge(known: InboxEntry[], seen: InboxEntry[]): InboxEntry[] {
  const byId = new Map(known.map((entry) => [entry.question.id, entry]));
  for (const entry of seen) {
    const old = byId.get(entry.question.id);
    if (!old || isNewer(old.question, entry.question)) byId.set(entry.question.id, entry);
  }
  const merged = [...byId.values()];
  return merged.every((entry, index) => entry === known[index]) ? known : merged;
}

/**
 * The questions that one user may answer, from any chat. `identity` names who is signed in: when it changes, the
 * next load drops the entries of the person before.
 */
export function connectInbox(options: RemoteOptions, identity: () => string) {
  const store = createStore<InboxState>(() => ({ entries: [], loading: true, error: undefined }));
  const http = createHttp(options);
  let loadedFor = "";
  let currentLoad: AbortController | undefined;

  const localize = ({ chatId, question }: InboxEntry) => ({ chatId, question: http.localize(question) });
  const abort = () => currentLoad?.abort();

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
      if ((error as Partial<HttpError>).status !== 404) throw error;
      return { ...entry, question: asGone(entry.question) };
    }
  }

  async function refresh() {
    abort();
    currentLoad = new AbortController();
    const { signal } = currentLoad;
    const user = identity();
    const knownEntries = () => (user === loadedFor ? store.getState().entries : []);

    let seen: InboxEntry[] = [];
    let error: Error | undefined;
    try {
      seen = await listPending(signal);
      const listed = new Set(seen.map(({ question }) => question.id));
      for (const entry of knownEntries()) {
        if (isPending(entry) && !listed.has(entry.question.id)) seen.push(await receiptOf(entry, signal));
      }
    } catch (thrown) {
      error = thrown instanceof Error ? thrown : new Error(String(thrown));
    }
    if (signal.aborted) return;

    const before = store.getState();
    const entries = merge(knownEntries(), seen);
    loadedFor = user;
    if (before.loading || entries !== before.entries || error !== before.error) {
      store.setState({ entries, loading: false, error });
    }
  }

  async function decide(id: string, verb: DecisionVerb, body?: object) {
    const { result } = await http.decide(id, verb, body);
    const { entries } = store.getState();
    const entry = entries.find(({ question }) => question.id === id);
    if (!entry) return result;
    const isGone = !result.ok && result.reason === "unknown";
    const question = isGone ? asGone(entry.question) : result.question;
    if (question) store.setState({ entries: merge(entries, [{ ...entry, question }]) });
    return result;
  }

  return {
    store,
    abort,
    verbs: {
      answer: (id: string, answer?: unknown) => decide(id, "answer", answerBody(answer)),
      decline: (id: string, feedback?: string) => decide(id, "decline", { feedback }),
      extend: (id: string) => decide(id, "extend"),
      refresh,
      clear() {
        // A load under way may still list what has just closed, and would bring it back.
        abort();
        store.setState(({ entries }) => ({ entries: entries.filter(isToDecide) }));
      },
    },
  };
}
