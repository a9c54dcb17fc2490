import { EMPTY_HEAD } from "#core/stores/types";
import { beforeEach, expect, test } from "vitest";
import { forgettingContract } from "./forgetting-contract";
import { grantsContract } from "./grants-contract";
import { listsContract } from "./lists-contract";
import { readingContract } from "./reading-contract";
import { asked, AWKWARD, chat, grant, idsIn, key, line, noise, opened, step, watched } from "./writes";

/** What every store must do. `place` makes somewhere empty, and gives a function that opens a store on it. */
export function storeContract(place) {
  let store, other;
  beforeEach(async () => {
    const open = await place();
    [store, other] = [opened(open()), opened(open())];
  });

  readingContract(() => [store, other]);
  listsContract(() => [store, other]);
  grantsContract(() => [store, other]);
  forgettingContract(() => [store, other]);

  test("an unknown chat is empty, and reading it stores nothing", async () => {
    expect(await store.read(key, 0)).toEqual({ head: EMPTY_HEAD, events: [] });
    expect(await store.chats("ann", 10)).toEqual([]);
    expect(await store.locate("q")).toBeUndefined();
    expect(await store.inbox([], 10)).toEqual([]);
    expect(await store.due(Date.now(), 10)).toEqual([]);
  });

  test("ids, audiences and scopes of many kilobytes work, also where only their ends differ", async () => {
    const texts = ["a", "b"].map((end) => noise(10_000) + end);
    for (const [i, text] of texts.entries()) {
      const grants = [grant(`g${i}`, { userId: text, scope: text })];
      const more = { wakeAt: i, summary: line(1), questions: [asked(`q${i}`, 1, text)], grants };
      expect(await store.write(chat(text, text), step(1, more))).toBe(true);
      expect(await store.write(chat(text, text), step(1))).toBe(false);
      expect(await store.write(chat(text, text), step(2, { wakeAt: i }))).toBe(true);
    }
    for (const [i, text] of texts.entries()) {
      expect((await other.read(chat(text, text), 0)).events).toHaveLength(2);
      expect(idsIn(await other.inbox([text], 10))).toEqual([`q${i}`]);
      expect(await other.chats(text, 10)).toEqual([{ id: text, ...line(1) }]);
      expect((await other.findGrant(grant("", { userId: text, scope: text }))).id).toBe(`g${i}`);
    }
    expect(await other.due(5, 10)).toEqual(texts.map((text) => chat(text, text)));
  });

  test("a write that can never succeed says so, and stores nothing", async () => {
    const cycle = {};
    cycle.self = cycle;
    const question = { ...asked("q", 1).question, cycle };
    for (const more of [{ events: [{ seq: 1, big: 1n }] }, { questions: [{ audience: "ann", question }] }]) {
      await expect(store.write(key, step(1, more))).rejects.toMatchObject({ permanent: true });
    }
    expect(await other.read(key, 0)).toEqual({ head: EMPTY_HEAD, events: [] });
    expect(await store.write(key, step(1))).toBe(true);
  });

  test("a write with no event moves only the head", async () => {
    const head = { rev: 2, seq: 1, work: '"renewed"' };
    await store.write(key, step(1));
    expect(await store.write(key, step(2, { head, events: [] }))).toBe(true);
    expect(await other.read(key, 0)).toEqual({ head, events: [{ seq: 1 }] });
  });

  test("a write that expects another rev changes nothing", async () => {
    const loser = { wakeAt: 1, summary: line(9), questions: [asked("lost", 1)], erase: true };
    expect(await store.write(key, step(2, loser))).toBe(false);
    await store.write(key, step(1, { summary: line(1), questions: [asked("kept", 1)] }));
    for (const rev of [1, 3]) expect(await other.write(key, step(rev, loser))).toBe(false);

    expect(await store.read(key, 0)).toEqual({ head: step(1).head, events: [{ seq: 1 }] });
    expect(idsIn(await store.inbox(["ann"], 10))).toEqual(["kept"]);
    expect(await store.chats("ann", 10)).toEqual([{ id: "support", ...line(1) }]);
    expect(await store.due(5, 10)).toEqual([]);
  });

  test("of racing writers one wins, from the first start on", async () => {
    for (let rev = 1; rev <= 10; rev++) {
      const results = await Promise.all(
        [store, other, store, other].map((one, by) =>
          one.write(key, step(rev, { events: [{ seq: rev, by }] })),
        ),
      );
      expect(results.filter(Boolean)).toHaveLength(1);
      expect((await store.read(key, rev - 1)).events).toEqual([{ seq: rev, by: results.indexOf(true) }]);
    }
  });

  test("keeps any string apart from every other, and gives it back as it came", async () => {
    for (const [i, text] of AWKWARD.entries()) {
      const row = { audience: text, question: { ...asked(`q${i}`, 1).question, text } };
      const write = step(1, {
        events: [{ seq: 1, text }],
        wakeAt: i,
        summary: line(1, text),
        questions: [row],
      });
      expect(await store.write(chat(text, text), write)).toBe(true);
    }
    for (const [i, text] of AWKWARD.entries()) {
      expect((await other.read(chat(text, text), 0)).events).toEqual([{ seq: 1, text }]);
      expect(await other.chats(text, 10)).toEqual([{ id: text, ...line(1, text) }]);
      expect(await other.inbox([text], 10)).toMatchObject([{ key: chat(text, text), question: { text } }]);
      expect(await other.locate(`q${i}`)).toEqual(chat(text, text));
      expect(await other.locate(text)).toBeUndefined();
    }
    expect(await other.due(100, 100)).toEqual(AWKWARD.map((text) => chat(text, text)));
  });

  test("two users' chats of one name are two chats", async () => {
    await store.write(chat("b/c", "a"), step(1));
    for (const stranger of [chat("c", "a/b"), chat("b/c", "A"), chat("a", "b/c")]) {
      expect(await store.read(stranger, 0)).toEqual({ head: EMPTY_HEAD, events: [] });
    }
  });

  test("holds an event of several megabytes", async () => {
    const text = "long ".repeat(1_000_000);
    await store.write(key, step(1, { events: [{ seq: 1, text }] }));
    expect((await other.read(key, 0)).events[0].text === text).toBe(true);
  });

  test("erasing removes everything but the head, and only of that chat", async () => {
    await store.write(key, step(1, { wakeAt: 1, summary: line(1), questions: [asked("gone", 1)] }));
    await store.write(chat("next"), step(1, { summary: line(1), questions: [asked("stays", 1)] }));
    expect(await store.write(key, step(2, { erase: true }))).toBe(true);

    expect(await other.read(key, 0)).toEqual({ head: step(2).head, events: [{ seq: 2 }] });
    expect(await other.locate("gone")).toBeUndefined();
    expect(idsIn(await other.inbox(["ann"], 10))).toEqual(["stays"]);
    expect(await other.chats("ann", 10)).toEqual([{ id: "next", ...line(1) }]);
    expect(await other.due(5, 10)).toEqual([]);
    expect((await other.read(chat("next"), 0)).events).toHaveLength(1);
    expect(await other.write(key, step(1))).toBe(false);
  });

  test("what an erasing write adds is kept", async () => {
    await store.write(key, step(1, { questions: [asked("q", 1)] }));
    await store.write(key, step(2, { erase: true, summary: line(2), questions: [asked("q", 1)] }));
    expect(idsIn(await other.inbox(["ann"], 10))).toEqual(["q"]);
    expect(await other.chats("ann", 10)).toEqual([{ id: "support", ...line(2) }]);
  });

  test("tells watchers of every write, until they stop", async () => {
    const awkward = chat("a\0\ud800", "");
    const [here, there] = [watched(store, awkward), watched(other, awkward)];
    const stopped = [];
    const stop = other.watch(awkward, (rev) => stopped.push(rev));
    stop();
    stop();
    for (const rev of [1, 2, 3]) {
      await store.write(awkward, step(rev));
      await expect.poll(() => [here.at(-1), there.at(-1)], { interval: 5 }).toEqual([rev, rev]);
    }
    expect(stopped).toEqual([]);
  });

  test("a release finishes calls under way, spares watchers, and is undone by the next call", async () => {
    const writing = store.write(key, step(1));
    await Promise.all([store.release(), store.release()]);
    expect(await writing).toBe(true);

    const heard = watched(store);
    await store.release();
    await other.write(key, step(2));
    await expect.poll(() => heard.at(-1)).toBe(2);
    expect((await store.read(key, 0)).events).toHaveLength(2);
  });
}

/** What a store outside the process must also do. */
export function durableContract(place) {
  storeContract(place);

  test("a write that fails halfway leaves nothing, and spares the writes beside it", async () => {
    const store = opened((await place())());
    await store.write(key, step(1));
    const [clash, beside] = await Promise.allSettled([
      store.write(
        key,
        step(2, { events: [{ seq: 2 }, { seq: 1 }], questions: [asked("q", 1)], grants: [grant("g")] }),
      ),
      store.write(chat("beside"), step(1)),
    ]);
    expect([clash.status, beside.value]).toEqual(["rejected", true]);
    expect(await store.read(key, 0)).toEqual({ head: step(1).head, events: [{ seq: 1 }] });
    expect(await store.locate("q")).toBeUndefined();
    expect(await store.grants("ann")).toEqual([]);
    expect(await store.write(key, step(2))).toBe(true);
  });
}
