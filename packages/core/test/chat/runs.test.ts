import { createChat, defineAgent, memoryStore } from "askback";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import {
  agentWith,
  answer,
  ask,
  call,
  calls,
  deferred,
  fakeClock,
  itemsOf,
  lastResults,
  openChat,
  say,
  setUp,
  spyTool,
  start,
  statuses,
  strictModel,
} from "../support/chats";

const texts = (chat) => itemsOf(chat, "message").map(({ text }) => text);

/** A chat whose first call is running, and finishes when the test says. */
async function busy(steps, agentOptions = {}, chatOptions = {}) {
  const [slow, started] = [deferred(), deferred()];
  const tools = { work: spyTool() };
  tools.work.execute.mockImplementationOnce((_, context) => {
    started.resolve(context);
    return slow.promise;
  });
  const parts = setUp([calls(call("work")), ...steps], { tools, ...agentOptions }, chatOptions);
  await parts.chat.send("Go");
  return { ...parts, tools, slow, context: await started.promise };
}

test("a chat does nothing until it is used", () => {
  const touched = vi.fn();
  const chat = createChat({
    store: new Proxy(memoryStore(), { get: touched }),
    agent: agentWith(strictModel([])),
  });
  expect(chat.getState().status).toBe("loading");
  expect(touched).not.toHaveBeenCalled();
});

test("the first delta shows at once, and the rest are merged", async () => {
  fakeClock();
  const text = "word ".repeat(100);
  const chat = openChat({ agent: agentWith(strictModel([say(text)], { delayMs: 4 })) });
  const seen = new Set();
  chat.subscribe(({ items }) => items[1] && seen.add(items[1].text));
  await chat.send("Go");
  await vi.advanceTimersByTimeAsync(4);
  expect([...seen]).toEqual(["word "]);
  await vi.advanceTimersByTimeAsync(400);
  expect(seen.size).toBe(9);
  expect(itemsOf(chat, "message")[1]).toMatchObject({ text, state: "done" });
});

test("usage adds up over a run, instructions see RunInfo, and a later run sees the earlier one", async () => {
  const usage = { inputTokens: 3, outputTokens: 1 };
  const instructions = async ({ userId, page }) => `${userId} on ${page}`;
  const { chat, model } = setUp(
    [{ ...calls(ask("Name?")), usage }, { text: "Hi", usage }, say("Bye")],
    { instructions },
    { userId: "ann" },
  );
  await chat.send("Go", { page: "/home" });
  const { lastRun } = await answer(chat, (await chat.settled()).pending[0], "Ann");
  expect(lastRun.usage).toEqual({ inputTokens: 6, outputTokens: 2 });
  expect(model.requests[1].instructions).toBe("ann on /home");
  await chat.run("Next");
  expect(model.requests[2].messages.slice(0, 3)).toEqual(model.requests[1].messages);
});

test("messages sent during a run are queued, each for a run of its own; the same id is sent once", async () => {
  const { chat, slow } = await busy([say("A"), say("B"), say("C")]);
  await chat.send("Second", { id: "m2" });
  await chat.send("Second", { id: "m2" });
  const third = chat.run("Third");
  await expect
    .poll(() => itemsOf(chat, "message").map(({ state }) => state))
    .toEqual(["done", "queued", "queued"]);
  slow.resolve();
  expect((await third).text).toBe("C");
  expect(texts(chat)).toEqual(["Go", "A", "Second", "B", "Third", "C"]);
});

test("a failed run holds the queue, and retry carries it on without running a call again", async () => {
  const { chat, slow, tools } = await busy([new Error("Overloaded"), say("A"), say("B")]);
  await chat.send("Second");
  slow.resolve();
  const failed = (await chat.settled()).lastRun;
  expect(failed).toMatchObject({ status: "failed", error: { message: "Overloaded", retryable: true } });
  expect(itemsOf(chat, "message")[1].state).toBe("queued");
  const ended = vi.fn();
  chat.on("runEnded", ended);
  await chat.retry();
  await chat.settled();
  expect(ended.mock.calls.map(([run]) => [run.id === failed.id, run.text])).toEqual([
    [true, "A"],
    [false, "B"],
  ]);
  expect(tools.work.execute).toHaveBeenCalledOnce();
});

test("a new message releases a held queue, in order", async () => {
  const { chat, slow } = await busy([new Error("Overloaded"), say("B"), say("C")]);
  await chat.send("Second");
  slow.resolve();
  await chat.settled();
  await start(chat, "Third");
  expect(texts(chat)).toEqual(["Go", "Second", "B", "Third", "C"]);
});

