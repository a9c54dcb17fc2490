import { useEffect, useSyncExternalStore } from "react";
import { createStore } from "zustand/vanilla";

/** `code` is absent while it loads, if that failed, and on the server. */
export interface Loaded<Code> {
  code?: Code;
  failed?: boolean;
}

/**
 * Makes a hook for code that is downloaded when it is first needed. Unlike `React.lazy` it can give plain
 * functions too, and a failed download is a state to draw, not an error that takes the page down.
 */
export function onDemand<Code>(load: () => Promise<Code>) {
  const { getState, getInitialState, setState, subscribe } = createStore<Loaded<Code>>(() => ({}));
  const start = () =>
    load().then(
      (code) => setState({ code, failed: false }),
      () => setState({ failed: true }),
    );

  return function useLoaded(needed: boolean): Loaded<Code> {
    useEffect(() => {
      if (needed && !getState().code) void start();
    }, [needed]);
    return useSyncExternalStore(subscribe, needed ? getState : getInitialState, getInitialState);
  };
}
