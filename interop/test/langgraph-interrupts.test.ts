// `interrupt()` in a compiled StateGraph.
import { AIMessage } from "@langchain/core/messages";
import { interrupt, MemorySaver, task } from "@langchain/langgraph";
import { chain, memoryStore } from "askback";
import { langGraphAgent } from "askback/langgraph";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { deferred, openChat } from "../../packages/core/test/support/chats";
import { chatWith, graphOf } from "./support/langgraph";

const say = (text) => ({ messages: [new AIMessage(text)] });
const confirm = (payload) => interrupt(payload, { responseSchema: z.boolean() });

/** A graph that asks once, and says as JSON what it got. */
const asking = (payload, responseSchema?) =>
  graphOf({ ask: () => say(JSON.stringify(interrupt(payload, { responseSchema }))) });

describe("what is asked, and what the graph gets", () => {
  const address = z.object({ to: z.object({ zip: z.number() }) });
  test.each([
    ["text", "Your name?", undefined, { kind: "ask", text: "Your name?" }, "Ann", "Ann"],
    [
      "choices",
      { question: "Size?", options: ["S", "M"] },
      undefined,
      { text: "Size?", choices: [{ label: "S" }, { label: "M" }], allowFreeform: false },
      "M",
      "M",
    ],
    [
      "a flat schema",
      "Who?",
      z.object({ age: z.number() }),
      { kind: "form", text: "Who?", schema: { properties: { age: { type: "number" } } } },
      { age: 3 },
      { age: 3 },
    ],
    ["a JSON Schema of one value", "How many?", { type: "integer" }, { kind: "form" }, { value: 0 }, 0],
    [
      "a nested schema",
      "Where?",
      address,
      { kind: "form" },
      { value: '{"to":{"zip":1}}' },
      { to: { zip: 1 } },
    ],
    [
      "a boolean",
      { question: "Send it?", to: "Bo" },
      z.boolean(),
      { kind: "approval", text: "Send it?", tool: "ask", input: { to: "Bo" }, editable: false },
      undefined,
      true,
    ],
    [
      "any other payload",
      { draft: "Hi" },
      undefined,
      { kind: "form", text: expect.stringContaining('"draft": "Hi"'), meta: { draft: "Hi" } },
      { value: "false" },
      false,
    ],
    ["no payload", undefined, undefined, { text: "ask needs an answer." }, { value: "null" }, null],
  ])("%s", async (_, payload, schema, question, answer, received) => {
    const app = chatWith(asking(payload, schema));
    expect((await app.send()).pending).toMatchObject([question]);
    expect((await app.answer(answer)).lastRun).toMatchObject({
      status: "completed",
      text: JSON.stringify(received),
    });
  });

  test('a payload that names no type of answer refuses "no", which code would take as true', async () => {
    const app = chatWith(asking({ question: "Proceed?" }));
    const [question] = (await app.send()).pending;
    expect(await app.chat.answer(question.id, { value: "no" })).toMatchObject({ reason: "invalid" });
  });

  test("a rejected boolean is false", async () => {
    const app = chatWith(asking("Send it?", z.boolean()));
    await app.send();
    expect((await app.decline()).lastRun.text).toBe("false");
  });

  test("an answer that only zod can refuse is asked for again, with the reason", async () => {
    const even = z.object({ seats: z.number().refine((seats) => seats % 2 === 0, "Must be even") });
    const app = chatWith(asking("Seats?", even));
    await app.send();
    const again = await app.answer({ seats: 3 });
    expect(again.items.at(-2).text).toBe("That answer was not accepted. seats: Must be even");
    expect((await app.answer({ seats: 4 })).lastRun.text).toBe('{"seats":4}');
  });
});

