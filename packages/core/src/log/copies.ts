import { isRecord, sizeOf } from "../json";
import type { Positioned } from "../protocol/events";
import type { LogEvent } from "./records";

// One text is often in several events: a reply is in its item, in its step and in the run's result. Only the item's
// is stored. The others store its position, and get the text back when they are read.

type Event = Positioned<LogEvent>;

/** An event as it is stored, with a zero for its value at the path `at`. This shape is stored. */
export type Copy = Event & { copy: { of: number; at: string } };

/** Something shorter is cheaper to store again. */
const LEAST_SIZE = 100;

/** Where an event may repeat what an item shows. */
const PLACES: Partial<Record<LogEvent["type"], string[]>> = {
  _request: ["request.input"],
  _step: ["change.outcome.value", "change.outcome.value.text"],
  changed: ["change.feedback"],
  ended: ["result.text"],
};

export const isCopy = (event: Event): event is Copy => "copy" in event;

/** What this event shows, that another may repeat. */
export function originalIn(event: LogEvent): unknown {
  if (event.type !== "item" && event.type !== "patch") return undefined;
  const shown: object = event.type === "item" ? event.item : event.patch;
  if ("text" in shown) return shown.text;
  return "output" in shown ? shown.output : undefined;
}

/** The events as they are stored. `earlier` is an event of an earlier append that they may repeat. */
export function withoutCopies(events: Event[], earlier: Event | undefined): Event[] {
  const positions = new Map<unknown, number>();
  for (const event of earlier ? [earlier, ...events] : events) {
    const original = originalIn(event);
    if (sizeOf(original) >= LEAST_SIZE) positions.set(original, event.seq);
  }
  if (!positions.size) return events;

  return events.map((event) => {
    for (const at of PLACES[event.type] ?? []) {
      const path = at.split(".");
      const of = positions.get(valueAt(event, path));
      if (of !== undefined) return { ...(without(event, path) as Event), copy: { of, at } };
    }
    return event;
  });
}

/** Changes an event that has just been read. */
export function fillCopy(event: Event & Partial<Copy>, original: unknown): void {
  const path = event.copy?.at.split(".") ?? [];
  const name = path.pop();
  const parent = valueAt(event, path);
  if (name && isRecord(parent)) parent[name] = original;
  delete event.copy;
}

function valueAt(value: unknown, path: string[]): unknown {
  return path.reduce((parent, name) => (isRecord(parent) ? parent[name] : undefined), value);
}

/** A zero keeps the member's place, since an app's code may depend on the order of a step's value. */
function without(value: unknown, [name, ...rest]: string[]): unknown {
  if (name === undefined || !isRecord(value)) return 0;
  return { ...value, [name]: without(value[name], rest) };
}
