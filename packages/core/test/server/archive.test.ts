import { sizeOf } from "#core/json";
import { emptyState, reduce } from "#core/protocol/reducer";
import { externalAgent, memoryStore, workflow } from "askback";
import { sqliteStore } from "askback/sqlite";
import Database from "libsql";
import { expect, test, vi } from "vitest";
import { agentWith, ask, call, calls, deferred, openChat, say, spyTool, start } from "../support/chats";
import { scratchFile } from "../support/scratch";
import { serve } from "./support";

const KEY = { userId: "ann", chatId: "c" };
const ESSAY = "Lorem ipsum dolor. ".repeat(100);

const essayist = { generate: async () => ({ text: ESSAY, toolCalls: [] }) };
const annsChat = (store, agent = agentWith(essayist)) => openChat({ agent, store, id: "c", userId: "ann" });

async function addRuns(store, count, agent?) {
  const chat = annsChat(store, agent);
  for (let n = 0; n < count; n++) await chat.run(`Message ${n}`);
  await chat.settled();
  await chat.close();
}

/** A view of a store that adds up what is read through it. */
function metered(store) {
  const meter = { size: 0, largest: 0 };
  const counting =
    (read) =>
    async (...args) => {
      const result = await read(...args);
      meter.size += sizeOf(result);
      meter.largest = Math.max(meter.largest, sizeOf(result));
      return result;
    };
  const [read, eventsAt, lookUp] = [store.read, store.eventsAt, store.lookUp].map(counting);
  return { meter, store: { ...store, read, eventsAt, lookUp } };
}

const storedSize = async (store) => JSON.stringify((await store.read(KEY, 0)).events).length;

async function eventsAfter(app, seq) {
  const text = await (await app.raw("GET", `/chat/c/events?after=${seq}&once`)).text();
  return [...text.matchAll(/^data: (.*)$/gm)].flatMap(([, json]) => JSON.parse(json));
}

test("opening with recent, sending and answering read as much of a long chat as of a short one", async () => {
  async function sizeRead(runs) {
    const { store, meter } = metered(memoryStore());
    await addRuns(store, runs);
    const rested = [];
    // A store object of its own has no parts in its cache.
    const options = { store: { ...store }, waitUntil: (work) => rested.push(work) };
    const app = serve([calls(ask("Which?")), say("Done")], { history: { maxTokens: 4000 } }, options);
    meter.size = 0;
    await app.post("/chat/c/messages", { text: "Go" });
    await Promise.all(rested);
    const { body } = await app.get("/chat/c?recent=20");
    expect(body).toMatchObject({ items: { length: 20 }, hasEarlier: true });
    await app.post(`/questions/${body.pending[0].id}/answer`, { answer: "This" });
    await Promise.all(rested);
    expect(app.model.requests[1].instructions).toContain("left out");
    expect(app.model.requests[1].messages.map(({ text }) => text)).toContain(`Message ${runs - 1}`);
    return meter.size;
  }
  expect(await sizeRead(300)).toBeLessThan((await sizeRead(30)) * 1.5);
});

test("a whole chat is read a part at a time, and only as the reader takes it", async () => {
  const { store, meter } = metered(memoryStore());
  await addRuns(store, 300);
  Object.assign(meter, { size: 0, largest: 0 });
  const response = await serve([], {}, { store }).raw("GET", "/chat/c");
  expect(meter.size).toBeLessThan(50_000);
  expect((await response.json()).items).toHaveLength(600);
  expect(meter.largest).toBeLessThan(50_000);
});

test("a chat that is erased while it is read ends early, as valid JSON", async () => {
  const app = serve([]);
  await addRuns(app.store, 100);
  const response = await app.raw("GET", "/chat/c");
  await app.request("DELETE", "/chat/c");
  await addRuns(app.store, 30);
  expect((await response.json()).items.length).toBeLessThan(30);
});

test("an archive that lacks a part is damage, and the chat can still be erased", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const path = scratchFile("chats.db");
  const app = serve([], {}, { store: sqliteStore(path), onError() {} });
  await addRuns(app.store, 30);
  const db = new Database(path);
  db.exec("DELETE FROM askback_index WHERE name = 'part:0'");
  expect((await app.get("/chat/c?recent=2")).status).toBe(200);
  expect((await app.get("/chat/c?recent=100")).body.error.code).toBe("chat_damaged");
  await expect((await app.raw("GET", "/chat/c")).json()).rejects.toThrow("damaged");

  expect((await app.request("DELETE", "/chat/c")).status).toBe(204);
  const count = (table) => db.prepare(`SELECT count(*) FROM askback_${table}`).raw().get()[0];
  expect(["events", "index", "erased"].map(count)).toEqual([2, 0, 0]);
});

