/** Longer delays overflow and fire at once. */
const LONGEST_DELAY = 2 ** 31 - 1;

export const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

/** A promise that never settles: the code that awaits it is dropped, and runs no `catch` or `finally`. */
export const halt = () => new Promise<never>(() => {});

/**
 * Calls `ring` once `remaining()` has run out. It asks again when the timer fires, so a time that keeps moving
 * later costs no timer for each move. Returns the way to stop.
 */
export function alarm(remaining: () => number, ring: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const arm = (ms: number) => {
    if (ms !== Infinity) timer = setTimeout(check, Math.min(Math.max(ms, 0), LONGEST_DELAY));
  };
  const check = () => {
    const ms = remaining();
    if (ms > 0) arm(ms);
    else ring();
  };
  arm(remaining());
  return () => clearTimeout(timer);
}

/** Waits for `work`, but no longer than `ms`. */
export async function within(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise((resolve) => (timer = setTimeout(resolve, ms)));
  await Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}

/** Runs `callback` once no microtask is left. Fake timers leave a MessageChannel alone. */
export function afterMicrotasks(callback: () => void): { schedule(): void; close(): void } {
  if (typeof MessageChannel === "undefined") return { schedule: () => setTimeout(callback), close() {} };
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = callback;
  function close() {
    // A closed port lasts until the next full collection, and would keep all that the callback can reach.
    port1.onmessage = null;
    port1.close();
  }
  return { schedule: () => port2.postMessage(0), close };
}

/** Lets other work in, in the middle of a long job. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const turn = afterMicrotasks(() => {
      turn.close();
      resolve();
    });
    turn.schedule();
  });
}

/** Keeps a script from exiting, until the returned function is called. */
export const stayAlive = (): (() => void) => afterMicrotasks(() => {}).close;