describe.each([
  ["text", undefined],
  ["a schema", z.object({ age: z.number() })],
])("no answer to %s", (_, responseSchema) => {
  function setUp(options?) {
    const after = vi.fn();
    const ask = ({ messages }) => {
      if (messages.length > 1) return say(`You said: ${messages.at(-1).text}`);
      after(interrupt("Delete?", { responseSchema }));
    };
    return { after, app: chatWith(graphOf({ ask }), options) };
  }

  test("a skip stops the run, and the next message starts again", async () => {
    const { app, after } = setUp();
    await app.send();
    expect((await app.decline()).lastRun.status).toBe("stopped");
    expect((await app.send("Hello")).lastRun.text).toBe("You said: Hello");
    expect(after).not.toHaveBeenCalled();
  });

  test("a deadline stops the run", async () => {
    const { app, after } = setUp({ askUserTimeoutMs: 1 });
    await app.send();
    await expect.poll(() => app.chat.getState().lastRun?.status).toBe("stopped");
    expect(after).not.toHaveBeenCalled();
  });

  test("a typed message is not lost", async () => {
    const { app, after } = setUp();
    await app.send();
    expect((await app.send("Later")).lastRun.text).toBe("You said: Later");
    expect(after).not.toHaveBeenCalled();
  });
});

describe("one yes answers one interrupt", () => {
  test("also when the node fails between two, and the turn runs again", async () => {
    const between = vi.fn().mockRejectedValueOnce(new Error("Down"));
    const second = vi.fn();
    async function twice() {
      confirm("First?");
      await between();
      second(confirm("Second?"));
    }
    const app = chatWith(graphOf({ twice }));
    await app.send();
    expect((await app.answer()).lastRun.status).toBe("failed");
    expect((await app.retry()).pending).toMatchObject([{ interrupted: true }]);
    expect((await app.answer()).pending).toMatchObject([{ text: "Second?" }]);
    expect(second).not.toHaveBeenCalled();
  });

  test("also when the graph reached its next interrupt, and askback never heard of it", async () => {
    const second = vi.fn();
    const graph = graphOf({ twice: () => void (confirm("First?") && second(confirm("Second?"))) });
    const app = chatWith(graph);
    await app.send();
    const stream = graph.stream.bind(graph);
    vi.spyOn(graph, "stream").mockImplementationOnce(async (input, config) => {
      for await (const chunk of await stream(input, config)) expect(chunk).toBeDefined();
      throw new Error("The connection was lost.");
    });
    await app.answer();
    await app.retry();
    expect((await app.answer()).pending).toMatchObject([{ text: "Second?" }]);
    expect(second).not.toHaveBeenCalled();
  });

  // LangGraph takes a resumed node that wrote nothing for unfinished, and runs it again beside the others.
  test.each([
    [{ topic: "done" }, ["123", "t"]],
    [undefined, ["123", "t", "t", "t"]],
  ])(
    "parallel nodes get their own answers, and none is asked twice (one returns %j)",
    async (update, expected) => {
      const got = [];
      function short() {
        got.push(interrupt("Short?"));
        return update;
      }
      const long = () => void got.push(interrupt("Long 1?") + interrupt("Long 2?") + interrupt("Long 3?"));
      const app = chatWith(graphOf({ long, short }));
      const asked = [];
      let { pending } = await app.send();
      expect(pending).toHaveLength(2);
      while (pending.length) {
        asked.push(pending[0].text);
        ({ pending } = await app.answer(pending[0].text.at(-2)));
      }
      expect(asked).toEqual(["Long 1?", "Short?", "Long 2?", "Long 3?"]);
      expect(got.sort()).toEqual(expected);
    },
  );
});

test("code before interrupt() runs again on a resume, unless it is in a task", async () => {
  const [plain, kept] = [vi.fn(), vi.fn(() => "done")];
  const keep = task("keep", async () => kept());
  async function node() {
    plain();
    await keep();
    interrupt("Name?");
  }
  const app = chatWith(graphOf({ node }));
  await app.send();
  await app.answer("Ann");
  expect([plain.mock.calls.length, kept.mock.calls.length]).toEqual([2, 1]);
});