test("a chat whose cut is due can be read from a store that refuses writes", async () => {
  const store = memoryStore();
  const withoutCuts = (key, write) =>
    write.entries ? Promise.reject(new Error("Full")) : store.write(key, write);
  await addRuns({ ...store, write: withoutCuts }, 8);
  const write = vi.fn(() => Promise.reject(new Error("Full")));
  const { body } = await serve([], {}, { store: { ...store, write } }).get("/chat/c");
  expect(body.items).toHaveLength(16);
  expect(write).toHaveBeenCalled();
});

test("a run waits out a store that fails while it reads the archive", async () => {
  const store = memoryStore();
  await addRuns(store, 30);
  const failures = [new Error("Down")];
  const lookUp = (key, name) =>
    name === "part:0" && failures.length ? Promise.reject(failures.pop()) : store.lookUp(key, name);
  const rested = [];
  const onError = vi.fn();
  const app = serve(
    [say("Done")],
    {},
    { store: { ...store, lookUp }, onError, waitUntil: (work) => rested.push(work) },
  );
  await app.post("/chat/c/messages", { text: "Go" });
  await Promise.all(rested);
  expect(app.model.requests[0].messages).toHaveLength(61);
  expect(onError.mock.calls.map(([, { source }]) => source)).toEqual(["store"]);
});

test("channels hear of an archived question that a process without them asked and closed", async () => {
  const store = memoryStore();
  const chat = annsChat(store);
  const closed = chat.ask("Which?");
  const [{ id }] = (await chat.settled()).pending;
  await chat.answer(id, "This");
  await closed;
  await addRuns(store, 30);

  const heard = [];
  const channels = [
    { name: "audit", deliver: ({ type, question }) => void heard.push([type, question.answer]) },
  ];
  await serve([], {}, { store, channels }).server.tick();
  await expect.poll(() => heard.map(String)).toEqual(["opened,This", "closed,This"]);
});

test("a channel that was down hears of a close that has gone to the archive since", async () => {
  const store = memoryStore();
  const down = [{ name: "audit", deliver: () => Promise.reject(new Error("Down")) }];
  const first = serve([calls(ask("Which?")), say("Done")], {}, { store, channels: down, onError() {} });
  await first.post(`/questions/${(await first.start())[0].id}/answer`, { answer: "This" });
  await first.settled();
  await first.server.close();
  await addRuns(store, 30);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 });
  const heard = [];
  const channels = [
    { name: "audit", deliver: ({ type, question }) => void heard.push([type, question.text]) },
  ];
  await serve([], {}, { store, channels }).server.tick();
  vi.useRealTimers();
  expect(heard.map(String)).toEqual(["opened,Which?", "closed,Which?"]);
});

test("an external agent's state outlives cuts, and opening the chat does not read its every version", async () => {
  const { store, meter } = metered(memoryStore());
  const turn = ({ state }) => ({
    state: { count: (state?.count ?? 0) + 1, notes: "Some notes. ".repeat(9) },
    text: ESSAY,
  });
  await addRuns(store, 300, externalAgent({ name: "assistant", turn }));
  meter.size = 0;
  await serve([], {}, { store }).get("/chat/c?recent=1");
  expect(meter.size).toBeLessThan(40_000);

  const reading = externalAgent({ name: "assistant", turn: ({ state }) => ({ text: String(state.count) }) });
  expect((await annsChat(store, reading).run("Count")).text).toBe("300");
});

test("a workflow's history bounds the chat so far, says so once, and replays", async () => {
  const store = memoryStore();
  await addRuns(store, 30, agentWith(essayist, { name: "desk" }));
  const seen = [];
  const desk = workflow({
    name: "desk",
    history: { maxTokens: 1200 },
    async execute(_, { earlier, ask }) {
      seen.push(earlier.filter(({ role }) => role === "user").map(({ text }) => text));
      return (await ask("which", "Which?")).answer;
    },
  });
  const chat = annsChat(store, desk);
  await chat.answer((await start(chat))[0].id, "This");
  const { lastRun, items } = await chat.settled();
  expect(lastRun).toMatchObject({ status: "completed", text: "This" });
  expect(seen).toEqual([0, 1].map(() => ["Message 28", "Message 29"]));
  expect(items.filter(({ code }) => code === "history_trimmed")).toHaveLength(1);
});

