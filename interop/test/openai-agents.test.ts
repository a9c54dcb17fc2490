import { handoff } from "@openai/agents";
import { askUserTool, openaiAgent } from "askback/openai-agents";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { call, calls, nested, say, sdkAgent, setUp, spyTool, toolItems } from "./support/openai-agents";

const payTool = (options?) => spyTool("pay", { needsApproval: true, ...options });
const which = () => call("ask_user", { question: "Which?", choices: ["A", "B"] });
const toolNames = ({ body }) => (body.tools ?? []).map(({ name }) => name);

test.each([true, false])(
  "a question, approvals and a free call in one step (Responses: %s)",
  async (useResponses) => {
    const [pay, look] = [payTool(), spyTool("look")];
    const step = calls(call("look"), which(), call("pay", { amount: 1 }), call("pay", { amount: 2 }));
    const script = [{ ...step, text: "One moment." }, say("Paid."), say("Bye.")];
    const app = await setUp(sdkAgent("shop", { tools: [pay, look] }), script, { useResponses });
    const waiting = await app.send();
    expect(waiting.pending).toMatchObject([
      { kind: "ask", text: "Which?" },
      { kind: "approval", tool: "pay", input: { amount: 1 } },
      { kind: "approval", tool: "pay", input: { amount: 2 } },
    ]);
    await app.answer("B");
    await app.decline("Too little");
    expect(pay.spy).not.toHaveBeenCalled();

    const done = await app.answer();
    expect(pay.spy.mock.calls.map(([input]) => input)).toEqual([{ amount: 2 }]);
    expect(look.spy).toHaveBeenCalledOnce();
    const results = [
      "look done",
      "User answered: B",
      "Not run. User rejected the call. Feedback: Too little",
      "pay done",
    ];
    expect(app.told()).toEqual(results);
    expect(toolItems(done)).toEqual(["look done", "pay skipped", "pay done"]);
    expect(done.lastRun).toMatchObject({ text: "Paid.", usage: { inputTokens: 20, outputTokens: 10 } });

    await app.send("Thanks");
    expect(app.told()).toEqual(results);
    expect(app.told("user")).toEqual(["Go", "Thanks"]);
  },
);

test("an approval cannot be edited, and a rule still gets the parsed input", async () => {
  const pay = payTool({ needsApproval: async (_, { amount }) => amount === 0 });
  const app = await setUp(sdkAgent("shop", { tools: [pay] }), [calls(call("pay")), say("Paid.")]);
  expect((await app.send()).pending).toMatchObject([{ editable: false }]);
  await app.act(async (chat, [{ id }]) => {
    expect(await chat.answer(id, { input: { amount: 9 } })).toMatchObject({ reason: "invalid" });
  });
  await app.answer();
  expect(pay.spy.mock.calls.map(([input]) => input)).toEqual([{ amount: 0 }]);
});

describe("ask_user", () => {
  test("with unreadable arguments goes back to the model", async () => {
    const app = await setUp(sdkAgent("shop"), [calls(call("ask_user", { choices: ["A"] })), say("Sorry.")]);
    expect((await app.send()).lastRun.text).toBe("Sorry.");
    expect(app.told()).toEqual([expect.stringMatching(/^Error: .*"question"/)]);
  });

  test("is not offered under humanInput: false", async () => {
    const app = await setUp(sdkAgent("shop", { tools: [payTool()] }), [say("Hi")], { humanInput: false });
    await app.send();
    expect(toolNames(app.requests[0])).toEqual(["pay"]);
  });

  test("does not replace the app's own tool of that name", async () => {
    const own = spyTool("ask_user", { needsApproval: true });
    const app = await setUp(sdkAgent("shop", { tools: [own] }), [calls(call("ask_user")), say("Hi")]);
    expect((await app.send()).pending).toMatchObject([{ kind: "approval" }]);
    await app.answer();
    expect(own.spy).toHaveBeenCalledOnce();
  });
});

