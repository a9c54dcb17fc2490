import { agentTool, externalAgent, memoryStore, workflow } from "askback";
import { expect, test, vi } from "vitest";
import { shorten } from "#core/run/shorten";
import {
  agentWith,
  answer,
  call,
  calls,
  fakeClock,
  itemsOf,
  lastResults,
  openChat,
  say,
  setUp,
  spyTool,
  start,
} from "../support/chats";

const limits = { replyLength: 1000, resultLength: 1000, progressLength: 100 };
const onError = () => {};
const notices = (chat) => itemsOf(chat, "notice").map(({ code }) => code);
const rows = (count) => Array.from({ length: count }, (_, id) => ({ id, name: `Row ${id}` }));

async function longestRecord(store) {
  const { events } = await store.read({ userId: "", chatId: "chat" }, 0);
  expect(events.length).toBeGreaterThan(0);
  return Math.max(...events.map((event) => JSON.stringify(event).length));
}

/** A scripted model that streams without end, until it has been told that its reply was too long. */
function rambler(listener, { learns = true } = {}) {
  const requests = [];
  async function generate(request, stream) {
    requests.push(request);
    if (learns && requests.length > 1) return { text: "In short: yes.", toolCalls: [] };
    while (!stream.signal.aborted) await stream[listener]("😀 on ");
    throw stream.signal.reason;
  }
  return { requests, generate };
}

test("a reply without end is cut off; the person keeps it, and the model is told", async () => {
  const model = rambler("onText");
  const chat = openChat({ agent: agentWith(model, { humanInput: false }), limits: { replyLength: 997 } });
  expect(await chat.run("Go")).toMatchObject({ status: "completed", text: "In short: yes." });
  expect(itemsOf(chat, "message")[1]).toMatchObject({ text: "😀 on ".repeat(166), state: "done" });
  expect(notices(chat)).toEqual(["truncated"]);
  expect(model.requests[1].messages.at(-1).text).toContain("passed 997 characters");
});

test.each(["onReasoning", "onArguments"])("%s counts too, although it is not shown", async (listener) => {
  const model = rambler(listener);
  const chat = openChat({ agent: agentWith(model), limits });
  expect((await chat.run("Go")).text).toBe("In short: yes.");
  expect(model.requests[1].messages.at(-1).text).toContain("too long");
});

test("a model that stays too long fails its run after three replies", async () => {
  const model = rambler("onText", { learns: false });
  const chat = openChat({ agent: agentWith(model), limits, onError });
  await start(chat);
  expect(chat.getState().lastRun.error).toMatchObject({ code: "reply_too_long", retryable: true });
  expect(model.requests).toHaveLength(3);
});

test("a reply of exactly the limit is whole", async () => {
  const { chat } = setUp([say("x".repeat(1000))], {}, { limits });
  expect((await chat.run("Go")).text).toHaveLength(1000);
  expect(notices(chat)).toEqual([]);
});

test("calls whose arguments are too long are neither run nor stored", async () => {
  const tools = { save: spyTool() };
  const steps = [calls(call("save", { body: "x".repeat(50_000) })), say("Sorry")];
  const { chat, model, store } = setUp(steps, { tools }, { limits });
  await chat.run("Go");
  expect(tools.save.execute).not.toHaveBeenCalled();
  expect(model.requests[1].messages.at(-1).text).toContain("none of its calls was run");
  expect(await longestRecord(store)).toBeLessThan(1000);
});

test("by default a result of 10 MB leaves records of about 2 MB, and a request that a model can read", async () => {
  const tools = { dump: spyTool({ execute: () => "x".repeat(10_000_000) }) };
  const { chat, model, store } = setUp([calls(call("dump")), say("Done")], { tools });
  await chat.run("Go");
  expect(await longestRecord(store)).toBeLessThan(2_100_000);
  expect(lastResults(model)[0]).toMatch(/^The call succeeded, but its result of 10000000 characters/);
  expect(lastResults(model)[0].length).toBeLessThan(51_000);
});

test("a result that is too long keeps its shape and its short members, and the call is done", async () => {
  const tools = { list: spyTool({ execute: () => ({ rows: rows(500), total: 500 }) }) };
  const { chat, model } = setUp([calls(call("list")), say("Done")], { tools }, { limits });
  await chat.run("Go");
  const [{ status, output }] = itemsOf(chat, "tool");
  expect(status).toBe("done");
  expect(output).toEqual({ rows: rows(38), total: 500 });
  expect(lastResults(model)[0]).toContain('"total":500');
  expect(notices(chat)).toEqual(["truncated"]);
});

test.each([
  ["a table of many keys", Object.fromEntries(rows(5000).map((row) => [row.name, row]))],
  ["one long item", [{ id: 1, body: "x".repeat(50_000) }, { id: 2 }]],
  ["several long members", { a: "x".repeat(9000), b: rows(900), c: { d: "y".repeat(9000) } }],
  ["many empty texts", Array(9000).fill("")],
])("shortening %s uses most of the room, and little more", (_, value) => {
  const { length } = JSON.stringify(shorten(value, 2000));
  expect(length).toBeGreaterThan(1800);
  expect(length).toBeLessThan(2200);
});

