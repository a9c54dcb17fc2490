import { alarm, halt } from "../timers";
import { noActivity } from "./inactivity";
import type { Role } from "./phases";
import type { Scope } from "./scope";

export type Settled<T> = { value: T } | { error: unknown };

/** Code that is not ours, at work: it counts as active time, can be aborted, and must show signs of life. */
export class Activity {
  readonly #controller = new AbortController();
  readonly #unregister: () => void;
  #stopClocks: (() => void) | undefined;
  #lastSignAt = 0;
  #waitCount = 0;
  #hasEnded = false;

  /** `name` completes "No activity from ...". */
  constructor(
    private readonly scope: Scope,
    private readonly name: string,
    role: Role = "disposable",
  ) {
    this.#unregister = scope.execution.register({ scope, role, abort: () => this.abort() });
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Settles as `task` does, or gives `undefined` once aborted, even if `task` ignores the signal. */
  run<T>(task: () => T | Promise<T>): Promise<Settled<T> | undefined> {
    if (this.signal.aborted) return Promise.resolve(undefined);
    this.#startClocks();
    const settled = new Promise<Settled<T> | undefined>((resolve) => {
      this.signal.addEventListener("abort", () => resolve(undefined));
      new Promise<T>((settle) => settle(task())).then(
        (value) => resolve({ value }),
        (error: unknown) => resolve({ error }),
      );
    });
    return settled.finally(() => {
      this.#hasEnded = true;
      this.#pauseClocks();
    });
  }

  /** A sign of life. */
  alive(): void {
    this.#lastSignAt = this.scope.runtime.now();
  }

  /** No clock of this activity runs while it waits, such as for a person to decide. */
  async withoutClocks<T>(wait: Promise<T>): Promise<T> {
    this.#waitCount++;
    this.#pauseClocks();
    try {
      return await wait;
    } finally {
      this.#waitCount--;
      if (this.#waitCount === 0 && !this.#hasEnded) this.#startClocks();
    }
  }

  abort(): void {
    this.#controller.abort();
    this.close();
  }

  close(): void {
    this.#hasEnded = true;
    this.#pauseClocks();
    this.#unregister();
  }

  #startClocks(): void {
    const { execution, budgets, timeouts, runtime } = this.scope;
    const limit = timeouts.inactivityTimeoutMs ?? Infinity;
    this.alive();
    const markIdle = execution.scheduler.markBusy();
    for (const budget of budgets) budget.startBranch();
    const stopAlarm = alarm(
      () => this.#lastSignAt + limit - runtime.now(),
      () => {
        execution.fail(noActivity(this.name, limit));
        // A run that is already winding down does not fail, but must not wait for this for ever.
        this.abort();
      },
    );
    this.#stopClocks = () => {
      stopAlarm();
      for (const budget of budgets) budget.endBranch();
      markIdle();
    };
  }

  #pauseClocks(): void {
    this.#stopClocks?.();
    this.#stopClocks = undefined;
  }
}

/** Runs a function of the app's whose result is not recorded, such as `instructions`. */
export async function callApp<T>(scope: Scope, name: string, task: () => T | Promise<T>): Promise<T> {
  if (!scope.isLive) return halt();
  const activity = new Activity(scope, name);
  const settled = await activity.run(task);
  activity.close();
  if (!settled || !scope.isLive) return halt();
  if ("error" in settled) throw settled.error;
  return settled.value;
}
