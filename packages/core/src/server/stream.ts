import type { Session } from "../host/session";
import { readPage } from "../log/pages";
import { isPublic } from "../log/records";
import type { Viewer } from "../protocol/access";
import type { Positioned, PublicEvent } from "../protocol/events";
import type { ChatKey } from "../protocol/types";
import type { StoreDriver } from "../stores/types";
import { alarm, nextTurn } from "../timers";

const HEARTBEAT_MS = 15_000;
const STREAM_PAGE = { events: 200, bytes: 64 * 1024 };
/** Nothing more is queued for a reader once this much waits. */
const BUFFER = { highWaterMark: 64 * 1024, size: (chunk: Uint8Array) => chunk.byteLength };

export const STREAM_HEADERS = {
  "content-type": "text/event-stream; charset=utf-8",
  // Compression middleware holds events back to fill a block, unless told no-transform; nginx needs its own word.
  "cache-control": "no-cache, no-store, no-transform",
  "x-accel-buffering": "no",
};

const encoder = new TextEncoder();

/** One SSE event holds a whole append, so a reader who keeps up never sees half of one. */
function frame(viewer: Viewer, events: Positioned<PublicEvent>[]): string {
  const last = events.at(-1);
  return last ? `id: ${last.seq}\ndata: ${JSON.stringify(viewer.events(events))}\n\n` : "";
}

/** One frame of the stored events beyond `after`. A reader who is ahead of the log, which was lost, starts over. */
async function readFrame(store: StoreDriver, key: ChatKey, viewer: Viewer, after: number) {
  const { head, events, until, isLast } = await readPage({ store, key }, after, STREAM_PAGE);
  if (after > head.seq) return { text: frame(viewer, [{ type: "erased", seq: 0 }]), seq: 0, isLast: true };
  // A reader who takes frames as fast as they come would otherwise hold the event loop.
  if (!isLast) await nextTurn();
  return { text: frame(viewer, events.filter(isPublic)), seq: until, isLast };
}

/** What is stored beyond `after`, a page at a time as it is read. It ends there, and does not follow the chat. */
export async function storedEvents(store: StoreDriver, key: ChatKey, viewer: Viewer, after: number) {
  // Before the response starts, so that a failure can still be a status.
  let page = await readFrame(store, key, viewer, after);
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        // A page of private records has no text, and `pull` is called again only after it has queued something.
        while (!page.text && !page.isLast) page = await readFrame(store, key, viewer, page.seq);
        if (page.text) controller.enqueue(encoder.encode(page.text));
        page.text = "";
        if (page.isLast) controller.close();
      },
    },
    BUFFER,
  );
}

interface StreamOptions {
  after: number;
  /** Its signal ends the stream. Node's signal works only while the request itself is kept. */
  request: Request;
  lifetimeMs: number;
  /** Called once, however the stream ends. */
  onEnd(): void;
}

/**
 * Follows a chat from `after`. A reader who falls behind is not buffered for: only its position is kept, and it
 * is served from the store when it reads again. The caller keeps the session in use until `onEnd`.
 */
export function liveEvents(
  session: Session,
  viewer: Viewer,
  { after, request, lifetimeMs, onEnd }: StreamOptions,
): ReadableStream<Uint8Array> {
  const { log, runtime } = session;
  let controller: ReadableStreamDefaultController<Uint8Array>;
  /** The position up to which events have been queued. */
  let seq = after;
  let readsFromStore = after < log.state.seq || after > log.head.seq;
  let hasEnded = false;

  const isFull = () => (controller.desiredSize ?? 0) <= 0;

  function send(text: string) {
    if (text && !hasEnded) controller.enqueue(encoder.encode(text));
  }

  function onChange(events: Positioned<PublicEvent>[]) {
    // At position 0 the log has gone back, and the reader must ask again from where it is.
    if (!session.isOpen || events[0]?.seq === 0) return close();
    if (isFull()) readsFromStore = true;
    if (readsFromStore) return;
    const unsent = events.filter((event) => event.seq > seq);
    send(frame(viewer, unsent));
    seq = Math.max(seq, log.head.seq);
  }

  async function catchUp() {
    try {
      while (readsFromStore && !hasEnded && !isFull()) {
        const page = await readFrame(runtime.store, log.key, viewer, seq);
        seq = page.seq;
        readsFromStore = seq < log.head.seq;
        send(page.text);
      }
    } catch (error) {
      session.report(error, "store");
      close();
    }
  }

  const stopListening = session.subscribe(onChange);
  const heartbeat = setInterval(() => {
    if (!isFull()) send(": heartbeat\n\n");
  }, HEARTBEAT_MS);
  const endsAt = runtime.now() + lifetimeMs;
  const stopAlarm = alarm(() => endsAt - runtime.now(), close);

  function end() {
    if (hasEnded) return;
    hasEnded = true;
    clearInterval(heartbeat);
    stopAlarm();
    request.signal.removeEventListener("abort", close);
    stopListening();
    onEnd();
  }

  function close() {
    if (hasEnded) return;
    end();
    controller.close();
  }

  return new ReadableStream<Uint8Array>(
    {
      start(started) {
        controller = started;
        // Some servers hold the headers back until the first byte.
        send(": open\n\n");
        request.signal.addEventListener("abort", close);
        if (request.signal.aborted || !session.isOpen) close();
      },
      pull: catchUp,
      cancel: end,
    },
    BUFFER,
  );
}
