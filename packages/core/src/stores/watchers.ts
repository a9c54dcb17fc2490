import type { ChatKey } from "../protocol/types";
import { keyText } from "./types";

// Other processes keep real time, so a test's fake timers must not stop the polls.
const { setTimeout, clearTimeout } = globalThis;

const AFTER_FAILURE_MS = 1000;

type Listener = (rev?: number) => void;

/**
 * Who watches which chat. While anyone does, one `poll` for the whole store looks for the writes of other
 * processes, and reports what it finds to `notify`.
 */
export function createWatchers(everyMs: number, poll: () => Promise<unknown>) {
  const chats = new Map<string, { key: ChatKey; rev: number; watches: Set<{ listener: Listener }> }>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function schedule(ms: number) {
    const mine = setTimeout(async () => {
      // Nobody waits for a poll. Whoever reads or writes meets the same fault, and is told.
      const next = await poll().then(
        () => everyMs,
        () => Math.max(everyMs, AFTER_FAILURE_MS),
      );
      if (timer === mine) schedule(next);
    }, ms);
    timer = mine;
    // A browser's timer is a number.
    mine.unref?.();
  }

  return {
    any: () => chats.size > 0,
    keys: () => Array.from(chats.values(), ({ key }) => key),

    watch(key: ChatKey, listener: Listener) {
      const name = keyText(key);
      const chat = chats.get(name) ?? { key, rev: 0, watches: new Set() };
      const watch = { listener };
      chats.set(name, chat);
      chat.watches.add(watch);
      if (timer === undefined) schedule(everyMs);

      return () => {
        if (!chat.watches.delete(watch) || chat.watches.size > 0) return;
        chats.delete(name);
        if (chats.size > 0) return;
        clearTimeout(timer);
        timer = undefined;
      };
    },

    /** One write may be reported twice, by a message and by a poll. Listeners hear of it once. */
    notify(key: ChatKey, rev: number) {
      const chat = chats.get(keyText(key));
      if (!chat || chat.rev === rev) return;
      chat.rev = rev;
      for (const { listener } of [...chat.watches]) listener(rev);
    },
  };
}

export type Watchers = ReturnType<typeof createWatchers>;
