import type { Positioned } from "../protocol/events";
import { originalIn } from "./copies";
import type { LogEvent } from "./records";

/** Progress is replaced by the next, so only the latest needs to stay stored. */
const isProgress = (event: LogEvent) =>
  event.type === "patch" && "progress" in event.patch && Object.keys(event.patch).length === 1;

/** Whether the store keeps this event only until a later one says it all. */
export const isPassing = (event: LogEvent) => event.type === "text" || isProgress(event);

/** Where in the log things are, for reading them on their own and for removing what is needless. */
export class Positions {
  /** Where each item was added. */
  readonly items = new Map<string, number>();
  /** Where each of the user's messages was last added, also one that was dropped since. */
  readonly messages = new Map<string, number>();
  /** All the events of each question. */
  readonly questions = new Map<string, number[]>();
  /** By the id of the run. */
  readonly requests = new Map<string, number>();
  readonly secrets: number[] = [];
  lastEnding: number | undefined;
  /** The latest event that gave a message its text, which a step or a run's result may repeat. */
  lastText: Positioned<LogEvent> | undefined;
  /** By item. */
  readonly #deltas = new Map<string, number[]>();
  readonly #progress = new Map<string, number>();

  /** The stored events that this one makes needless: a reader who skips them ends up with the same state. */
  replacedBy(event: LogEvent): number[] {
    if (event.type !== "patch" && event.type !== "drop") return [];
    const deltas = this.#deltas.get(event.id) ?? [];
    const progress = this.#progress.get(event.id);
    const lastProgress = progress === undefined ? [] : [progress];
    if (event.type === "drop") return [...deltas, ...lastProgress];
    if ("text" in event.patch) return deltas;
    return isProgress(event) ? lastProgress : [];
  }

  /** Whether the event that added this item has all of this text, as when a reply comes in one piece. */
  isWholeInItem(id: string, text: string): boolean {
    const { lastText } = this;
    return lastText?.type === "item" && lastText.item.id === id && originalIn(lastText) === text;
  }

  apply(event: Positioned<LogEvent>): void {
    const { seq } = event;
    switch (event.type) {
      case "item":
        this.items.set(event.item.id, seq);
        if (event.item.type !== "message") break;
        if (event.item.role === "user") this.messages.set(event.item.id, seq);
        else this.lastText = event;
        break;
      case "text":
        addTo(this.#deltas, event.id, seq);
        break;
      case "patch":
        if (isProgress(event)) this.#progress.set(event.id, seq);
        if (!("text" in event.patch)) break;
        this.#deltas.delete(event.id);
        this.lastText = event;
        break;
      case "drop":
        this.items.delete(event.id);
        this.#deltas.delete(event.id);
        this.#progress.delete(event.id);
        break;
      case "opened":
        this.items.set(event.question.id, seq);
        this.questions.set(event.question.id, [seq]);
        break;
      case "_origin":
      case "changed":
        this.questions.get(event.id)?.push(seq);
        break;
      case "_request":
        this.requests.set(event.request.runId, seq);
        break;
      case "_secret":
        this.secrets.push(seq);
        break;
      case "ended":
        this.lastEnding = seq;
        // Nothing streams outside a run. Format 1 kept its deltas, and they stay.
        this.#deltas.clear();
        this.#progress.clear();
        break;
    }
  }

  /** Forgets what began at a position that has gone to the archive. */
  forget(isArchived: (seq: number) => boolean): void {
    for (const positions of [this.items, this.messages, this.requests]) {
      for (const [id, seq] of positions) if (isArchived(seq)) positions.delete(id);
    }
    for (const [id, [opened = 0]] of this.questions) if (isArchived(opened)) this.questions.delete(id);
  }
}

function addTo(lists: Map<string, number[]>, id: string, seq: number): void {
  const list = lists.get(id);
  if (list) list.push(seq);
  else lists.set(id, [seq]);
}
