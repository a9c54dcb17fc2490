import { EMPTY_HEAD } from "#core/stores/types";
import { describe, expect, test } from "vitest";
import { asked, AWKWARD, chat, key, line, step, watched } from "./writes";

const bury = (rev) => step(rev, { erase: true, tombstone: true });

/** The part of the contract on erasing for good. `stores` gives two stores on one empty place. */
export function forgettingContract(stores) {
  describe("a tombstone", () => {
    test("is in no list, and is read and watched like any chat", async () => {
      const [store, other] = stores();
      await store.write(key, step(1, { summary: line(1), questions: [asked("q", 1)], wakeAt: 1 }));
      const heard = watched(other);
      const head = { rev: 2, seq: 3, work: "" };
      expect(await store.write(key, { ...bury(2), head, events: [{ seq: 2 }, { seq: 3 }] })).toBe(true);

      await expect.poll(() => heard.at(-1)).toBe(2);
      expect(await other.read(key, 0)).toEqual({ head, events: [{ seq: 2 }, { seq: 3 }] });
      expect((await other.read(key, 0, 1)).events).toEqual([{ seq: 2 }]);
      expect((await other.read(key, 0, 9, 1)).events).toEqual([{ seq: 2 }]);
      expect((await other.read(key, 2)).events).toEqual([{ seq: 3 }]);
      expect((await other.read(key, 3)).events).toEqual([]);
      expect(await other.chatIds("ann", 9)).toEqual([]);
      expect(await other.unusedChats(9, 9)).toEqual([]);
      expect(await other.chats("ann", 9)).toEqual([]);
      expect(await other.due(9, 9)).toEqual([]);
      expect(await other.locate("q")).toBeUndefined();
    });

    test("refuses every stale write, and lets one of several start the chat afresh", async () => {
      const [store, other] = stores();
      await store.write(key, step(1));
      await store.write(key, bury(2));
      for (const rev of [1, 2, 4]) expect(await other.write(key, step(rev))).toBe(false);
      expect(await other.write(key, step(3, { tombstone: true }))).toBe(true);
      expect(await other.chatIds("ann", 9)).toEqual([]);

      const afresh = step(4, { summary: line(5) });
      const results = await Promise.all([store, other, store, other].map((one) => one.write(key, afresh)));
      expect(results.filter(Boolean)).toHaveLength(1);
      expect((await other.read(key, 0)).events).toEqual([{ seq: 2 }, { seq: 3 }, { seq: 4 }]);
      expect(await other.chats("ann", 9)).toMatchObject([{ id: key.chatId }]);
      expect(await other.write(key, bury(5))).toBe(true);
      expect((await store.read(key, 0)).events).toEqual([{ seq: 5 }]);
    });

    test("stands for its own key alone", async () => {
      const [store, other] = stores();
      for (const text of AWKWARD) expect(await store.write(chat(text, text), bury(1))).toBe(true);
      await store.write(chat("bc", "a"), bury(1));
      expect((await other.read(chat("c", "ab"), 0)).head).toEqual(EMPTY_HEAD);
      for (const userId of [...AWKWARD, '"']) expect(await other.chatIds(userId, 9)).toEqual([]);
    });
  });

  test("chatIds has a user's chats with and without a line", async () => {
    const [store, other] = stores();
    await store.write(chat("listed"), step(1, { summary: line(1) }));
    await store.write(chat("a\0b"), step(1));
    await store.write(chat("theirs", "anne"), step(1));
    expect((await other.chatIds("ann", 9)).sort()).toEqual(["a\0b", "listed"]);
    expect(await other.chatIds("ann", 1)).toHaveLength(1);
  });

  test("unusedChats pages through what was last used before a time, while those chats go", async () => {
    const [store, other] = stores();
    const uses = {
      never: {},
      tieA: { summary: line(5) },
      tieB: { summary: line(5) },
      tieC: { usedAt: 5 },
      onTime: { summary: line(10) },
      later: { usedAt: 11 },
    };
    for (const [chatId, use] of Object.entries(uses)) {
      await store.write(chat(chatId), step(1, use));
      await store.write(chat(chatId), step(2));
    }
    const seen = [];
    for (let after, page; (page = await other.unusedChats(10, 1, after)).length; after = page[0].cursor) {
      expect(page).toMatchObject([{ seq: 2 }]);
      seen.push(page[0].key.chatId);
      if (seen.length % 2 === 0) await store.write(page[0].key, bury(3));
    }
    expect(seen.sort()).toEqual(["never", "tieA", "tieB", "tieC"]);
    await store.scrub();
    expect(await other.unusedChats(10, 9)).toHaveLength(2);
  });
}
