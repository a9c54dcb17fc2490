import { report } from "../errors";
import type { Session } from "../host/session";
import { fromStore } from "../log/chat-log";
import { isPublic, type LogEvent } from "../log/records";
import type { Viewer } from "../protocol/access";
import type { Positioned, PublicEvent } from "../protocol/events";
import type { ChatKey } from "../protocol/types";
import type { StoreDriver } from "../stores/types";

const HEARTBEAT_MS = 15_000;
/** A stream then ends and is opened again, so that `authorize` has its say, and a vanished reader is let go. */
const LIFETIME_MS = 15 * 60_000;
const BUFFER_BYTES = 64 * 1024;
const PAGE_EVENTS = 200;

export const STREAM_HEADERS = {
  "content-type": "text/event-stream; charset=utf-8",
  // Compression middleware holds events back to fill a block, unless told no-transform; nginx needs its own word.
  "cache-control": "no-cache, no-store, no-transform",
  "x-accel-buffering": "no",
};

/** One SSE event holds a whole append, so a reader who keeps up never sees half of one. */
function frame(viewer: Viewer, events: Positioned<PublicEvent>[]): string {
  const last = events.at(-1);
  return last ? `id: ${last.seq}\ndata: ${JSON.stringify(viewer.events(events))}\n\n` : "";
}

/** The stored events beyond `after`. A reader who is ahead of the log, which was lost, starts over. */
export async function readFrames(
  store: StoreDriver,
  key: ChatKey,
  viewer: Viewer,
  after: number,
  limit?: number,
) {
  const { head, events } = await fromStore(() => store.read(key, after, limit));
  if (after > head.seq) return { text: frame(viewer, [{ type: "erased", seq: 0 }]), seq: 0 };
  const text = frame(viewer, (events as Positioned<LogEvent>[]).filter(isPublic));
  return { text, seq: events.at(-1)?.seq ?? head.seq };
}

/**
 * Follows a chat from `after`. A reader who falls behind is not buffered for: only its position is kept, and it
 * is served from the store when it reads again.
 */
export function eventStream(
  session: Session,
  viewer: Viewer,
  after: number,
  { signal, onEnd }: { signal: AbortSignal; onEnd(): void },
): ReadableStream<Uint8Array> {
  const { log, runtime } = session;
  const encoder = new TextEncoder();
  const release = session.use();
  let controller: ReadableStreamDefaultController<Uint8Array>;
  let seq = after;
  let behind = after < log.state.seq || after > log.head.seq;
  let ended = false;

  const isFull = () => (controller.desiredSize ?? 0) <= 0;
  const send = (text: string) => text && !ended && controller.enqueue(encoder.encode(text));
  const unlisten = session.listen((events) => {
    // At position 0 the log has gone back, and the reader must ask again from where it is.
    if (!session.isOpen || events[0]?.seq === 0) return close();
    if (behind || (behind = isFull())) return;
    send(
      frame(
        viewer,
        events.filter((event) => event.seq > seq),
      ),
    );
    seq = Math.max(seq, log.head.seq);
  });
  const heartbeat = setInterval(() => isFull() || send(": heartbeat\n\n"), HEARTBEAT_MS);
  const lifetime = setTimeout(close, LIFETIME_MS);

  function end(): boolean {
    if (ended) return false;
    ended = true;
    clearInterval(heartbeat);
    clearTimeout(lifetime);
    signal.removeEventListener("abort", close);
    unlisten();
    release();
    onEnd();
    return true;
  }
  function close() {
    if (end()) controller.close();
  }

  return new ReadableStream<Uint8Array>(
    {
      start(started) {
        controller = started;
        // Some servers hold the headers back until the first byte.
        send(": open\n\n");
        signal.addEventListener("abort", close);
        if (signal.aborted || !session.isOpen) close();
      },
      async pull() {
        try {
          while (behind && !ended && !isFull()) {
            const page = await readFrames(runtime.store, log.key, viewer, seq, PAGE_EVENTS);
            seq = page.seq;
            behind = seq < log.head.seq;
            send(page.text);
          }
        } catch (error) {
          report(error);
          close();
        }
      },
      cancel: () => void end(),
    },
    { highWaterMark: BUFFER_BYTES, size: (chunk) => chunk.byteLength },
  );
}
