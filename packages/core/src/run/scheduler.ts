import { callOnce } from "../functions";
import { afterMicrotasks } from "../timers";
import { ReplayOrder } from "./replay-order";

/**
 * Finds the moments at which an agent's function has run as far as it can. At each, it hands the function its next
 * recorded result, or else, if nothing is under way, calls `onIdle`.
 */
export class Scheduler {
  /** Incremented on any progress. A decision to suspend is dropped if this has changed since. */
  progressCount = 0;
  readonly #replayOrder = new ReplayOrder();
  readonly #check = afterMicrotasks(() => this.#onCheck());
  #busyCount = 0;
  #writeCount = 0;
  #isCheckDue = false;
  #isStopped = false;

  constructor(private readonly onIdle: () => void) {}

  /** The function is not idle until the returned function is called. */
  markBusy(): () => void {
    this.#busyCount++;
    this.progressCount++;
    return callOnce(() => {
      this.#busyCount--;
      this.checkSoon();
    });
  }

  /** As `markBusy`, and no recorded result is handed out meanwhile: this write may hold an earlier one. */
  markWriting(): () => void {
    const markDone = this.markBusy();
    this.#writeCount++;
    return callOnce(() => {
      this.#writeCount--;
      markDone();
    });
  }

  /** Resolves in the order of `seq`, each only after all that the one before set off has run. */
  inLogOrder(seq: number): Promise<void> {
    const released = this.#replayOrder.wait(seq);
    this.checkSoon();
    return released;
  }

  checkSoon(): void {
    const isPointless = this.#busyCount > 0 && this.#replayOrder.isEmpty;
    if (this.#isCheckDue || this.#isStopped || isPointless) return;
    this.#isCheckDue = true;
    this.#check.schedule();
  }

  stop(): void {
    this.#isStopped = true;
  }

  /** Until this is called, the scheduler keeps a script from exiting. */
  close(): void {
    this.stop();
    this.#check.close();
  }

  #onCheck(): void {
    this.#isCheckDue = false;
    if (this.#isStopped || this.#writeCount > 0) return;
    if (!this.#replayOrder.isEmpty) {
      this.progressCount++;
      this.#replayOrder.releaseNext();
      this.checkSoon();
    } else if (this.#busyCount === 0) this.onIdle();
  }
}