test("approvals and questions work after handoffs, also in a cycle, and the app's agents are left as they are", async () => {
  const [pay, onHandoff, onStart] = [payTool(), vi.fn(), vi.fn()];
  const billing = sdkAgent("billing", { tools: [pay] });
  const triage = sdkAgent("triage", { handoffs: [handoff(billing, { onHandoff })] });
  billing.handoffs.push(triage);
  billing.on("agent_tool_start", onStart);
  const script = [calls(call("transfer_to_billing")), calls(which()), calls(call("pay"))];
  const app = await setUp(triage, [
    ...script,
    calls(call("transfer_to_triage")),
    calls(which()),
    say("Done."),
  ]);
  await app.send();
  await app.answer("A");
  await app.answer();
  const done = await app.answer("B");
  expect(done.lastRun.text).toBe("Done.");
  expect(toolItems(done)).toEqual(["transfer_to_billing done", "pay done", "transfer_to_triage done"]);
  for (const request of app.requests) expect(toolNames(request)).toContain("ask_user");
  for (const spy of [pay.spy, onHandoff, onStart]) expect(spy).toHaveBeenCalledOnce();
  expect([triage.tools, billing.tools]).toEqual([[], [pay]]);
});

describe("inside asTool", () => {
  test("approvals and questions reach the person from two levels down", async () => {
    const pay = payTool();
    const clerk = sdkAgent("clerk", { tools: [pay, askUserTool()] });
    const boss = sdkAgent("boss", { tools: [nested(sdkAgent("billing", { tools: [nested(clerk)] }))] });
    const down = [calls(call("billing", { input: "Pay" })), calls(call("clerk", { input: "Pay" }))];
    const app = await setUp(boss, [
      ...down,
      calls(which()),
      calls(call("pay")),
      say("1"),
      say("2"),
      say("3"),
    ]);
    const waiting = await app.send();
    expect(waiting.pending).toMatchObject([{ kind: "ask", text: "Which?" }]);
    expect(waiting.items[1]).toMatchObject({ name: "billing", waiting: true });
    expect((await app.answer("A")).pending).toMatchObject([{ tool: "pay" }]);
    expect(app.told()).toEqual(["User answered: A"]);
    const done = await app.answer();
    expect(pay.spy).toHaveBeenCalledOnce();
    expect(toolItems(done)).toEqual(["billing done"]);
    expect(done.lastRun).toMatchObject({ text: "3", usage: { inputTokens: 70 } });
  });

  test("a yes does not pass to another agent's call that has the same id", async () => {
    const [pay, sameId] = [payTool(), call("pay")];
    const boss = sdkAgent("boss", { tools: [pay, nested(sdkAgent("billing", { tools: [pay] }))] });
    const first = calls({ ...sameId, input: { amount: 1 } }, call("billing", { input: "Pay" }));
    const app = await setUp(boss, [
      first,
      calls({ ...sameId, input: { amount: 2 } }),
      say("No."),
      say("Done."),
    ]);
    const { pending } = await app.send();
    expect(pending).toHaveLength(2);
    await app.answer();
    await app.decline();
    expect(pay.spy.mock.calls.map(([input]) => input)).toEqual([pending[0].input]);
  });
});

test("the context reaches every tool anew, and is nowhere in the store", async () => {
  const pay = payTool({ execute: (_, { context }) => (seen.push(context.apiKey), "paid") });
  const seen = [];
  let turnCount = 0;
  // Short, because the store may split a long text that it has seen a part of.
  const context = ({ chatId }) => ({ apiKey: `K3y!${chatId}${++turnCount}` });
  const boss = sdkAgent("boss", { tools: [pay, nested(sdkAgent("billing", { tools: [pay] }))] });
  const script = [
    calls(call("pay"), call("billing", { input: "Pay" })),
    calls(call("pay")),
    say("1"),
    say("2"),
  ];
  const app = await setUp(boss, script, { context });
  await app.send();
  await app.answer();
  expect((await app.answer()).lastRun.text).toBe("2");
  expect(seen).toEqual(["K3y!chat2", "K3y!chat2"]);
  const stored = await app.stored();
  expect(stored).toContain("pendingAgentToolRuns");
  expect(stored).not.toMatch(/K3y|apiKey/);
});

