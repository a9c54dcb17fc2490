import { useEffect, useState } from "react";
import { loadFromTab, saveInTab } from "../../lib/tab-storage";
import type { Outbox } from "./outbox";

/**
 * Keeps the composer's text over a reload of this tab, with that of messages that were not sent. Unmounting
 * forgets it, so that whoever signs in next finds none.
 */
export function useSavedDraft(chatId: string, { store, setDraft }: Outbox): void {
  const [keys] = useState(() => new Set<string>());

  useEffect(() => {
    const key = `composer:${chatId}`;
    keys.add(key);
    const saved = loadFromTab<unknown>(key);
    const { draft, unsent } = store.getState();
    if (typeof saved === "string" && !draft && unsent.length === 0) setDraft(saved);

    function save() {
      const { draft, unsent } = store.getState();
      const notSent = unsent.filter(({ state }) => state !== "sending").map(({ text }) => text);
      saveInTab(key, [...notSent, draft].filter(Boolean).join("\n") || undefined);
    }
    save();
    return store.subscribe(save);
  }, [chatId, keys, store, setDraft]);

  useEffect(() => () => keys.forEach((key) => saveInTab(key, undefined)), [keys]);
}
