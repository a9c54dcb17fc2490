const PREFIX = "askback:";

/** What `saveInTab` stored under this key, also before a reload. Call it in an effect: a server has no storage. */
export function loadFromTab<T>(key: string): T | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    // A browser may forbid storage, as in a sandboxed frame.
    return undefined;
  }
}

/** Keeps a value as JSON until the tab closes. `undefined` removes it. */
export function saveInTab(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(PREFIX + key);
    else sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage is forbidden or full. The draft is still on screen, and typing must go on.
  }
}