test.each(["completed", "cancelled"])(
  "a streamed reply that ends as %s is stored once, and a reader resumes from any position",
  async (ending) => {
    const pieces = ["One ", "two ", "three "].map((word) => word.repeat(86));
    const streaming = deferred();
    const finished = deferred();
    const model = {
      async generate(_, { onText }) {
        streaming.resolve(onText);
        await finished.promise;
        return { text: `A ${pieces.join("")}`, toolCalls: [] };
      },
    };
    const app = serve([], { model });
    await app.post("/chat/c/messages", { text: "Go" });
    const onText = await streaming.promise;
    const views = [];
    for (const piece of ["A ", ...pieces]) {
      onText(piece);
      await expect
        .poll(async () => (await app.get("/chat/c")).body.items[1]?.text, { interval: 10 })
        .toContain(piece);
      views.push((await app.get("/chat/c")).body);
    }
    if (ending === "cancelled") await app.post("/chat/c/cancel");
    finished.resolve();
    const final = await app.settled();
    expect(final.lastRun).toMatchObject({ status: ending, text: `A ${pieces.join("")}` });

    const stored = JSON.stringify((await app.store.read(KEY, 0)).events);
    expect(stored.split(pieces[1])).toHaveLength(2);
    expect(stored.length).toBeLessThan(3000);
    for (const view of [emptyState("c"), ...views]) {
      expect(reduce(view, await eventsAfter(app, view.seq))).toEqual(final);
    }
  },
);

test("a message and a tool's result are stored once, and only the latest progress", async () => {
  const store = memoryStore();
  const [message, result] = ["m", "r"].map((letter) => letter.repeat(20_000));
  const execute = async (_, { progress }) => {
    for (const digit of "123") {
      progress(digit.repeat(5000));
      await expect.poll(() => chat.getState().items[1].progress, { interval: 10 }).toContain(digit);
    }
    return { result };
  };
  const app = serve(
    [calls(call("work")), say("Done"), say("Again")],
    { tools: { work: spyTool({ execute }) } },
    { store },
  );
  const chat = app.server.chat(KEY);
  await chat.run(message);
  await chat.close();
  expect(await storedSize(store)).toBeLessThan(20_000 + 20_000 + 5000 + 3000);

  await app.start();
  const texts = app.model.requests[2].messages.map(({ text }) => text);
  expect(texts).toEqual([message, "", JSON.stringify({ result }), "Done", "About c"]);
});

/** A view of a store in which another process always writes first, as one does that streams a reply. */
function outrun(store) {
  let attempts = 0;
  async function write(key, lateWrite) {
    if (++attempts > 20) throw new Error("It never stops trying.");
    const { head } = await store.read(key, 0, 1);
    await store.write(key, { head: { ...head, rev: head.rev + 1 }, events: [], questions: [] });
    return store.write(key, lateWrite);
  }
  return { ...store, write };
}

test.each(["opens", "has open"])("a process that %s a chat reads it without winning a write", async (how) => {
  const store = memoryStore();
  const working = deferred();
  const generate = vi
    .fn()
    .mockResolvedValueOnce({ text: ESSAY.repeat(20), toolCalls: [] })
    .mockImplementation(() => {
      working.resolve();
      return new Promise(() => {});
    });
  // It hears of no other write, so it never makes the cut itself.
  const writer = annsChat({ ...store, watch: () => () => {} }, agentWith({ generate }));
  await writer.run("First");
  const onError = vi.fn();
  const app = serve([], {}, { store: outrun(store), onError });
  if (how === "has open") await app.server.chat(KEY).settled();

  await writer.send("Second");
  await working.promise;
  const { body } = await app.get("/chat/c");
  expect(onError).not.toHaveBeenCalled();
  expect(body.items).toEqual(writer.getState().items);
  expect((await store.lookUp(KEY, "start:")).value).toBeUndefined();

  await serve([], {}, { store }).get("/chat/c");
  expect((await store.lookUp(KEY, "start:")).value).toBeDefined();
  expect((await app.get("/chat/c")).body.items).toEqual(body.items);
  await writer.cancel();
});

test("a step's value that repeats a reply has its members in the same order after a restart", async () => {
  const store = memoryStore();
  const seen = [];
  const desk = workflow({
    name: "desk",
    async execute(input, { run, step, ask }) {
      const text = await run("draft", agentWith(essayist), input);
      const post = await step("post", () => ({ text, channel: "news" }));
      seen.push(Object.keys(post));
      return (await ask("which", "Which?")).answer;
    },
  });
  const first = annsChat(store, desk);
  const [question] = await start(first);
  await first.close();

  const second = annsChat(store, desk);
  await second.answer(question.id, "This");
  expect((await second.settled()).lastRun).toMatchObject({ status: "completed" });
  expect(seen).toEqual([0, 1].map(() => ["text", "channel"]));
});

test("a chat that once had a long queue is read in line with its length", async () => {
  const { store, meter } = metered(memoryStore());
  const gate = deferred();
  const generate = () => gate.promise.then(() => ({ text: "Done", toolCalls: [] }));
  const chat = annsChat(store, agentWith({ generate }));
  for (let n = 0; n < 20; n++) await chat.send(ESSAY.repeat(20) + n);
  gate.resolve();
  const { items } = await chat.settled();

  const app = serve([], {}, { store: { ...store } });
  await app.get("/chat/c?recent=1");
  meter.size = 0;
  expect((await app.get("/chat/c")).body.items).toEqual(items);
  expect(meter.size).toBeLessThan((await storedSize(store)) * 3);
});
