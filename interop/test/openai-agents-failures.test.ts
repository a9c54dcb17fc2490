import { hostedMcpTool, shellTool } from "@openai/agents";
import { describe, expect, test, vi } from "vitest";
import { deferred } from "../../packages/core/test/support/chats";
import { call, calls, DOWN, nested, say, sdkAgent, setUp, spyTool, toolItems } from "./support/openai-agents";

const payTool = (options?) => spyTool("pay", { needsApproval: true, ...options });

/** A scripted reply of the Responses API that holds this one item. */
const replyWith = (item) => ({
  chunks: [{ type: "response.completed", response: { id: "resp", status: "completed", output: [item] } }],
});

describe("the model fails after an approved call, and a retry does not make it again:", () => {
  async function expectOnce(app, effect) {
    await app.send();
    expect((await app.answer()).lastRun.status).toBe("failed");
    expect(effect).toHaveBeenCalledOnce();
    const done = await app.retry();
    expect(done.lastRun).toMatchObject({ status: "completed", text: "Paid." });
    expect(effect).toHaveBeenCalledOnce();
    expect(app.requests.at(-1).body).toEqual(app.requests.at(-2).body);
    return done;
  }

  test("a function tool, and the free calls after it", async () => {
    const [pay, look] = [payTool(), spyTool("look")];
    const script = [calls(call("pay")), { ...calls(call("look")), text: "Checking." }, DOWN, say("Paid.")];
    const done = await expectOnce(await setUp(sdkAgent("shop", { tools: [pay, look] }), script), pay.spy);
    expect(look.spy).toHaveBeenCalledOnce();
    expect(toolItems(done)).toEqual(["pay done", "look done"]);
    expect(done.items.flatMap(({ text }) => text ?? [])).toEqual(["Go", "Checking.", "Paid."]);
  });

  test("after a handoff", async () => {
    const pay = payTool();
    const triage = sdkAgent("triage", { handoffs: [sdkAgent("billing", { tools: [pay] })] });
    const script = [calls(call("transfer_to_billing")), calls(call("pay")), DOWN, say("Paid.")];
    await expectOnce(await setUp(triage, script), pay.spy);
  });

  test("inside asTool", async () => {
    const pay = payTool();
    const boss = sdkAgent("boss", { tools: [nested(sdkAgent("billing", { tools: [pay] }))] });
    const script = [
      calls(call("billing", { input: "Pay" })),
      calls(call("pay")),
      say("Ok"),
      DOWN,
      say("Paid."),
    ];
    await expectOnce(await setUp(boss, script), pay.spy);
  });

  test("a shell command, whose card shows it", async () => {
    const run = vi.fn(async () => ({
      output: [{ stdout: "", stderr: "", outcome: { type: "exit", exitCode: 0 } }],
    }));
    const agent = sdkAgent("shop", { tools: [shellTool({ shell: { run }, needsApproval: true })] });
    const action = { commands: ["pay"] };
    const shellCall = replyWith({
      type: "shell_call",
      id: "sh_1",
      call_id: "sh",
      status: "completed",
      action,
    });
    const done = await expectOnce(await setUp(agent, [shellCall, DOWN, say("Paid.")]), run);
    expect(done.items.find(({ type }) => type === "question").question.input).toMatchObject(action);
  });
});

test("a message after such a failure gives the model the call's result", async () => {
  const pay = payTool();
  const app = await setUp(sdkAgent("shop", { tools: [pay] }), [calls(call("pay")), DOWN, say("Yes.")]);
  await app.send();
  await app.answer();
  expect((await app.send("Did it work?")).lastRun.text).toBe("Yes.");
  expect(app.told()).toEqual(["pay done"]);
  expect(pay.spy).toHaveBeenCalledOnce();
});

test("a message whose first model call failed is sent once on a retry", async () => {
  const app = await setUp(sdkAgent("shop"), [DOWN, say("Hi")]);
  await app.send();
  expect((await app.retry()).lastRun.text).toBe("Hi");
  expect(app.told("user")).toEqual(["Go"]);
});

describe("a tool that fails the run", () => {
  const failing = { errorFunction: null, execute: () => Promise.reject(new Error("Timeout")) };

  test("is asked about before it runs again, together with the step's other approved calls", async () => {
    const [mail, pay] = [spyTool("mail", { needsApproval: true }), payTool(failing)];
    const app = await setUp(sdkAgent("shop", { tools: [mail, pay] }), [calls(call("mail"), call("pay"))]);
    await app.send();
    await app.answer();
    await app.answer();
    expect((await app.retry()).pending).toMatchObject([{ tool: "mail, pay", interrupted: true }]);
    for (const { spy } of [mail, pay]) expect(spy).toHaveBeenCalledOnce();
  });

  test("and needs no approval is forgotten, so the model may call it again", async () => {
    const agent = sdkAgent("shop", { tools: [spyTool("look", failing)] });
    const app = await setUp(agent, [calls(call("look")), say("Hi")]);
    await app.send();
    expect((await app.retry()).lastRun.text).toBe("Hi");
    expect(app.requests[1].body).toEqual(app.requests[0].body);
  });
});

