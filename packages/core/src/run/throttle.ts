import { nextTurn } from "../timers";

const INTERVAL_MS = 50;

export interface Throttle {
  /** There is something new to flush. */
  changed(): void;
  stop(): void;
}

/**
 * Calls `flush` for the first change as soon as all that arrived with it is in, then at most every few tens of
 * milliseconds, one at a time. So a reply that comes in one piece is stored in one write.
 */
export function createThrottle(flush: () => Promise<unknown>): Throttle {
  let hasChanged = false;
  let isWaiting = false;
  let hasBegun = false;
  let isStopped = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flushIfChanged() {
    isWaiting = hasChanged && !isStopped;
    if (!isWaiting) return;
    hasChanged = false;
    const wait = () => {
      if (!isStopped) timer = setTimeout(flushIfChanged, INTERVAL_MS);
    };
    flush().then(wait, wait);
  }

  return {
    changed() {
      hasChanged = true;
      if (isWaiting) return;
      if (hasBegun) return flushIfChanged();
      isWaiting = true;
      hasBegun = true;
      void nextTurn().then(flushIfChanged);
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
