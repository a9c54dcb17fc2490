// Tool calls, `ask_user` and the approval middleware, beyond what the conformance suite tries.
import { StructuredTool } from "@langchain/core/tools";
import { interrupt, MemorySaver, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { askUserTool } from "askback/langgraph";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { deferred } from "../../packages/core/test/support/chats";
import { calls, chatWith, graphOf, OUTAGE, scriptedChatModel } from "./support/langgraph";

const DONE = { text: "Done." };
const PAY = ["pay", { amount: 5 }];
const ASK = ["ask_user", { question: "Size?", choices: ["S", "M"] }];
const toolsOf = ({ items }) => items.filter(({ type }) => type === "tool");

function spyTool(name, schema = z.object({})) {
  const run = vi.fn(() => `${name} ran`);
  return { run, tool: tool((input) => run(input), { name, description: "A tool.", schema }) };
}

async function setUp(
  script,
  { interruptMode, approval = true, nested = false } = {},
  options = {},
  chatOptions = {},
) {
  const { model, ...provider } = await scriptedChatModel(script);
  const [pay, look] = [spyTool("pay", z.object({ amount: z.number() })), spyTool("look")];
  const agent = createAgent({
    model,
    tools: [pay.tool, look.tool, askUserTool()],
    middleware: [humanInTheLoopMiddleware({ interruptOn: { pay: approval }, interruptMode })],
    checkpointer: nested ? undefined : new MemorySaver(),
  });
  const app = chatWith(nested ? graphOf({ agent: agent.graph }) : agent, options, chatOptions);
  return { ...provider, app, pay: pay.run, look: look.run };
}

describe.each(["batched", "per_call"])("the middleware, %s", (interruptMode) => {
  const allowing = (...allowedDecisions) => ({ interruptMode, approval: { allowedDecisions } });

  test("the card has the app's description, and no edit unless that is allowed", async () => {
    const approval = { allowedDecisions: ["approve", "reject"], description: "Pay the invoice?" };
    const { app } = await setUp([calls(PAY)], { interruptMode, approval });
    expect((await app.send()).pending).toMatchObject([{ text: "Pay the invoice?", editable: false }]);
  });

  test("the default description is left out, since the card shows the same", async () => {
    const { app } = await setUp([calls(PAY)], { interruptMode });
    expect((await app.send()).pending[0].text).not.toContain("Args");
  });

  test("a rejection that is not allowed stops the run", async () => {
    const { app, pay } = await setUp([calls(PAY), DONE], allowing("approve"));
    await app.send();
    const stopped = await app.decline();
    expect(stopped.lastRun.status).toBe("stopped");
    expect(toolsOf(stopped)).toMatchObject([{ status: "skipped" }]);
    expect((await app.send("Hello")).lastRun.text).toBe("Done.");
    expect(pay).not.toHaveBeenCalled();
  });

  test("where only an edit is allowed, a yes runs the call as it is", async () => {
    const { app, pay } = await setUp([calls(PAY), DONE], allowing("edit"));
    await app.send();
    await app.answer();
    expect(pay.mock.calls).toEqual([[{ amount: 5 }]]);
  });

  test("where only a response is allowed, the person's words are the result", async () => {
    const { app, pay, history } = await setUp([calls(PAY), DONE], allowing("respond"));
    expect((await app.send()).pending).toMatchObject([{ kind: "ask" }]);
    await app.answer("I paid in cash");
    expect(history().at(-1)).toBe("tool: User answered: I paid in cash");
    expect(pay).not.toHaveBeenCalled();
  });

  test("an edit that does not fit the tool never runs, and never fails the run", async () => {
    const { app, pay } = await setUp([calls(PAY), DONE], { interruptMode });
    const [question] = (await app.send()).pending;
    await app.chat.answer(question.id, { input: { amount: "five" } });
    const state = await app.chat.settled();
    // Only a single call's interrupt carries the tool's schema. In a batch, the model is told of the fault.
    if (interruptMode === "per_call") expect(state.pending).toMatchObject([{ tool: "pay" }]);
    else expect([state.lastRun.status, toolsOf(state)[0].status]).toEqual(["completed", "failed"]);
    expect(pay).not.toHaveBeenCalled();
  });

  test("a tool's throw reaches onError once, as it was thrown", async () => {
    const onError = vi.fn();
    const { app, pay } = await setUp([calls(PAY), DONE], { interruptMode }, {}, { onError });
    const failure = new Error("The bank is down");
    pay.mockRejectedValue(failure);
    await app.send();
    expect(toolsOf(await app.answer())).toMatchObject([{ status: "failed", error: failure.message }]);
    const fromTools = onError.mock.calls.filter(([, { source }]) => source === "tool");
    expect(fromTools.map(([error]) => error)).toEqual([failure]);
  });

  test("two calls with the same arguments are decided one by one", async () => {
    const { app, pay } = await setUp([calls(PAY, PAY), DONE], { interruptMode });
    await app.send();
    await app.decline();
    expect(toolsOf(await app.answer()).map(({ status }) => status)).toEqual(["skipped", "done"]);
    expect(pay).toHaveBeenCalledOnce();
  });

  test("it asks from inside a subgraph, and the call is shown once", async () => {
    const { app, pay } = await setUp([calls(PAY), DONE], { interruptMode, nested: true });
    await app.send();
    const done = await app.answer();
    expect(done.lastRun).toMatchObject({ text: "Done.", usage: { inputTokens: 20 } });
    expect(done.items.filter(({ role }) => role === "assistant")).toMatchObject([{ text: "Done." }]);
    expect(toolsOf(done)).toMatchObject([{ name: "pay", status: "done" }]);
    expect(pay).toHaveBeenCalledOnce();
  });

  test("after a failure behind an approved call, a new message follows its result", async () => {
    const { app, history } = await setUp([calls(PAY), OUTAGE, DONE], { interruptMode });
    await app.send();
    await app.answer();
    await app.send("So?");
    expect(history().slice(-3)).toEqual(["tool: pay ran", "assistant: (No reply.)", "user: So?"]);
  });

  test("a message typed at a checkpoint takes the place of the yes", async () => {
    const pauseAfter = { toolCalls: 1 };
    const { app, pay, history } = await setUp([calls(PAY), DONE], { interruptMode }, { pauseAfter });
    await app.send();
    expect((await app.answer()).pending).toMatchObject([{ kind: "checkpoint" }]);
    await app.send("Wait");
    expect(history().at(-1)).toContain("Wait");
    expect(pay).not.toHaveBeenCalled();
  });
});

test("an approved tool that throws is asked about, and words typed there reach the model", async () => {
  const { app, pay, history } = await setUp([calls(PAY), DONE], { interruptMode: "per_call" });
  pay.mockRejectedValue(new Error("The bank is down."));
  await app.send();
  expect((await app.answer()).lastRun.error.message).toContain("The bank is down.");
  expect((await app.retry()).pending).toMatchObject([{ tool: "pay", interrupted: true }]);
  await app.send("Leave it");
  expect(history().slice(-3).join()).toMatch(/may have happened.*user: Leave it$/);
  expect(pay).toHaveBeenCalledOnce();
});

test("after a cancel, a call that had finished keeps its result", async () => {
  const { app, look, history } = await setUp([calls(["look"], ASK), DONE]);
  await app.send();
  await app.cancel();
  await app.send("Hello");
  expect(history().slice(2)).toEqual([
    "tool: look ran",
    "tool: Cancelled before the user answered.",
    "assistant: (No reply.)",
    "user: Hello",
  ]);
  expect(look).toHaveBeenCalledOnce();
});

test("a new message after a failed one is a valid history", async () => {
  const { app, history } = await setUp([OUTAGE, DONE]);
  await app.send("One");
  const { items } = await app.send("Two");
  expect(history()).toEqual(["user: One", "assistant: (No reply.)", "user: Two"]);
  expect(items.filter(({ role }) => role === "assistant")).toMatchObject([{ text: "Done." }]);
});

test("a finished tool does not run again on a retry", async () => {
  const { app, look } = await setUp([calls(["look"]), OUTAGE, DONE]);
  await app.send();
  const done = await app.retry();
  expect(done.lastRun.text).toBe("Done.");
  expect(toolsOf(done)).toMatchObject([{ name: "look", input: {}, status: "done", output: "look ran" }]);
  expect(look).toHaveBeenCalledOnce();
});

test("text shows while the model is still writing", async () => {
  const finish = deferred();
  async function* chunks() {
    yield { choices: [{ index: 0, delta: { role: "assistant", content: "Half" } }] };
    await finish.promise;
    yield { choices: [{ index: 0, delta: { content: " and half" }, finish_reason: "stop" }] };
  }
  const { app } = await setUp([{ chunks: chunks() }]);
  await app.chat.send("Go");
  await expect
    .poll(() => app.chat.getState().items.at(-1))
    .toMatchObject({ text: "Half", state: "streaming" });
  finish.resolve();
  expect((await app.chat.settled()).items.at(-1).text).toBe("Half and half");
});

test("a tool that calls interrupt() shows as waiting, and its own model is not heard", async () => {
  const { model } = await scriptedChatModel([calls(["write"]), { text: "A draft" }, DONE]);
  const write = async () => (await model.invoke(interrupt("About what?"))).text;
  const tools = [tool(write, { name: "write", description: "Writes.", schema: z.object({}) })];
  const app = chatWith(createAgent({ model, tools, checkpointer: new MemorySaver() }));
  expect(toolsOf(await app.send())).toMatchObject([{ status: "running", waiting: true }]);
  const done = await app.answer("Cats");
  expect(toolsOf(done)).toMatchObject([{ status: "done", output: "A draft" }]);
  expect(done.items.filter(({ role }) => role === "assistant")).toMatchObject([{ text: "Done." }]);
  expect(done.lastRun.usage.inputTokens).toBe(30);
});

describe("ask_user", () => {
  test("is a tool of the app's own copy of LangChain", () => {
    expect(askUserTool()).toBeInstanceOf(StructuredTool);
  });

  test("reads arguments that its schema would refuse, and is shown only as a card", async () => {
    const { app, history } = await setUp([calls(ASK), DONE]);
    const waiting = await app.send();
    expect(waiting.pending).toMatchObject([{ choices: [{ label: "S" }, { label: "M" }] }]);
    expect(toolsOf(await app.decline())).toEqual([]);
    expect(history().at(-1)).toBe("tool: User declined to answer.");
  });

  test("tells the model what is wrong with arguments that cannot be read", async () => {
    const { app, history } = await setUp([calls(["ask_user", { choices: ["S"] }]), DONE]);
    expect((await app.send()).lastRun.text).toBe("Done.");
    expect(history().at(-1)).toMatch(/^tool: Error: .*"question"/);
  });

  async function handWritten(script, route) {
    const { model, history } = await scriptedChatModel(script);
    const look = spyTool("look");
    const tools = [askUserTool(), look.tool];
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("model", async ({ messages }) => ({ messages: await model.bindTools(tools).invoke(messages) }))
      .addNode("tools", new ToolNode(tools))
      .addEdge(START, "model")
      .addConditionalEdges("model", route)
      .addEdge("tools", "model")
      .compile({ checkpointer: new MemorySaver() });
    return { app: chatWith(graph), history, look: look.run };
  }

  test("works in a ToolNode, where each of two calls gets its own answer", async () => {
    const step = calls(ASK, ["ask_user", { question: "Colour?" }]);
    const { app, history } = await handWritten([step, DONE], toolsCondition);
    expect((await app.send()).pending).toMatchObject([{ text: "Size?" }]);
    expect((await app.answer("M")).pending).toMatchObject([{ text: "Colour?" }]);
    await app.answer("Red");
    expect(history().slice(-2)).toEqual(["tool: User answered: M", "tool: User answered: Red"]);
  });

  test("a ToolNode runs a step's other calls again after the answer, unless each has a Send", async () => {
    const eachCall = ({ messages }) =>
      messages.at(-1).tool_calls.map((call) => new Send("tools", { lg_tool_call: call }));
    for (const [route, runs] of [
      [toolsCondition, 2],
      [eachCall, 1],
    ]) {
      const { app, look } = await handWritten([calls(["look"], ASK), DONE], route);
      await app.send();
      expect((await app.answer("M")).lastRun.text).toBe("Done.");
      expect(look).toHaveBeenCalledTimes(runs);
    }
  });
});

test("a graph that fails while its checkpointer is slow to read still shows all that it did", async () => {
  const { model } = await scriptedChatModel([calls(PAY), { text: "Paid.", ...calls(["look"]) }, OUTAGE]);
  const pay = spyTool("pay", z.object({ amount: z.number() }));
  const agent = createAgent({
    model,
    tools: [pay.tool, spyTool("look").tool],
    middleware: [humanInTheLoopMiddleware({ interruptOn: { pay: true } })],
    checkpointer: new MemorySaver(),
  });
  const modelFailed = deferred();
  const slowGraph = {
    checkpointer: agent.checkpointer,
    stream: (input, config) => agent.stream(input, config),
    async getState(config) {
      if (pay.run.mock.calls.length) await modelFailed.promise;
      return agent.getState(config);
    },
  };
  const callbacks = [{ handleLLMError: () => void setImmediate(modelFailed.resolve) }];
  const app = chatWith(slowGraph, { config: () => ({ callbacks }) });
  await app.send();
  const failed = await app.answer();
  expect(failed.lastRun.status).toBe("failed");
  expect(toolsOf(failed)).toMatchObject([
    { name: "pay", status: "done" },
    { name: "look", status: "done" },
  ]);
  expect(failed.items).toContainEqual(expect.objectContaining({ role: "assistant", text: "Paid." }));
});
