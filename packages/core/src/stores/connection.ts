interface Opening<Connection> {
  opened: Promise<Connection>;
  /** Those under way. */
  calls: Set<Promise<unknown>>;
}

/** Opens on first use, and again after a failed opening or a release. */
export function lazyConnection<Connection>(
  open: () => Promise<Connection>,
  close: (connection: Connection) => unknown,
) {
  let current: Opening<Connection> | undefined;
  let closing: Promise<unknown> | undefined;

  function startOpening(): Opening<Connection> {
    const opening = { opened: open(), calls: new Set<Promise<unknown>>() };
    opening.opened.catch(() => {
      if (current === opening) current = undefined;
    });
    return opening;
  }

  function use<T>(work: (connection: Connection) => T | Promise<T>): Promise<T> {
    current ??= startOpening();
    const { opened, calls } = current;
    const call = opened.then(work);
    const forget = () => calls.delete(call);
    calls.add(call);
    call.then(forget, forget);
    return call;
  }

  /** Waits for the calls under way. A call made meanwhile gets a connection of its own. */
  async function release() {
    if (current) {
      const { opened, calls } = current;
      current = undefined;
      closing = Promise.allSettled([closing, ...calls]).then(() => opened.then(close, () => {}));
    }
    await closing;
  }

  return { use, release };
}
