import { memoryStore } from "askback";
import { expect, test, vi } from "vitest";
import { agentWith, deferred } from "../support/chats";
import { moveableClock, serve } from "./support";

const DEADLINE_MS = 300_000;

/** A scripted model that asks first. Its requests after a timeout wait until the test lets them go. */
function heldModel({ asksTwice = false } = {}) {
  const model = {
    held: [],
    resumed: [],
    mostHeld: 0,
    isHolding: true,
    letGo() {
      model.isHolding = false;
      for (const gate of [...model.held]) gate.resolve();
    },
    async generate({ messages }, { run, signal }) {
      const last = messages.at(-1);
      const asking = { name: "ask_user", id: `c${messages.length}`, arguments: '{"question":"Which?"}' };
      if (messages.length === 1) return { text: "", toolCalls: [asking] };
      if (last.role === "user" || last.text.includes("Blue")) return { text: "Thanks.", toolCalls: [] };

      model.resumed.push(run.chatId);
      const gate = deferred();
      signal.addEventListener("abort", gate.resolve);
      model.held.push(gate);
      model.mostHeld = Math.max(model.mostHeld, model.held.length);
      if (model.isHolding) await gate.promise;
      model.held.splice(model.held.indexOf(gate), 1);
      return { text: "Going on.", toolCalls: asksTwice ? [asking] : [] };
    },
  };
  return model;
}

function serverFor(model, { limits, ...options } = {}) {
  return serve([], {}, { agents: [agentWith(model)], limits: { resumedRuns: 2, ...limits }, ...options });
}

async function overdue(count, modelOptions?, options?) {
  const pass = moveableClock();
  const model = heldModel(modelOptions);
  const app = serverFor(model, options);
  const ids = Array.from({ length: count }, (_, index) => `c${index}`);
  for (const id of ids) await app.start(id);
  pass(DEADLINE_MS);
  return { app, model, ids, pass };
}

const holding = (model, count) => expect.poll(() => model.held).toHaveLength(count);
const openQuestions = (store) => store.chats("ann", 500).then((all) => all.filter(isWaiting).length);
const isWaiting = ({ status }) => status === "waiting";
const allClosed = (store) => expect.poll(() => openQuestions(store)).toBe(0);
const statusesIn = async (store) => new Set((await store.chats("ann", 500)).map(({ status }) => status));

test("a tick closes every overdue question at once, and resumes 50 runs at a time", async () => {
  const { app, model, ids } = await overdue(170, {}, { limits: { resumedRuns: undefined } });
  expect(await openQuestions(app.store)).toBe(170);
  const ticked = app.server.tick();
  await allClosed(app.store);
  await holding(model, 50);

  model.letGo();
  await ticked;
  expect(model.mostHeld).toBe(50);
  expect(model.resumed.toSorted()).toEqual(ids.toSorted());
  expect(await statusesIn(app.store)).toEqual(new Set(["idle"]));
  expect(await app.store.due(Infinity, 10)).toEqual([]);
});

test("a chat that is slow to open keeps no other deadline waiting, and the tick waits for it", async () => {
  const store = memoryStore();
  const slow = { chatId: undefined, opened: deferred() };
  const lookUp = async (key, name) => {
    if (key.chatId === slow.chatId) await slow.opened.promise;
    return store.lookUp(key, name);
  };
  const { app, model } = await overdue(30, {}, { store: { ...store, lookUp } });
  model.letGo();
  slow.chatId = "c0";
  const ticked = app.server.tick();
  await expect.poll(() => openQuestions(store)).toBe(1);

  slow.opened.resolve();
  await ticked;
  expect(await statusesIn(store)).toEqual(new Set(["idle"]));
});

test("overlapping ticks and reads share one bound, and each tick waits for the runs", async () => {
  const { app, model, ids } = await overdue(6);
  await app.get("/chats");
  await app.get("/questions");
  for (const id of ids) await app.get(`/chat/${id}`);
  const resumedByThen = () => model.resumed.length - model.held.length;
  const ticks = [app.server.tick().then(resumedByThen), app.server.tick().then(resumedByThen)];
  await holding(model, 2);

  model.letGo();
  expect(await Promise.all(ticks)).toEqual([6, 6]);
  expect(model.mostHeld).toBe(2);
});

test("a person's own message or answer does not wait for a slot", async () => {
  const { app, model } = await overdue(4);
  const ticked = app.server.tick();
  await holding(model, 2);

  const [question] = await app.start("fresh");
  await app.post(`/questions/${question.id}/answer`, { answer: "Blue" });
  expect((await app.settled("fresh")).items.at(-1).text).toBe("Thanks.");

  await app.post("/chat/c3/messages", { text: "Still there?" });
  await holding(model, 3);
  expect(model.resumed.at(-1)).toBe("c3");
  model.letGo();
  await ticked;
});

test("a chat that someone has open gets the next slot", async () => {
  const { app, model } = await overdue(6);
  const ticked = app.server.tick();
  await holding(model, 2);
  const watched = app.server.chat({ userId: "ann", chatId: "c5" });
  watched.subscribe(() => {});
  await expect.poll(() => watched.getState().activeRun?.working).toBe(true);

  model.held[0].resolve();
  await expect.poll(() => model.resumed).toEqual(["c0", "c1", "c5"]);
  model.letGo();
  await ticked;
  await watched.close();
  expect(model.mostHeld).toBe(2);
});