test("toModelOutput gets the whole result, and what it makes is kept", async () => {
  const toModelOutput = (all) => `${all.length} rows`;
  const tools = { list: spyTool({ execute: () => rows(500), toModelOutput }) };
  const { chat, model } = setUp([calls(call("list")), say("Done")], { tools }, { limits });
  await chat.run("Go");
  expect(lastResults(model)).toEqual(["500 rows"]);
});

test("a thrown message and a progress text are bounded too", async () => {
  async function execute(_, { progress }) {
    progress(`${"old ".repeat(5000)}newest`);
    await expect.poll(() => itemsOf(chat, "tool")[0].progress).toMatch(/^….{94}newest$/);
    throw new Error("Bad row. ".repeat(5000));
  }
  const tools = { work: spyTool({ execute }) };
  const { chat, model, store } = setUp([calls(call("work")), say("Done")], { tools }, { limits, onError });
  await chat.run("Go");
  expect(lastResults(model)[0]).toMatch(/^Error: Bad row\..*was cut/s);
  expect(await longestRecord(store)).toBeLessThan(1400);
});

test("a cut leaves no part of a secret", async () => {
  const schema = { type: "object", properties: { key: { type: "string", format: "password" } } };
  async function execute(_, { ask }) {
    const { answer } = await ask({ kind: "form", text: "Key?", schema });
    return `${"x".repeat(990)}${answer.key}${"y".repeat(500)}`;
  }
  const tools = { work: spyTool({ execute }) };
  const { chat, model } = setUp(
    [calls(call("work")), say("Done")],
    { tools },
    { limits, secretKey: "k".repeat(32) },
  );
  const [question] = await start(chat);
  await answer(chat, question, { key: "hunter2-hunter2-hunter2" });
  expect(notices(chat)).toEqual(["truncated"]);
  expect(JSON.stringify([chat.getState(), model.requests])).not.toContain("hunter");
});

test("a workflow's step fails with the fact that it ran, and a retry asks before it runs again", async () => {
  const load = vi.fn(() => rows(500));
  const agent = workflow({ name: "import", execute: async (_, { step }) => void (await step("load", load)) });
  const chat = openChat({ agent, store: memoryStore(), limits, onError });
  await start(chat);
  expect(chat.getState().lastRun.error.message).toMatch(/^It ran, but .* limits\.resultLength/);
  await chat.retry();
  expect((await chat.settled()).pending).toMatchObject([{ interrupted: true }]);
  expect(load).toHaveBeenCalledOnce();
});

test("a workflow's text is cut, as a tool's result and as a run's", async () => {
  const wordy = workflow({ name: "wordy", execute: () => "x".repeat(50_000) });
  const tools = { wordy: agentTool(wordy, { description: "Writes." }) };
  const { chat, model, store } = setUp(
    [calls(call("wordy", { request: "Go" })), say("Done")],
    { tools },
    { limits },
  );
  await chat.run("Go");
  expect(lastResults(model)[0]).toContain("succeeded, but its result of 50000 characters");
  expect(itemsOf(chat, "tool")[0].status).toBe("done");
  expect(await longestRecord(store)).toBeLessThan(2600);

  expect((await openChat({ agent: wordy, limits }).run("Go")).text).toMatch(/^x{1000}\n\n\[The rest was cut/);
});

test("an external agent's text and tool output are cut, and its turn goes on", async () => {
  async function turn({ text, tool }) {
    tool({ id: "1", name: "list", input: {}, status: "done", output: rows(500) });
    for (let count = 0; count < 5000; count++) text("word ");
    return {};
  }
  const store = memoryStore();
  const chat = openChat({ agent: externalAgent({ name: "other", turn }), store, limits });
  const { status, text } = await chat.run("Go");
  expect(status).toBe("completed");
  expect(text).toMatch(/^(word ){200}\n\n\[The rest was cut/);
  expect(itemsOf(chat, "message").map((item) => item.text)).toEqual(["Go", text]);
  expect(itemsOf(chat, "tool")[0].output).toEqual(rows(39));
  expect(await longestRecord(store)).toBeLessThan(1400);
});

test("an external agent that never stops talking times out", async () => {
  fakeClock();
  const turn = ({ text }) => new Promise(() => setInterval(() => text("word ".repeat(100)), 1000));
  const agent = externalAgent({ name: "other", turn, inactivityTimeoutMs: 5000 });
  const chat = openChat({ agent, limits, onError });
  await chat.send("Go");
  await vi.advanceTimersByTimeAsync(10_000);
  expect((await chat.settled()).lastRun.error.code).toBe("inactivity");
});

test("what was stored under a higher limit is replayed whole", async () => {
  const agent = workflow({
    name: "import",
    async execute(_, { step, confirm }) {
      const all = await step("load", () => rows(500));
      await confirm("sure", "Import?");
      return `${all.length} rows`;
    },
  });
  const store = memoryStore();
  const first = openChat({ agent, store });
  const [question] = await start(first);
  await first.close();
  expect((await answer(openChat({ agent, store, limits }), question)).lastRun.text).toBe("500 rows");
});
