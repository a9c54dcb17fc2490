import { unmasked } from "./mask";
import type { PageAgentLike } from "./types";

/** The error by which page-agent knows that its task was stopped. */
export function stoppedError(): DOMException {
  return new DOMException("The task was stopped.", "AbortError");
}

/** The times at which a task waits for a person. It runs one step at a time, so it has one wait at most. */
export class Waiting {
  /** The time that all waits so far have taken. */
  totalMs = 0;
  readonly #agent: PageAgentLike;
  #currentWait: AbortController | undefined;

  constructor(agent: PageAgentLike) {
    this.#agent = agent;
  }

  /** Runs `ask` with the mask away. Its signal aborts on `cancel`, or with the signal of the step. */
  async run<T>(ask: (signal: AbortSignal) => Promise<T>, stepSignal?: AbortSignal): Promise<T> {
    if (stepSignal?.aborted) throw stoppedError();
    const wait = new AbortController();
    this.#currentWait = wait;
    const abort = () => wait.abort();
    const startedAt = Date.now();
    stepSignal?.addEventListener("abort", abort);
    try {
      return await unmasked(this.#agent, wait.signal, () => ask(wait.signal));
    } finally {
      stepSignal?.removeEventListener("abort", abort);
      this.totalMs += Date.now() - startedAt;
    }
  }

  cancel(): void {
    this.#currentWait?.abort();
  }
}