test("a run that asks again gives its slot back", async () => {
  const { app, model } = await overdue(5, { asksTwice: true });
  model.letGo();
  await app.server.tick();
  expect(model.resumed).toHaveLength(5);
  expect(await openQuestions(app.store)).toBe(5);
});

test("the timer serves fresh deadlines and deliveries behind a backlog, without reading it again", async () => {
  const inner = memoryStore();
  const store = { ...inner, read: vi.fn(inner.read), due: vi.fn(inner.due) };
  const closed = [];
  const deliver = async ({ type, chatId }) => void (type === "closed" && closed.push(chatId));
  const options = {
    store,
    channels: [{ name: "log", deliver }],
    limits: { tickMs: 2, leaseMs: 10 * DEADLINE_MS },
  };
  const { app, model, ids, pass } = await overdue(6, {}, options);
  await holding(model, 2);
  await expect.poll(() => closed).toHaveLength(6);

  await app.start("fresh");
  store.read.mockClear();
  pass(DEADLINE_MS);
  await expect.poll(() => closed).toContain("fresh");
  store.due.mockClear();
  await expect.poll(() => store.due.mock.calls.length).toBeGreaterThan(10);
  expect(store.read.mock.calls.filter(([{ chatId }]) => ids.includes(chatId))).toEqual([]);

  model.letGo();
  await expect.poll(() => model.resumed).toHaveLength(7);
  await app.server.close();
});

test("a failed delivery is tried again in a chat whose run waits in line", async () => {
  const delivered = [];
  let isDown = false;
  async function deliver({ type, chatId }) {
    if (isDown) throw new Error("Down");
    if (type === "closed") delivered.push(chatId);
  }
  const onError = vi.fn();
  const { app, model, ids, pass } = await overdue(5, {}, { channels: [{ name: "log", deliver }], onError });
  isDown = true;
  const first = app.server.tick();
  await holding(model, 2);
  await expect.poll(() => onError).toHaveBeenCalledTimes(5);

  isDown = false;
  pass(2000);
  const second = app.server.tick();
  await expect.poll(() => delivered).toEqual(expect.arrayContaining(ids.slice(2)));
  expect(model.resumed).toHaveLength(2);
  model.letGo();
  await Promise.all([first, second]);
});

test("close leaves the rest of a backlog to the next server", async () => {
  const { app, model, ids } = await overdue(6);
  const ticked = app.server.tick();
  await holding(model, 2);
  await allClosed(app.store);
  await app.server.close();
  await ticked;
  expect(model.resumed).toHaveLength(2);

  const next = heldModel();
  const tickedNext = serverFor(next, { store: app.store }).server.tick();
  await holding(next, 2);
  next.letGo();
  await tickedNext;
  expect(next.resumed.toSorted()).toEqual(ids);
  expect(next.mostHeld).toBe(2);
});

test("two servers share a backlog, each within its own bound, and resume each run once", async () => {
  const { app, model, ids } = await overdue(9);
  const other = serverFor(model, { store: app.store });
  const ticks = Promise.all([app.server.tick(), other.server.tick()]);
  await holding(model, 4);
  model.letGo();
  await ticks;
  expect(model.resumed.toSorted()).toEqual(ids);
  expect(model.mostHeld).toBe(4);
});

test("a chat that fails while in line is reported once, and keeps neither its slot nor the others", async () => {
  const inner = memoryStore();
  let isBroken = false;
  const read = (key, ...rest) =>
    isBroken && key.chatId === "c1" ? Promise.reject(new Error("Bad page")) : inner.read(key, ...rest);
  const onError = vi.fn();
  const options = { store: { ...inner, read }, onError, limits: { resumedRuns: 1 } };
  const { app, model } = await overdue(4, {}, options);
  const ticked = app.server.tick();
  await holding(model, 1);
  await allClosed(app.store);
  isBroken = true;
  model.letGo();
  await ticked;
  await app.server.tick();
  expect(model.resumed).toEqual(["c0", "c2", "c3"]);
  expect(onError).toHaveBeenCalledOnce();
});

test("one tick resumes all the runs that the first release left waiting for a process", async () => {
  const { app, model, ids } = await overdue(5);
  const earlier = serverFor(model, { store: app.store, limits: { resumedRuns: 1 } });
  const leaving = earlier.server.tick();
  await allClosed(app.store);
  await earlier.server.close();
  await leaving;
  // Format 1 lists such a chat as due since its last write.
  for (const chatId of ids) {
    const key = { userId: "ann", chatId };
    const { head } = await app.store.read(key, 0, 1);
    const rewritten = { ...head, rev: head.rev + 1 };
    await app.store.write(key, { head: rewritten, events: [], questions: [], wakeAt: Date.now() });
  }

  const ticked = app.server.tick();
  await holding(model, 2);
  model.letGo();
  await ticked;
  expect(await statusesIn(app.store)).toEqual(new Set(["idle"]));
});
