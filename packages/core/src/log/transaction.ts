import { randomId } from "../id";
import { asStored } from "../json";
import type { ItemPatch, Positioned } from "../protocol/events";
import { reduce } from "../protocol/reducer";
import type { ChatKey, ChatState, Item, NoticeItem, QuestionItem } from "../protocol/types";
import type { Head, StoredGrant } from "../stores/types";
import type { Ledger } from "./ledger";
import { isPublic, type LogEvent, type StepChange, type Work } from "./records";

/** One append in the making. `state` and `work` follow each change; `ledger` is as it was before it. */
export class Transaction {
  readonly events: Positioned<LogEvent>[] = [];
  readonly work: Work;
  state: ChatState;
  erase = false;
  /** Stored with this append. */
  readonly grants: StoredGrant[] = [];

  constructor(
    readonly key: ChatKey,
    readonly head: Head,
    state: ChatState,
    readonly ledger: Ledger,
    readonly workBefore: Work,
    readonly now: number,
  ) {
    this.state = state;
    this.work = asStored(workBefore);
  }

  /** Whether the chat has no items, in the archive either. */
  get isEmpty(): boolean {
    return this.state.items.length === 0 && !this.ledger.hasArchive;
  }

  emit(event: LogEvent): void {
    const positioned = { ...event, seq: this.head.seq + this.events.length + 1 };
    this.events.push(positioned);
    if (isPublic(positioned)) this.state = reduce(this.state, [positioned]);
  }

  step(path: string, change: StepChange): void {
    this.emit({ type: "_step", path, change });
  }

  item(id: string): Item | undefined {
    return this.state.items.findLast((item) => item.id === id);
  }

  /** Adds the item at the end, in place of any with its id. */
  show(item: Exclude<Item, QuestionItem>): void {
    if (this.item(item.id)) this.emit({ type: "drop", id: item.id });
    this.emit({ type: "item", item: withoutUndefined(item) });
  }

  patch(id: string, patch: ItemPatch): void {
    this.emit({ type: "patch", id, patch });
  }

  /** Ends an item that streams. The patch has the whole text, so the store can drop the deltas. */
  finishText(id: string, text: string): void {
    this.patch(
      id,
      this.ledger.positions.isWholeInItem(id, text) ? { state: "done" } : { text, state: "done" },
    );
  }

  notice(code: NoticeItem["code"], text: string, id = randomId()): void {
    if (!this.item(id)) this.emit({ type: "item", item: { type: "notice", id, code, text } });
  }

  /** Marks that the run has something to do again, so that some process takes it up. */
  wake(): void {
    if (this.state.activeRun?.working === false) this.emit({ type: "run", change: { working: true } });
  }
}

/** So that an item is the same here as in a process that reads it from the store. */
function withoutUndefined<T extends object>(item: T): T {
  return Object.fromEntries(Object.entries(item).filter(([, value]) => value !== undefined)) as T;
}
