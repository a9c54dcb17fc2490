import { budgetOf, type BudgetRecord, type Run } from "../log/ledger";
import type { Transaction } from "../log/transaction";
import type { Asked } from "../question/types";

interface BudgetOptions {
  run: Run;
  /** The path of the agent whose subtree it limits. */
  path: string;
  maxCalls: number;
  maxMs: number;
  /** How its checkpoint is asked. */
  checkpoint: Pick<Asked, "agentPath" | "agentTitles"> & { timeoutMs: number | null };
  now(): number;
}

/** The `pauseAfter` of one agent's subtree. Calls are counted in the log; time is measured here and saved. */
export class Budget {
  readonly path: string;
  readonly checkpoint: BudgetOptions["checkpoint"];
  /** The round of the log's counters that `#activeMs` belongs to. */
  #round = -1;
  #activeMs = 0;
  /** Also has what a tool worked while a checkpoint was open, which the log does not. */
  #earlierMs = 0;
  #measuredAt = 0;
  #workingBranches = 0;

  constructor(private readonly options: BudgetOptions) {
    this.path = options.path;
    this.checkpoint = options.checkpoint;
  }

  get record(): BudgetRecord {
    return budgetOf(this.options.run, this.path);
  }

  /** Wall time during which any branch worked, since the counters were last reset. */
  get activeMs(): number {
    this.#updateActiveTime();
    return this.#activeMs;
  }

  /** All the work so far, not only the stretch since the last checkpoint. */
  get totalActiveMs(): number {
    this.#updateActiveTime();
    return this.#earlierMs + this.#activeMs;
  }

  get remainingMs(): number {
    return this.options.maxMs - this.activeMs;
  }

  get isOutOfCalls(): boolean {
    return this.record.calls >= this.options.maxCalls;
  }

  startBranch(): void {
    this.#updateActiveTime();
    this.#workingBranches++;
  }

  endBranch(): void {
    this.#updateActiveTime();
    this.#workingBranches--;
  }

  countCall(tx: Transaction): void {
    tx.emit({ type: "_budget", path: this.path, change: { calls: this.record.calls + 1 } });
  }

  saveTime(tx: Transaction): void {
    const { activeMs, path } = this;
    if (activeMs !== this.record.activeMs) tx.emit({ type: "_budget", path, change: { activeMs } });
  }

  #updateActiveTime(): void {
    const now = this.options.now();
    const { round, activeMs, earlier } = this.record;
    if (this.#workingBranches > 0) this.#activeMs += Math.max(now - this.#measuredAt, 0);
    if (round !== this.#round) {
      this.#round = round;
      this.#earlierMs = Math.max(this.#earlierMs + this.#activeMs, earlier.activeMs);
      this.#activeMs = activeMs;
    }
    this.#measuredAt = now;
  }
}
