import { EMPTY_HEAD } from "#core/stores/types";
import { beforeEach, expect, test } from "vitest";
import { forgettingContract } from "./forgetting-contract";
import { grantsContract } from "./grants-contract";
import { asked, grant, key, line, noise, opened, step, watched } from "./writes";

const AWKWARD = [
  "",
  " ",
  "a\0b",
  "a\0c",
  "\ud800",
  "\ud801",
  "\ufffd",
  "\\u0000",
  `'";--{,}`,
  "é",
  "É",
  "😀",
  "NULL",
];

const chat = (chatId, userId = "ann") => ({ userId, chatId });
const idsIn = (entries) => entries.map(({ question }) => question.id);

/** What every store must do. `place` makes somewhere empty, and gives a function that opens a store on it. */
export function storeContract(place) {
  let store, other;
  beforeEach(async () => {
    const open = await place();
    [store, other] = [opened(open()), opened(open())];
  });

  grantsContract(() => [store, other], AWKWARD);
  forgettingContract(() => [store, other], AWKWARD);

  test("removed events leave a gap that reads step over", async () => {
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

  test("a write with no wakeAt leaves the chat as due as it was", async () => {
    await store.write(key, step(1, { wakeAt: 5 }));
    await store.write(key, step(2, { wakeAt: undefined }));
    expect([await other.due(4, 10), await other.due(5, 10)]).toEqual([[], [key]]);
  });

  test("an unknown chat is empty, and reading it stores nothing", async () => {
    expect(await store.read(key, 0)).toEqual({ head: EMPTY_HEAD, events: [] });
    expect(await store.chats("ann", 10)).toEqual([]);
    expect(await store.locate("q")).toBeUndefined();
    expect(await store.inbox([], 10)).toEqual([]);
    expect(await store.due(Date.now(), 10)).toEqual([]);
  });

  test("reads from a position, in order, with a limit that cuts only the events", async () => {
    const events = Array.from({ length: 250 }, (_, i) => ({ seq: i + 1, part: { n: i / 2, list: [null] } }));
    const head = { rev: 1, seq: 250, work: '{"lease":1}' };
    expect(await store.write(key, step(1, { head, events }))).toBe(true);
    expect(await other.read(key, 0)).toEqual({ head, events });
    expect(await other.read(key, 8, 3)).toEqual({ head, events: events.slice(8, 11) });
    expect(await other.read(key, 0, 0)).toEqual({ head, events: [] });
    for (const after of [250, 1e20, Infinity])
      expect(await other.read(key, after)).toEqual({ head, events: [] });
  });

  test("a read bounded in bytes ends with the event that reaches the bound", async () => {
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

  test("a read sees the head and the events of one moment", async () => {
    const writing = (async () => {
      for (let rev = 1; rev <= 30; rev++) await store.write(key, step(rev));
    })();
    for (let reads = 0; reads < 60; reads++) {
      const { head, events } = await other.read(key, 0);
      expect(events).toHaveLength(head.seq);
    }
    await writing;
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

  test("gives due chats earliest first, as their last write left them", async () => {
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
    const times = { second: -(2 ** 51) + 1, first: -(2 ** 51), zero: 0, late: 9 };
    for (const [id, wakeAt] of Object.entries(times)) await store.write(chat(id), step(1, { wakeAt }));
    expect(await other.due(times.first, 10)).toEqual([chat("first")]);
    expect(await other.due(-1, 10)).toEqual([chat("first"), chat("second")]);
    expect(await other.due(9, 10, 0)).toEqual([chat("zero"), chat("late")]);
  });

  test("a changed question is replaced, and a closed one leaves the inbox but can be located", async () => {
    const extended = { audience: "ann", question: { ...asked("a", 1).question, expiresAt: 99 } };
    const closed = (id) => asked(id, 2, "ann", "answered");
    await store.write(key, step(1, { questions: [asked("a", 1), asked("b", 2)] }));
    await store.write(key, step(2, { questions: [extended, closed("b"), asked("c", 2), closed("c")] }));
    expect(await other.inbox(["ann"], 10)).toEqual([{ key, question: extended.question }]);
    for (const id of ["a", "b", "c"]) expect(await other.locate(id)).toEqual(key);
  });

  test("pages the inbox across audiences, oldest first, through ties", async () => {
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