describe("a hosted MCP call, which the provider makes during the next request,", () => {
  const server = { serverLabel: "bank", serverUrl: "http://127.0.0.1:1/", authorization: "T0ken" };
  const agent = sdkAgent("shop", { tools: [hostedMcpTool({ ...server, requireApproval: "always" })] });
  const asked = {
    type: "mcp_approval_request",
    id: "mcpr_1",
    server_label: "bank",
    name: "pay",
    arguments: '{"amount":3}',
  };

  test("is asked about again if that request fails", async () => {
    const app = await setUp(agent, [replyWith(asked), DOWN]);
    expect((await app.send()).pending).toMatchObject([{ tool: "pay", input: { amount: 3 } }]);
    await app.answer();
    expect(app.requests[1].body.input.at(-1)).toMatchObject({ approval_request_id: "mcpr_1", approve: true });
    expect((await app.retry()).pending).toMatchObject([{ tool: "pay", interrupted: true }]);
    expect(await app.stored()).not.toContain("T0ken");
  });

  test("is not left open after a cancel", async () => {
    const app = await setUp(agent, [replyWith(asked), say("Fine.")]);
    await app.send();
    await app.cancel();
    await app.send("Never mind");
    expect(app.requests[1].body.input.map(({ type }) => type)).not.toContain("mcp_approval_request");
  });
});

describe("after a cancel, a new message", () => {
  test.each([true, false])("voids a yes that was not delivered (Responses: %s)", async (useResponses) => {
    const pay = payTool();
    // With this behaviour the SDK's own `addInput` throws.
    const agent = sdkAgent("shop", { tools: [pay], toolUseBehavior: "stop_on_first_tool" });
    const step = {
      ...calls(call("pay"), call("ask_user", { question: "Which?" })),
      reasoning: useResponses ? "Hm" : "",
    };
    const app = await setUp(agent, [step, say("Fine.")], { useResponses });
    await app.send();
    await app.answer();
    await app.cancel();
    expect((await app.send("Never mind")).lastRun.text).toBe("Fine.");
    expect(app.told()).toEqual(Array(2).fill(expect.stringContaining("Cancelled")));
    expect(pay.spy).not.toHaveBeenCalled();
  });

  test("tells the model that a call which was running inside asTool may have happened", async () => {
    const started = deferred();
    const pay = payTool({ execute: () => (started.resolve(), new Promise(() => {})) });
    const boss = sdkAgent("boss", { tools: [nested(sdkAgent("billing", { tools: [pay] }))] });
    const app = await setUp(boss, [
      calls(call("billing", { input: "Pay" })),
      calls(call("pay")),
      say("Maybe."),
    ]);
    await app.send();
    const cancelled = await app.act(async (chat, [{ id }]) => {
      await chat.answer(id);
      await started.promise;
      await chat.cancel();
    });
    expect(toolItems(cancelled)).toEqual(["billing interrupted"]);
    await app.send("Did it work?");
    expect(app.told()).toEqual([expect.stringContaining("may have happened")]);
    expect(pay.spy).toHaveBeenCalledOnce();
  });
});

describe.each([
  ["an agent", (pay) => sdkAgent("store", { tools: [pay] })],
  ["a tool", (pay) => sdkAgent("shop", { tools: [{ ...pay, name: "charge" }] })],
])("renaming %s while its approval waits fails with a remedy, and", (_, renamed) => {
  async function failed() {
    const pay = payTool();
    const app = await setUp(sdkAgent("shop", { tools: [pay] }), [calls(call("pay")), say("Done.")]);
    const before = app.agent;
    await app.send();
    app.agent = renamed(pay);
    expect((await app.answer()).lastRun.error).toMatchObject({
      code: "state_mismatch",
      message: expect.stringContaining("renamed"),
    });
    expect(pay.spy).not.toHaveBeenCalled();
    return { app, pay, before };
  }

  test("a new message works", async () => {
    const { app, pay } = await failed();
    expect((await app.send("Hello?")).lastRun.text).toBe("Done.");
    expect(pay.spy).not.toHaveBeenCalled();
  });

  test("so does a retry under the old name", async () => {
    const { app, pay, before } = await failed();
    app.agent = before;
    await app.retry();
    expect((await app.answer()).lastRun.text).toBe("Done.");
    expect(pay.spy).toHaveBeenCalledOnce();
  });
});
