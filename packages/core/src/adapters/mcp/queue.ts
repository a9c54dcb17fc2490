import type { ToolContext } from "../../agent/types";

type Caller = Pick<ToolContext, "signal" | "progress">;

const SIGN_OF_LIFE_MS = 1000;

/** Runs one client's calls one at a time, in the order that they came. */
export class CallQueue {
  #isBusy = false;
  /** For each waiting call, the function that lets it start. */
  readonly #waiting = new Set<() => void>();

  async run<T>(caller: Caller, call: () => Promise<T>): Promise<T> {
    caller.signal.throwIfAborted();
    if (this.#isBusy) await this.#waitInLine(caller);
    this.#isBusy = true;
    try {
      return await call();
    } finally {
      this.#startNext();
    }
  }

  #waitInLine({ signal, progress }: Caller): Promise<void> {
    progress("Waiting for another call to this server");
    // The call ahead may be waiting for a person, which must not fail this one for inactivity.
    const signOfLife = setInterval(() => progress(), SIGN_OF_LIFE_MS);

    return new Promise((resolve, reject) => {
      const leaveLine = () => {
        clearInterval(signOfLife);
        signal.removeEventListener("abort", giveUp);
        this.#waiting.delete(start);
      };
      const start = () => {
        leaveLine();
        resolve();
        progress("");
      };
      const giveUp = () => {
        leaveLine();
        reject(signal.reason);
      };
      signal.addEventListener("abort", giveUp);
      this.#waiting.add(start);
    });
  }

  #startNext(): void {
    const [start] = this.#waiting;
    // The queue stays busy while it hands over, so that a new call cannot slip in between.
    if (start) start();
    else this.#isBusy = false;
  }
}
