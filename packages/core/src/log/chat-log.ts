import { AskbackError, messageOf } from "../errors";
import { isRecord } from "../json";
import type { Positioned, PublicEvent } from "../protocol/events";
import { emptyState, reduce } from "../protocol/reducer";
import type { ChatKey, ChatState } from "../protocol/types";
import { EMPTY_HEAD, type Head, type StoreDriver } from "../stores/types";
import { Ledger } from "./ledger";
import { isPublic, parseWork, type LogEvent } from "./records";
import { Transaction } from "./transaction";
import { toWrite } from "./write";

export type ChangeListener = (events: Positioned<PublicEvent>[]) => void;

/** A fault of the store that may pass, so that trying again makes sense. */
export const isPassingStoreError = (error: unknown) =>
  error instanceof AskbackError && error.code === "store_failed" && error.retryable;

export async function fromStore<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    // A RangeError means that the data is too large or too deep to be written as JSON.
    const isPermanent = cause instanceof RangeError || (isRecord(cause) && cause.permanent === true);
    const message = `The store failed: ${messageOf(cause)}`;
    throw new AskbackError("store_failed", message, { cause, retryable: !isPermanent });
  }
}

/** This process's copy of one chat's log. Its caller makes one call at a time. */
export class ChatLog {
  head: Head = EMPTY_HEAD;
  work = parseWork("");
  state: ChatState;
  readonly ledger = new Ledger();
  /** Never read, or a write failed in a way that leaves open whether it was stored. */
  stale = true;

  constructor(
    private readonly store: StoreDriver,
    readonly key: ChatKey,
    firstAgent: string,
    private readonly onChange: ChangeListener,
  ) {
    this.state = emptyState(key.chatId, firstAgent);
  }

  begin(now: number): Transaction {
    return new Transaction(this.key, this.head, this.state, this.ledger, now);
  }

  async read(): Promise<void> {
    const { head, events } = await fromStore(() => this.store.read(this.key, this.head.seq));
    if (head.rev < this.head.rev) {
      // The store was cleared or restored under us, so this copy is of a log that no longer exists.
      const erased = [{ type: "erased", seq: 0 } as const];
      this.work = parseWork("");
      this.#advance(EMPTY_HEAD, erased, reduce(this.state, erased));
      return this.read();
    }
    this.stale = false;
    if (head.rev === this.head.rev) return;
    const logged = events as Positioned<LogEvent>[];
    this.work = parseWork(head.work);
    this.#advance(head, logged, reduce(this.state, logged.filter(isPublic)));
  }

  /** `false` when another writer came first; the copy is then up to date, to decide again. */
  async append(tx: Transaction): Promise<boolean> {
    const write = toWrite(tx);
    this.stale = true;
    if (!(await fromStore(() => this.store.write(this.key, write)))) {
      await this.read();
      return false;
    }
    this.stale = false;
    this.work = tx.work;
    this.#advance(write.head, tx.events, tx.state);
    return true;
  }

  #advance(head: Head, events: Positioned<LogEvent>[], state: ChatState): void {
    this.head = head;
    this.state = state;
    for (const event of events) this.ledger.apply(event);
    this.onChange(events.filter(isPublic));
  }
}
