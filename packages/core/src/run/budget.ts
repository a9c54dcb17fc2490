import { budgetOf, type BudgetRecord, type Run } from "../log/ledger";
import type { Transaction } from "../log/transaction";
import type { AgentSettings } from "../protocol/agent";
import type { Scope } from "./scope";

/** The `pauseAfter` of one agent's subtree. Calls are counted in the log; time is measured here and saved. */
export class Budget {
  readonly #maxCalls: number;
  readonly #maxMs: number;
  #round = -1;
  #activeMs = 0;
  #since = 0;
  #branches = 0;
  readonly path: string;
  readonly agentPath: string[];
  readonly askUserTimeoutMs: number | null;
  readonly #run: Run;

  constructor(scope: Scope, { toolCalls, timeoutMinutes }: Exclude<AgentSettings["pauseAfter"], false> = {}) {
    // The defaults are the outermost agent's: a nested one is limited only where it says so.
    this.#maxCalls = toolCalls ?? (scope.isRoot ? 50 : Infinity);
    this.#maxMs = (timeoutMinutes ?? (scope.isRoot ? 5 : Infinity)) * 60_000;
    this.#run = scope.run;
    this.path = scope.path;
    this.agentPath = scope.agentPath;
    this.askUserTimeoutMs = scope.timeouts.askUserTimeoutMs;
  }

  get record(): BudgetRecord {
    return budgetOf(this.#run, this.path);
  }

  /** Wall time during which any branch worked, since the counters were last reset. */
  get activeMs(): number {
    const now = Date.now();
    const { round, activeMs } = this.record;
    if (round !== this.#round) [this.#round, this.#activeMs] = [round, activeMs];
    else if (this.#branches) this.#activeMs += Math.max(now - this.#since, 0);
    this.#since = now;
    return this.#activeMs;
  }

  get remainingMs(): number {
    return this.#maxMs - this.activeMs;
  }

  get isOutOfCalls(): boolean {
    return this.record.calls >= this.#maxCalls;
  }

  /** `1` when a branch starts to work, `-1` when it stops. */
  track(change: 1 | -1): void {
    void this.activeMs;
    this.#branches += change;
  }

  saveTime(tx: Transaction): void {
    const { activeMs, path } = this;
    if (activeMs !== this.record.activeMs) tx.emit({ type: "_budget", path, change: { activeMs } });
  }
}
