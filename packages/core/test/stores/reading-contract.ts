import { describe, expect, test } from "vitest";
import { AWKWARD, chat, key, noise, step } from "./writes";

/** The part of the contract on reading a chat. `stores` gives two stores on one empty place. */
export function readingContract(stores) {
  describe("reading", () => {
    test("reads from a position, in order, with a limit that cuts only the events", async () => {
      const [store, other] = stores();
      const events = Array.from({ length: 250 }, (_, i) => ({
        seq: i + 1,
        part: { n: i / 2, list: [null] },
      }));
      const head = { rev: 1, seq: 250, work: '{"lease":1}' };
      expect(await store.write(key, step(1, { head, events }))).toBe(true);
      expect(await other.read(key, 0)).toEqual({ head, events });
      expect(await other.read(key, 8, 3)).toEqual({ head, events: events.slice(8, 11) });
      expect(await other.read(key, 0, 0)).toEqual({ head, events: [] });
      for (const after of [250, 1e20, Infinity])
        expect(await other.read(key, after)).toEqual({ head, events: [] });
    });

    test("a read bounded in bytes ends with the event that reaches the bound", async () => {
      const [store, other] = stores();
      // Each is 1,019 bytes of JSON, in about half as many characters.
      const events = [1, 2, 3, 4, 5].map((seq) => ({ seq, text: "é".repeat(500) }));
      await store.write(key, step(1, { head: { rev: 1, seq: 5, work: "" }, events }));
      const page = async (...bounds) => (await other.read(key, ...bounds)).events.map(({ seq }) => seq);
      expect(await page(0, 10, 1)).toEqual([1]);
      expect(await page(1, 10, 2038)).toEqual([2, 3]);
      expect(await page(1, Infinity, 2039)).toEqual([2, 3, 4]);
      expect(await page(0, 2, 1e6)).toEqual([1, 2]);
      expect(await page(3, 10, 1e6)).toEqual([4, 5]);
      expect(await page(5, 10, 1)).toEqual([]);
    });

    test("a read sees the head and the events of one moment", async () => {
      const [store, other] = stores();
      const writing = (async () => {
        for (let rev = 1; rev <= 30; rev++) await store.write(key, step(rev));
      })();
      for (let reads = 0; reads < 60; reads++) {
        const { head, events } = await other.read(key, 0);
        expect(events).toHaveLength(head.seq);
      }
      await writing;
    });

    test("removed events leave a gap that reads step over", async () => {
      const [store, other] = stores();
      const events = [1, 2, 3, 4].map((seq) => ({ seq }));
      await store.write(key, step(1, { head: { rev: 1, seq: 4, work: "" }, events }));
      const removal = { head: { rev: 2, seq: 5, work: "" }, events: [{ seq: 5 }], removed: [3, 2] };
      expect(await store.write(key, step(1, { removed: [1] }))).toBe(false);
      expect(await store.write(key, step(2, removal))).toBe(true);
      expect((await other.read(key, 0)).events).toEqual([{ seq: 1 }, { seq: 4 }, { seq: 5 }]);
      expect((await other.read(key, 2, 1)).events).toEqual([{ seq: 4 }]);
      expect(await other.eventsAt(key, [1, 3, 5, 9])).toEqual([{ seq: 1 }, { seq: 5 }]);
      expect(await other.eventsAt(chat("unknown"), [1])).toEqual([]);
    });

    test("the index keeps any name for one chat, until that is erased", async () => {
      const [store, other] = stores();
      const names = [...AWKWARD, noise(9000)];
      const entries = new Map(names.map((name, index) => [name, String(index)]));
      expect(await store.lookUp(key, "")).toEqual({ rev: 0, value: undefined });
      await store.write(key, step(1, { entries }));
      await store.write(chat("other"), step(1, { entries: new Map([["", "other"]]) }));
      await store.write(key, step(2, { entries: new Map([["", "again"]]) }));
      expect(await store.write(key, step(2, { entries: new Map([["", "lost"]]) }))).toBe(false);
      for (const [name, value] of entries.set("", "again")) {
        expect(await other.lookUp(key, name)).toEqual({ rev: 2, value });
      }

      await store.write(key, step(3, { erase: true }));
      for (const name of names) expect(await other.lookUp(key, name)).toEqual({ rev: 3, value: undefined });
      expect((await other.lookUp(chat("other"), "")).value).toBe("other");
    });
  });
}