test("a context that JSON cannot hold, such as a database client, is fine", async () => {
  const context = { db: { count: 1n } };
  context.db.self = context;
  const pay = payTool();
  const app = await setUp(sdkAgent("shop", { tools: [pay] }), [calls(call("pay")), say("Paid.")], {
    context,
  });
  await app.send();
  await app.answer();
  expect(pay.spy.mock.calls[0][1].context).toBe(context);
});

describe("the app's own configuration holds:", () => {
  const guardrail = (word) => ({
    name: "rude",
    execute: async ({ input, agentOutput = input.at(-1) }) => ({
      tripwireTriggered: JSON.stringify(agentOutput).includes(word),
      outputInfo: null,
    }),
  });

  test("a message that a guardrail refused never reaches the model later", async () => {
    const app = await setUp(sdkAgent("shop", { inputGuardrails: [guardrail("Rude")] }), () => say("Hi"));
    expect((await app.send("Rude")).lastRun.error.message).toContain("guardrail");
    expect((await app.retry()).lastRun.error.message).toContain("guardrail");
    await app.send("Kind");
    expect(app.told("user")).toEqual(["Kind"]);
  });

  test("a reply that a guardrail refuses is not shown, and one that passes is", async () => {
    const app = await setUp(sdkAgent("shop", { outputGuardrails: [guardrail("Rude")] }), [
      say("Rude"),
      say("Kind"),
    ]);
    expect((await app.send()).items).toMatchObject([{ text: "Go" }]);
    expect((await app.retry()).items).toMatchObject([{ text: "Go" }, { text: "Kind" }]);
  });

  test("the runner's input filter, and an output type", async () => {
    const callModelInputFilter = ({ modelData }) => ({ ...modelData, instructions: "Filtered." });
    const agent = sdkAgent("shop", { outputType: z.object({ total: z.number() }) });
    const app = await setUp(agent, [say('{"total":3}')], { runConfig: { callModelInputFilter } });
    expect((await app.send()).lastRun.text).toBe('{"total":3}');
    expect(app.told("system")).toEqual(["Filtered."]);
  });

  test("maxTurns", async () => {
    const agent = sdkAgent("shop", { tools: [spyTool("look")] });
    const app = await setUp(agent, () => calls(call("look")), { maxTurns: 2 });
    expect((await app.send()).lastRun.error.message).toContain("Max turns (2)");
  });
});

test("it takes the agent's name, and refuses what is no agent", () => {
  expect(openaiAgent(sdkAgent("shop")).name).toBe("shop");
  expect(() => openaiAgent({ name: "shop" })).toThrow("needs an Agent");
});

test("a chat's stored size grows in line with its turns", async () => {
  const script = ({ turns }) => (turns.at(-1).role === "user" ? calls(call("pay")) : say("Paid."));
  const app = await setUp(sdkAgent("shop", { tools: [payTool()] }), script);
  const sizes = [];
  await app.act(async (chat) => {
    for (let count = 1; count <= Number(process.env.EXCHANGES ?? 40); count++) {
      await chat.send(`Pay invoice ${count}`);
      await chat.answer((await chat.settled()).pending[0].id);
      await chat.settled();
      if (count % 10 === 0) sizes.push((await app.stored()).length);
    }
  });
  if (process.env.EXCHANGES) console.log("Stored characters after every ten exchanges:", sizes);
  expect((sizes.at(-1) - sizes.at(-2)) / (sizes[1] - sizes[0])).toBeLessThan(1.05);
});