test("cancel aborts the call, drops the queue, and tells the model that it may have happened", async () => {
  const { chat, model, context } = await busy([say("Hello")]);
  await chat.send("Queued");
  await chat.cancel();
  expect(chat.getState()).toMatchObject({ status: "idle", lastRun: { status: "cancelled" } });
  expect(context.signal.aborted).toBe(true);
  expect(itemsOf(chat, "tool")[0].status).toBe("interrupted");
  await start(chat, "Next");
  expect(texts(chat)).toEqual(["Go", "Next", "Hello"]);
  expect(lastResults(model)[0]).toContain("may have happened");
});

test.each(["", "Half a "])("after a cancel during %j, the model is sent only what it said", async (said) => {
  const next = strictModel([say("Hello")]);
  const generate = vi
    .fn(next.generate)
    .mockImplementationOnce((_, { onText }) => new Promise(() => onText(said)));
  const chat = openChat({ agent: agentWith({ generate }) });
  await chat.send("Go");
  await expect.poll(() => generate.mock.calls.length && texts(chat).join("")).toBe(`Go${said}`);
  await chat.cancel();
  await start(chat, "Next");
  expect(next.requests[0].messages.map(({ text }) => text)).toEqual(["Go", said, "Next"].filter(Boolean));
});

test("pause takes hold before the next call, and outlives a restart", async () => {
  const { chat, model, slow, store, agent } = await busy([say("Done")]);
  await chat.pause();
  slow.resolve();
  expect((await chat.settled()).status).toBe("paused");
  await chat.close();
  expect(model.requests).toHaveLength(1);
  const next = openChat({ store, agent });
  await next.resume();
  expect((await next.settled()).lastRun.text).toBe("Done");
});

test("an approval given while paused runs only after resume", async () => {
  const tools = { pay: spyTool({ needsApproval: true }) };
  const { chat } = setUp([calls(call("pay")), say("Done")], { tools });
  const [question] = await start(chat);
  await chat.pause();
  expect((await answer(chat, question)).status).toBe("paused");
  expect(tools.pay.execute).not.toHaveBeenCalled();
  await chat.resume();
  await chat.settled();
  expect(tools.pay.execute).toHaveBeenCalledOnce();
});

test("switchAgent cancels, and the new agent sees the chat so far", async () => {
  const billing = strictModel([say("Billing here")]);
  const agents = [agentWith(strictModel([calls(ask("Name?"))])), agentWith(billing, { name: "billing" })];
  const chat = openChat({ agents });
  await start(chat);
  await expect(chat.switchAgent("sales")).rejects.toThrow("assistant, billing");
  expect(statuses(chat)).toEqual(["pending"]);
  await chat.switchAgent("billing");
  expect(chat.getState()).toMatchObject({ agent: "billing", pending: [], lastRun: { status: "cancelled" } });
  await start(chat, "Invoice");
  expect(lastResults(billing)).toEqual(["Cancelled before the user answered."]);
});

test("a silent call fails the run, progress is a sign of life, and a retry asks before running it again", async () => {
  fakeClock();
  const { chat, context } = await busy([], { inactivityTimeoutMs: 1000 });
  await vi.advanceTimersByTimeAsync(900);
  context.progress("Half way");
  await vi.advanceTimersByTimeAsync(900);
  expect(itemsOf(chat, "tool")).toMatchObject([{ status: "running", progress: "Half way" }]);
  await vi.advanceTimersByTimeAsync(100);
  expect((await chat.settled()).lastRun.error.message).toContain("No activity");
  await chat.retry();
  expect((await chat.settled()).pending).toMatchObject([{ interrupted: true }]);
});

test("a throw, and a result that is not JSON, become error results", async () => {
  const circle = {};
  circle.self = circle;
  const tools = {
    a: spyTool({ execute: () => Promise.reject(new Error("No disk")) }),
    b: spyTool({ execute: () => circle }),
  };
  const { chat, model } = setUp([calls(call("a"), call("b")), say("Sorry")], { tools });
  expect((await chat.run("Go")).status).toBe("completed");
  expect(lastResults(model)).toEqual([
    "Error: No disk",
    expect.stringContaining("cannot be written as JSON"),
  ]);
});

test("three malformed steps in a row fail the run, and a retry asks the model again", async () => {
  const tools = { work: spyTool({ input: z.object({ n: z.number() }) }) };
  const bad = [calls(call("constructor")), calls(call("work", "[")), calls(call("work", { n: "x" }))];
  const { chat, model } = setUp([bad[0], bad[1], calls(call("work", { n: 1 })), ...bad, say("Done")], {
    tools,
  });
  expect((await chat.run("Go")).error).toMatchObject({
    code: "malformed_calls",
    message: expect.stringContaining("n: "),
  });
  expect(model.requests).toHaveLength(6);
  await chat.retry();
  expect((await chat.settled()).lastRun.status).toBe("completed");
});

