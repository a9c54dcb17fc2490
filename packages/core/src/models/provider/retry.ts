import { diagnose } from "./diagnosis";
import { retryAfterMs, type Failure } from "./failure";

const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 8000;
/** If the provider asks for longer, the run fails at once, and the person is told how long to wait. */
const LONGEST_WAIT_MS = 60_000;
const HEARTBEAT_MS = 1000;

interface RetryOptions {
  maxRetries: number;
  signal: AbortSignal;
  /** Called while we wait, so that a wait is not taken for a model that hangs. */
  alive: () => void;
  describe: (thrown: unknown) => Failure;
}

/** Sends a request again after a passing fault. Rejects with what the last attempt threw. */
export async function withRetries<T>(send: () => PromiseLike<T>, options: RetryOptions): Promise<T> {
  for (let retries = 0; ; retries++) {
    options.signal.throwIfAborted();
    try {
      return await send();
    } catch (error) {
      const failure = options.describe(error);
      const waitMs = retryAfterMs(failure) ?? backoffMs(retries);
      if (retries >= options.maxRetries || !mayPass(failure) || waitMs > LONGEST_WAIT_MS) throw error;
      await pause(waitMs, options);
    }
  }
}

function mayPass(failure: Failure): boolean {
  // OpenAI and Anthropic may say so themselves.
  const advice = failure.headers?.get("x-should-retry");
  return advice ? advice === "true" : diagnose(failure).retryable === true;
}

/** Up to a quarter is taken off at random, so that chats which failed together do not return together. */
function backoffMs(retries: number): number {
  return Math.min(FIRST_WAIT_MS * 2 ** retries, LONGEST_BACKOFF_MS) * (1 - Math.random() / 4);
}

/** Ends early on an abort. */
function pause(ms: number, { signal, alive }: RetryOptions): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const heartbeat = setInterval(alive, HEARTBEAT_MS);
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
    alive();

    function end() {
      clearInterval(heartbeat);
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    }
  });
}