test("a subgraph can ask", async () => {
  const inner = graphOf({ ask: () => say(`Hello ${interrupt("Name?")}`) }, { checkpointer: undefined });
  const app = chatWith(graphOf({ inner }));
  await app.send();
  const { items } = await app.answer("Ann");
  expect(items.filter(({ role }) => role === "assistant")).toMatchObject([{ text: "Hello Ann" }]);
});

test("a retry does not send the message twice", async () => {
  const reply = vi.fn(({ messages }) => say(messages.map(({ text }) => text).join()));
  const app = chatWith(graphOf({ reply: (state) => reply(state) }));
  await app.send("One");
  reply.mockRejectedValueOnce(new Error("Down"));
  expect((await app.send("Two")).lastRun.error.message).toBe("Down");
  expect((await app.retry()).lastRun.text).toBe("One,One,Two");
});

test("a cancel aborts the node", async () => {
  const started = deferred();
  const app = chatWith(graphOf({ slow: (_, { signal }) => new Promise(() => started.resolve(signal)) }));
  await app.chat.send("Go");
  const signal = await started.promise;
  await app.cancel();
  await expect.poll(() => signal.aborted).toBe(true);
});

test("input and config reach the graph, and the thread stays the chat's", async () => {
  const reply = ({ topic }, { configurable }) =>
    say(`${topic} ${configurable.user} ${configurable.thread_id}`);
  const options = {
    input: (message) => ({ topic: message.toUpperCase() }),
    config: ({ userId }) => ({ configurable: { user: userId, thread_id: "mine" } }),
  };
  const app = chatWith(graphOf({ reply }), options, { userId: "ann" });
  expect((await app.send("cats")).lastRun.text).toMatch(/^CATS ann [\da-f-]{36}$/);
});

test("it nests in a workflow, with a thread for each place", async () => {
  const count = ({ messages }) => say(`${messages.length} ${interrupt("Name?")}`);
  const agent = langGraphAgent(graphOf({ count }), { name: "graph" });
  const chat = openChat({ agent: chain({ name: "both", sequence: [agent, agent] }) });
  await chat.send("Go");
  for (const name of ["Ann", "Bo"]) {
    const [question] = (await chat.settled()).pending;
    expect(question.agentPath).toEqual(["both", "graph"]);
    await chat.answer(question.id, name);
  }
  expect((await chat.settled()).lastRun.text).toBe("1 Bo");
});

describe("a graph that cannot wait", () => {
  const node = () => say("Hi");

  test.each([
    [{ checkpointer: undefined }, "Pass a checkpointer"],
    [{ interruptBefore: ["node"] }, "Call interrupt()"],
    [{ interruptAfter: "*" }, "Call interrupt()"],
  ])("is refused at once: %j", (options, remedy) => {
    expect(() => langGraphAgent(graphOf({ node }, options), { name: "graph" })).toThrow(remedy);
  });

  test("fails at a subgraph's breakpoint, and does not pass it on a retry", async () => {
    const guarded = vi.fn();
    const inner = graphOf({ node: () => guarded() }, { checkpointer: undefined, interruptBefore: ["node"] });
    const app = chatWith(graphOf({ inner }));
    expect((await app.send()).lastRun.error.message).toContain("no question");
    expect((await app.retry()).lastRun.error.message).toContain("no question");
    expect(guarded).not.toHaveBeenCalled();
  });

  test.each([
    ["an answer", async (app) => (await app.chat.settled(), app.answer("Ann"))],
    ["a new message", async (app) => (await app.cancel(), app.send("Hello"))],
  ])("fails on %s when its checkpointer has lost the thread", async (_, goOn) => {
    const ask = vi.fn(() => say(interrupt("Name?")));
    const store = memoryStore();
    const start = () =>
      chatWith(graphOf({ ask: () => ask() }, { checkpointer: new MemorySaver() }), {}, { store });
    const before = start();
    await before.send();
    await before.chat.close();
    expect((await goOn(start())).lastRun.error).toMatchObject({ code: "thread_lost" });
    expect(ask).toHaveBeenCalledOnce();
  });
});
