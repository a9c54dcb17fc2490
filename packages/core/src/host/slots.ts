import { callOnce } from "../functions";

/** The right to resume one run. Calling it gives the slot back. */
export type Slot = () => void;

type Waiter = (slot: Slot) => void;

/** `limits.resumedRuns`, for one process. */
export class Slots {
  /** Chats that someone has open. They go before the backlog. */
  readonly #watched = new Set<Waiter>();
  readonly #backlog = new Set<Waiter>();
  #freeCount: number;

  constructor(count: number) {
    this.#freeCount = count;
  }

  get hasFree(): boolean {
    return this.#freeCount > 0;
  }

  tryTake(): Slot | undefined {
    if (!this.hasFree) return undefined;
    this.#freeCount--;
    return callOnce(() => {
      this.#freeCount++;
      this.#handOut();
    });
  }

  /** Resolves with a slot that no open chat waits for. */
  take(): Promise<Slot> {
    return new Promise((resolve) => {
      this.#backlog.add(resolve);
      this.#handOut();
    });
  }

  /** Gives `waiter` the next slot, unless `stopWaiting` comes first. To ask twice is to ask once. */
  waitFirst(waiter: Waiter): void {
    this.#watched.add(waiter);
    this.#handOut();
  }

  stopWaiting(waiter: Waiter): void {
    this.#watched.delete(waiter);
  }

  #handOut(): void {
    const waiters = this.#watched.size > 0 ? this.#watched : this.#backlog;
    const [waiter] = waiters;
    const slot = waiter && this.tryTake();
    if (!slot) return;
    waiters.delete(waiter);
    waiter(slot);
  }
}
