import type { Positioned, PublicEvent } from "../protocol/events";
import { createFrameReader } from "./frames";
import { httpError, type Http, type HttpError } from "./http";
import type { View } from "./view";

/** The server sends a heartbeat every 15 s, so this much silence means that the connection is dead. */
const SILENCE_MS = 40_000;
const SILENCE_CHECK_MS = 5000;
/** A hidden tab holds no stream, but still learns of a question, so that it can say so in its title. */
const HIDDEN_POLL_MS = 5000;
/** A stream that lived this long was a success, and the wait before the next starts small again. */
const STEADY_MS = 5000;

type StreamEvent = Positioned<PublicEvent>;

const isHidden = () => typeof document !== "undefined" && document.hidden;

/** Doubles up to 10 s, with jitter, so that tabs do not all return to a restarted server at once. */
const backoffMs = (failures: number) => Math.min(250 * 2 ** failures, 10_000) * (0.5 + Math.random() / 2);

/** Whether the same request would be refused again. An error with no status is the network's. */
function isFinal({ status = 500 }: Partial<HttpError>): boolean {
  return status < 500 && status !== 408 && status !== 429;
}

/** Keeps a view up to date with a server's chat, until `stop`. */
export function follow(http: Http, path: string, view: View, load: (signal: AbortSignal) => Promise<void>) {
  const { getState, getConnection } = view.reader;
  let stopped = false;
  /** Ends the current request or wait. */
  let interrupt = () => {};

  function localizeEvent(event: StreamEvent): StreamEvent {
    if (event.type === "opened") return { ...event, question: http.localize(event.question) };
    if (event.type === "changed") return { ...event, change: http.localize(event.change) };
    return event.type === "item" ? ({ ...event, item: http.localizeItem(event.item) } as StreamEvent) : event;
  }

  function apply(events: StreamEvent[]) {
    const { seq } = getState();
    // Position 0 is the server's word that it has a shorter log than this view.
    const fresh = events[0]?.seq === 0 ? events : events.filter((event) => event.seq > seq);
    view.apply(fresh.map(localizeEvent));
  }

  /** Resolves when the stream ends. */
  async function readStream(signal: AbortSignal, onData: () => void) {
    if (getState().status === "loading") await load(signal);
    const query = `?after=${getState().seq}${isHidden() ? "&once" : ""}`;
    const response = await http.request(`${path}/events${query}`, { signal });
    if (!response.ok) await http.read(response);
    // A proxy's sign-in page has status 200 too.
    const isOtherContent = response.headers.get("content-type")?.includes("text/event-stream") === false;
    if (isOtherContent || !response.body) throw httpError(response);
    if (!signal.aborted && getConnection().status !== "open") view.setConnection({ status: "open" });

    const reader = response.body.getReader();
    // A custom fetch may not pass the signal on.
    const cancel = () => void reader.cancel().catch(() => {});
    if (signal.aborted) return cancel();
    signal.addEventListener("abort", cancel);
    const readFrames = createFrameReader<StreamEvent[]>();
    for (;;) {
      const chunk = await reader.read();
      if (chunk.done) return;
      onData();
      // All the frames of a chunk at once, so that the page draws once.
      apply(readFrames(chunk.value).flat());
    }
  }

  /** Reads one stream to its end, and says how that went. */
  async function connectOnce() {
    const controller = new AbortController();
    const startedAt = Date.now();
    let heardAt = startedAt;
    let wasInterrupted = false;
    let error: Error | undefined;
    interrupt = () => {
      wasInterrupted = true;
      controller.abort();
    };
    const watchdog = setInterval(() => {
      if (Date.now() - heardAt > SILENCE_MS) controller.abort();
    }, SILENCE_CHECK_MS);
    try {
      await readStream(controller.signal, () => (heardAt = Date.now()));
    } catch (caught) {
      error = caught as Error;
    }
    clearInterval(watchdog);
    controller.abort();
    return { error, wasInterrupted, wasSteady: heardAt - startedAt > STEADY_MS };
  }

  function wait(ms: number) {
    return new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, ms);
      interrupt = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  async function keepConnected() {
    let failures = 0;
    while (!stopped) {
      const { error, wasInterrupted, wasSteady } = await connectOnce();
      if (wasInterrupted || wasSteady) failures = 0;
      if (wasInterrupted || stopped) continue;
      if (error && isFinal(error)) {
        stop();
        return view.setConnection({ status: "closed", error });
      }
      // Servers and proxies end long streams as a matter of course, which is no news if the next one opens.
      if (error || (failures > 0 && !isHidden())) view.setConnection({ status: "reconnecting", error });
      await wait(isHidden() ? HIDDEN_POLL_MS : backoffMs(failures));
      failures++;
    }
  }

  const restart = () => interrupt();

  function setPageListeners(method: "addEventListener" | "removeEventListener") {
    if (typeof document === "undefined") return;
    // Browsers allow six connections to a host over HTTP/1.1, and streams in hidden tabs would use them up.
    document[method]("visibilitychange", restart);
    window[method]("online", restart);
  }

  function stop() {
    stopped = true;
    setPageListeners("removeEventListener");
    interrupt();
  }

  setPageListeners("addEventListener");
  view.setConnection({ status: "connecting" });
  void keepConnected();
  return { stop, restart, isStopped: () => stopped };
}
