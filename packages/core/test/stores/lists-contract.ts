import { describe, expect, test } from "vitest";
import { asked, chat, idsIn, key, line, step } from "./writes";

/** The part of the contract on due chats, the inbox and a user's chats. `stores` gives two stores on one empty place. */
export function listsContract(stores) {
  describe("lists", () => {
    test("gives due chats earliest first, as their last write left them", async () => {
      const [store, other] = stores();
      const now = 1_800_000_000_000;
      const times = { late: now + 1, exact: now, early: 0, never: null, far: Number.MAX_SAFE_INTEGER };
      for (const [id, wakeAt] of Object.entries(times)) await store.write(chat(id), step(1, { wakeAt }));
      expect(await other.due(now, 10)).toEqual([chat("early"), chat("exact")]);
      expect(await other.due(now, 1)).toEqual([chat("early")]);

      await store.write(chat("early"), step(2));
      await store.write(chat("never"), step(2, { wakeAt: 5 }));
      expect(await other.due(now, 10)).toEqual([chat("never"), chat("exact")]);
    });

    test("gives due chats from a time on, and keeps times far below zero exact", async () => {
      const [store, other] = stores();
      const times = { second: -(2 ** 51) + 1, first: -(2 ** 51), zero: 0, late: 9 };
      for (const [id, wakeAt] of Object.entries(times)) await store.write(chat(id), step(1, { wakeAt }));
      expect(await other.due(times.first, 10)).toEqual([chat("first")]);
      expect(await other.due(-1, 10)).toEqual([chat("first"), chat("second")]);
      expect(await other.due(9, 10, 0)).toEqual([chat("zero"), chat("late")]);
    });

    test("a write with no wakeAt leaves the chat as due as it was", async () => {
      const [store, other] = stores();
      await store.write(key, step(1, { wakeAt: 5 }));
      await store.write(key, step(2, { wakeAt: undefined }));
      expect([await other.due(4, 10), await other.due(5, 10)]).toEqual([[], [key]]);
    });

    test("a changed question is replaced, and a closed one leaves the inbox but can be located", async () => {
      const [store, other] = stores();
      const extended = { audience: "ann", question: { ...asked("a", 1).question, expiresAt: 99 } };
      const closed = (id) => asked(id, 2, "ann", "answered");
      await store.write(key, step(1, { questions: [asked("a", 1), asked("b", 2)] }));
      await store.write(key, step(2, { questions: [extended, closed("b"), asked("c", 2), closed("c")] }));
      expect(await other.inbox(["ann"], 10)).toEqual([{ key, question: extended.question }]);
      for (const id of ["a", "b", "c"]) expect(await other.locate(id)).toEqual(key);
    });

    test("pages the inbox across audiences, oldest first, through ties", async () => {
      const [store, other] = stores();
      await store.write(
        chat("one"),
        step(1, { questions: [asked("b", 5), asked("z", 1, "team"), asked("c", 10)] }),
      );
      await store.write(
        chat("two"),
        step(1, { questions: [asked("a", 5, "team"), asked("C", 5), asked("x", 2, "tea")] }),
      );
      const page = async (after?) => idsIn(await other.inbox(["ann", "team", "ann", "none"], 2, after));
      expect(await page()).toEqual(["z", "C"]);
      expect(await page([5, "C"])).toEqual(["a", "b"]);
      expect(await page([5, "b"])).toEqual(["c"]);
      expect(await page([10, "c"])).toEqual([]);
      expect(await page([5.5, "\0"])).toEqual(["c"]);
    });

    test("pages a user's chats, newest first, through ties", async () => {
      const [store, other] = stores();
      for (const [id, at] of Object.entries({ a: 5, b: 5, C: 5, old: 1, new: 2 })) {
        await store.write(chat(id), step(1, { summary: line(at) }));
      }
      await store.write(chat("new"), step(2, { summary: line(10, "Renamed") }));
      await store.write(chat("new"), step(3));
      await store.write(chat("unlisted"), step(1));
      await store.write(chat("theirs", "bob"), step(1, { summary: line(5) }));
      const page = async (after?) => (await other.chats("ann", 2, after)).map(({ id }) => id);
      expect(await other.chats("ann", 1)).toEqual([{ id: "new", ...line(10, "Renamed") }]);
      expect(await page()).toEqual(["new", "b"]);
      expect(await page([5, "b"])).toEqual(["a", "C"]);
      expect(await page([5, "C"])).toEqual(["old"]);
    });
  });
}
