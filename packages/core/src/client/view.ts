import { createStore } from "zustand/vanilla";
import { report } from "../errors";
import { callOnce } from "../functions";
import { randomId } from "../id";
import type { Positioned, PublicEvent } from "../protocol/events";
import { findQuestion, reduce } from "../protocol/reducer";
import type { Chat, ChatEvents, ChatState, Connection, RunResult, SendOptions } from "../protocol/types";

/** Closing a chat rejects what waits on it, which must not crash a program that had stopped listening. */
export function optional<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** One listener's throw must not reach the engine, nor the other listeners. */
function guarded<T>(listener: (value: T) => void, value: T): void {
  try {
    listener(value);
  } catch (error) {
    report(error);
  }
}

interface Shown {
  state: ChatState;
  connection: Connection;
  /** What led to `state` from the one before it. Absent when it was loaded. */
  events?: readonly Positioned<PublicEvent>[];
}

/** The side of a chat that people read, the same for a local and a remote one. `open` marks a use. */
export function createView(initial: ChatState, open: () => void) {
  const store = createStore<Shown>(() => ({
    state: initial,
    connection: { status: "connecting" },
  }));
  const listeners: { [E in keyof ChatEvents]: Set<(value: ChatEvents[E]) => void> } = {
    question: new Set(),
    questionClosed: new Set(),
    runEnded: new Set(),
  };
  let subscribers = 0;
  const getState = () => store.getState().state;

  function emit<E extends keyof ChatEvents>(event: E, value: ChatEvents[E]) {
    for (const listener of [...listeners[event]]) guarded(listener, value);
  }
  function emitIfClosed(state: ChatState, id: string) {
    const question = findQuestion(state, id);
    if (question && question.status !== "pending") emit("questionClosed", question);
  }
  function listen<E extends keyof ChatEvents>(event: E, listener: (value: ChatEvents[E]) => void) {
    const entry = (value: ChatEvents[E]) => listener(value);
    listeners[event].add(entry);
    return () => void listeners[event].delete(entry);
  }

  /** Rejects when the chat is closed, or cannot be loaded, since then nothing would ever change. */
  function until(done: (state: ChatState) => unknown): Promise<ChatState> {
    return new Promise((resolve, reject) => {
      const check = () => {
        const { state, connection } = store.getState();
        const { status, error } = connection;
        const isLoaded = state.status !== "loading";
        if (isLoaded && done(state)) {
          stop();
          resolve(state);
        } else if (status === "closed" || (error && !isLoaded)) {
          stop();
          reject(error ?? Object.assign(new Error("The chat was closed."), { code: "closed" }));
        }
      };
      const stop = store.subscribe(check);
      check();
    });
  }

  const reader: Pick<Chat, "getState" | "getConnection" | "subscribe" | "on"> = {
    getState,
    getConnection: () => store.getState().connection,
    subscribe(listener) {
      const stop = store.subscribe(({ state }) => guarded(listener, state));
      subscribers++;
      open();
      return callOnce(() => {
        subscribers--;
        stop();
      });
    },
    on(event, listener) {
      const stop = listen(event, listener);
      open();
      return stop;
    },
  };

  return {
    store,
    reader,
    until,
    /** Whether anything here could show a question to a person. */
    isWatched: () => subscribers + listeners.question.size > 0,
    setConnection: (connection: Connection) => store.setState({ connection }),

    /** Takes a whole state, and reports what changed while nothing was following the log. */
    load(state: ChatState) {
      const before = getState();
      store.setState({ state, events: undefined });
      for (const { id } of before.pending) emitIfClosed(state, id);
      for (const question of state.pending) {
        if (!before.pending.some(({ id }) => id === question.id)) emit("question", question);
      }
      const { lastRun } = state;
      const isNew = lastRun?.id !== before.lastRun?.id || lastRun?.status !== before.lastRun?.status;
      if (lastRun && isNew && before.status !== "loading") emit("runEnded", lastRun);
    },

    apply(events: readonly Positioned<PublicEvent>[]) {
      if (!events.length) return;
      const state = reduce(getState(), events);
      store.setState({ state, events });
      for (const event of events) {
        if (event.type === "opened") emit("question", event.question);
        else if (event.type === "changed" && "status" in event.change) emitIfClosed(state, event.id);
        else if (event.type === "ended") emit("runEnded", event.result);
      }
    },

    /** `send` must resolve only once the state holds the message. */
    async run(send: Chat["send"], text: string, options?: SendOptions): Promise<RunResult> {
      const id = options?.id ?? randomId();
      const ended = new Map<string | undefined, RunResult>();
      let onRunEnded = () => {};
      const stop = listen("runEnded", (result) => {
        ended.set(result.id, result);
        onRunEnded();
      });
      try {
        await send(text, { ...options, id });
        const message = getState().items.findLast((item) => item.id === id);
        const runId = message?.type === "message" ? message.runId : undefined;
        // With no run left, the message was dropped by a cancel, or is held behind a run that failed.
        const state = await new Promise<ChatState>((resolve, reject) => {
          onRunEnded = () => {
            if (ended.has(runId)) resolve(getState());
          };
          until(({ activeRun }) => !activeRun || ended.has(runId)).then(resolve, reject);
        });
        const usage = { inputTokens: 0, outputTokens: 0 };
        // A message that only answered outside code has no run.
        const last = message && !runId ? undefined : state.lastRun;
        return ended.get(runId) ?? last ?? { id, status: "completed", text: "", usage };
      } finally {
        stop();
      }
    },
  };
}

export type View = ReturnType<typeof createView>;
