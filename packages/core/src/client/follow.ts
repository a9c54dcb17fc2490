import { createParser } from "eventsource-parser";
import type { Positioned, PublicEvent } from "../protocol/events";
import type { ChatState, Item } from "../protocol/types";
import type { Http, HttpError } from "./http";
import type { View } from "./view";

/** The server sends a heartbeat every 15 s, so this much silence means that the connection is dead. */
const SILENCE_MS = 40_000;
/** A hidden tab holds no stream, but still learns of a question, so that it can say so in its title. */
const HIDDEN_POLL_MS = 5000;
/** A stream that lived this long was a success, and the wait before the next starts small again. */
const STEADY_MS = 5000;

const isHidden = () => typeof document !== "undefined" && document.hidden;

/** Keeps a view up to date with a server's chat, until `stop`. */
export function follow(http: Http, path: string, view: View) {
  const { getState, getConnection } = view.reader;
  let stopped = false;
  /** Ends the current request or wait. */
  let interrupt = () => {};

  const localItem = (item: Item): Item => {
    if (item.type === "question") return { ...item, question: http.localize(item.question) };
    return item.type === "message" ? http.localize(item) : item;
  };

  async function load(signal?: AbortSignal) {
    const before = getState();
    const state = await http.get<ChatState>(path, signal);
    // The stream may have overtaken this reply. If it has not, a lower position means that the log was lost.
    if (getState().status !== "loading" && state.seq <= getState().seq && state.seq >= before.seq) return;
    view.load({ ...state, items: state.items.map(localItem), pending: state.pending.map(http.localize) });
  }

  function apply(events: Positioned<PublicEvent>[]) {
    const { seq } = getState();
    // Position 0 is the server's word that it has a shorter log than this view.
    const fresh = events[0]?.seq === 0 ? events : events.filter((event) => event.seq > seq);
    view.apply(
      fresh.map((event) => {
        if (event.type === "opened") return { ...event, question: http.localize(event.question) };
        if (event.type === "changed") return { ...event, change: http.localize(event.change) };
        return event.type === "item" ? ({ ...event, item: localItem(event.item) } as typeof event) : event;
      }),
    );
  }

  /** Resolves when the stream ends. */
  async function stream(controller: AbortController, heard: () => void) {
    const { signal } = controller;
    if (getState().status === "loading") await load(signal);
    const query = `?after=${getState().seq}${isHidden() ? "&once" : ""}`;
    const response = await http.request(`${path}/events${query}`, { signal });
    if (!response.ok || !response.body) return void (await http.read(response));
    if (!signal.aborted && getConnection().status !== "open") view.setConnection({ status: "open" });

    const reader = response.body.getReader();
    // A custom fetch may not pass the signal on.
    const cancel = () => void reader.cancel().catch(() => {});
    if (signal.aborted) return cancel();
    signal.addEventListener("abort", cancel);
    const decoder = new TextDecoder();
    let events: Positioned<PublicEvent>[] = [];
    const parser = createParser({
      onEvent: ({ data }) => (events = events.concat(JSON.parse(data) as typeof events)),
    });
    for (let chunk; !(chunk = await reader.read()).done; events = []) {
      heard();
      parser.feed(decoder.decode(chunk.value, { stream: true }));
      apply(events);
    }
  }

  async function run() {
    for (let failures = 0; !stopped;) {
      const controller = new AbortController();
      let interrupted = false;
      const startedAt = Date.now();
      let heardAt = startedAt;
      const watchdog = setInterval(() => Date.now() - heardAt > SILENCE_MS && controller.abort(), 5000);
      interrupt = () => {
        interrupted = true;
        controller.abort();
      };
      let error: Error | undefined;
      try {
        await stream(controller, () => (heardAt = Date.now()));
      } catch (caught) {
        error = caught as Error;
      }
      clearInterval(watchdog);
      controller.abort();
      if (interrupted) {
        failures = 0;
        continue;
      }

      const { status = 500 } = (error ?? {}) as Partial<HttpError>;
      if (status < 500 && status !== 408 && status !== 429) {
        stop();
        return view.setConnection({ status: "closed", error });
      }
      if (heardAt - startedAt > STEADY_MS) failures = 0;
      // Servers and proxies end long streams as a matter of course, which is no news if the next one opens.
      if (error || (failures && !isHidden())) view.setConnection({ status: "reconnecting", error });
      const backoff = Math.min(250 * 2 ** failures++, 10_000) * (0.5 + Math.random() / 2);
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, isHidden() ? HIDDEN_POLL_MS : backoff);
        interrupt = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  const restart = () => interrupt();
  const listen = (method: "addEventListener" | "removeEventListener") => {
    if (typeof document === "undefined") return;
    // Browsers allow six connections to a host over HTTP/1.1, and streams in hidden tabs would use them up.
    document[method]("visibilitychange", restart);
    window[method]("online", restart);
  };
  function stop() {
    stopped = true;
    listen("removeEventListener");
    interrupt();
  }

  listen("addEventListener");
  view.setConnection({ status: "connecting" });
  void run();
  return { stop, load, restart, isStopped: () => stopped };
}
