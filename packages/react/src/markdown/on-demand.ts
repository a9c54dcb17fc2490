import { useEffect, useSyncExternalStore } from "react";
import { createStore } from "zustand/vanilla";

/**
 * Makes a hook that gives a module once it has loaded, and `undefined` until then. Unlike `lazy`, it draws
 * no fallback when the module is already there, and tries again at the next mount if loading failed.
 */
export function onDemand<Module>(load: () => Promise<Module>) {
  const store = createStore<{ module?: Module }>(() => ({}));
  const read = () => store.getState().module;
  return function useModule(isWanted = true): Module | undefined {
    useEffect(() => {
      if (!isWanted || read()) return;
      load().then(
        (module) => store.setState({ module }),
        () => {},
      );
    }, [isWanted]);
    return useSyncExternalStore(store.subscribe, read, () => undefined);
  };
}