test("close lets a running call finish, and the next process raises no false alarm", async () => {
  const { chat, slow, store, agent, tools } = await busy([say("Done")], {}, { limits: { closeMs: 60_000 } });
  const closed = chat.close();
  slow.resolve("kept");
  await closed;
  expect(await openChat({ store, agent }).settled()).toMatchObject({
    pending: [],
    lastRun: { status: "completed" },
  });
  expect(tools.work.execute).toHaveBeenCalledOnce();
});

test("a closed chat holds no timer, and works again when used", async () => {
  fakeClock();
  const { chat } = setUp([calls(ask("Name?")), say("Done")]);
  const [question] = await start(chat);
  await chat.close();
  expect(vi.getTimerCount()).toBe(0);
  expect((await answer(chat, question, "Ann")).lastRun.text).toBe("Done");
  await vi.advanceTimersByTimeAsync(0);
  expect(vi.getTimerCount()).toBe(0);
});

test("bad input gets a clear error", async () => {
  const model = strictModel([]);
  const base = { name: "a", instructions: "", model };
  expect(() => defineAgent({ ...base, model: undefined })).toThrow("needs a model");
  expect(() => defineAgent({ ...base, pauseAfter: { toolCalls: 0 } })).toThrow("pauseAfter.toolCalls");
  expect(() => defineAgent({ ...base, tools: { "a b": spyTool() } })).toThrow("letters, digits");
  expect(() => defineAgent({ ...base, tools: { a: spyTool({ input: z.string() }) } })).toThrow(
    "object schema",
  );
  expect(() => createChat({ agents: [defineAgent(base), defineAgent(base)] })).toThrow(
    'two agents named "a"',
  );
  expect(() => createChat({ limits: { lease: 1 } })).toThrow('no limit "lease"');
  await expect(openChat({ agent: defineAgent(base) }).send(" ")).rejects.toThrow("blank");
});

test("a chat whose store was cleared under it starts over", async () => {
  let inner = memoryStore();
  const store = {
    ...inner,
    read: (...args) => inner.read(...args),
    write: (...args) => inner.write(...args),
  };
  const { chat } = setUp([calls(ask("Name?")), say("Hello")], {}, { store });
  const [question] = await start(chat);
  inner = memoryStore();
  expect(await chat.answer(question.id, "Ann")).toEqual({ ok: false, reason: "unknown" });
  await start(chat, "Again");
  expect(texts(chat)).toEqual(["Again", "Hello"]);
});

test("a retry replaces the half reply of the attempt that failed", async () => {
  const next = strictModel([say("Whole reply")]);
  const generate = vi.fn(next.generate).mockImplementationOnce(async (_, { onText }) => {
    onText("Half");
    throw new Error("Dropped");
  });
  const chat = openChat({ agent: agentWith({ generate }) });
  await start(chat);
  expect(itemsOf(chat, "message")[1]).toMatchObject({ text: "Half", state: "done" });
  await chat.retry();
  await chat.settled();
  expect(texts(chat)).toEqual(["Go", "Whole reply"]);
});

test("close rejects a run that still waits, and does not wait for a readOnly call", async () => {
  const started = deferred();
  const tools = { look: spyTool({ readOnly: true, execute: () => new Promise(() => started.resolve()) }) };
  const { chat } = setUp([calls(call("look"))], { tools }, { limits: { closeMs: 3_600_000 } });
  const run = chat.run("Go");
  await started.promise;
  await chat.close();
  await expect(run).rejects.toMatchObject({ code: "closed" });
});

test("a pause that comes while instructions load holds the model call", async () => {
  const { chat, model } = setUp([], { instructions: () => chat.pause().then(() => "Help.") });
  await start(chat);
  expect([chat.getState().status, model.requests]).toEqual(["paused", []]);
});

test("a run whose message only answers outside code has no earlier run's result", async () => {
  const { chat } = setUp([say("Earlier")]);
  await chat.run("Go");
  const asked = chat.ask("Name?");
  expect((await chat.run("Ann")).text).toBe("");
  expect((await asked).feedback).toBe("Ann");
});

test("a made-up name that no provider would take back is mended, and runs nothing", async () => {
  const tools = { a_b: spyTool() };
  const { chat, model } = setUp([calls(call("a.b"), call("")), say("Sorry")], { tools });
  await chat.run("Go");
  expect(model.requests[1].messages[1].toolCalls.map(({ name }) => name)).toEqual(["a_b", "unnamed"]);
  expect(tools.a_b.execute).not.toHaveBeenCalled();
});
