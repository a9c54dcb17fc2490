const INTERVAL_MS = 50;

export interface Throttle {
  /** There is something new to flush. */
  changed(): void;
  stop(): void;
}

/** Calls `flush` at once for the first change, then at most every few tens of milliseconds, one at a time. */
export function createThrottle(flush: () => Promise<unknown>): Throttle {
  let hasChanged = false;
  let isWaiting = false;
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
      if (!isWaiting) flushIfChanged();
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
