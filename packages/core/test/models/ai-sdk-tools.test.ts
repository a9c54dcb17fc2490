// interop/ runs this file too, where "ai" is version 7.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { jsonSchema, tool } from "ai";
import { aiSdkTools } from "askback/ai-sdk";
import * as v from "valibot";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as z from "zod";
import * as z3 from "zod/v3";
import { answer, call, calls, itemsOf, lastResults, say, setUp, start } from "../support/chats";

const sdkTool = (options = {}) =>
  tool({
    description: "Sends money.",
    inputSchema: z.object({ amount: z.number() }),
    execute: vi.fn(() => "sent"),
    ...options,
  });

/** Has a scripted model call `send`, and gives what is pending then. */
async function callSend(send, { rules = {}, input = { amount: 5 }, context } = {}) {
  const tools = await aiSdkTools({ send }, { needsApproval: rules });
  const { chat, model } = setUp([calls(call("send", input)), say("Done")], { tools }, { context });
  return { chat, model, pending: await start(chat) };
}

function muteErrors() {
  const report = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => report.mockRestore());
}

const AMOUNT = { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] };

describe.each([
  ["zod 4", z.object({ amount: z.number() })],
  ["zod 3", z3.object({ amount: z3.number() })],
  ["Valibot", toStandardJsonSchema(v.object({ amount: v.number() }))],
  ["jsonSchema()", jsonSchema(AMOUNT)],
  ["a promised jsonSchema()", jsonSchema(Promise.resolve(AMOUNT))],
])("a tool with %s", (_name, inputSchema) => {
  it("is offered, and runs", async () => {
    const send = sdkTool({ inputSchema });
    const { model } = await callSend(send);
    const offered = model.requests[0].tools.find(({ name }) => name === "send");
    expect(offered).toMatchObject({ description: "Sends money.", parameters: AMOUNT });
    expect(send.execute.mock.calls[0][0]).toEqual({ amount: 5 });
    expect(lastResults(model)).toEqual(["sent"]);
  });

  it("does not run on wrong input from the model or a person", async () => {
    const send = sdkTool({ inputSchema, needsApproval: true });
    const { model } = await callSend(send, { input: { amount: "five" } });
    expect(lastResults(model)[0]).toMatch(/not valid\. amount: /);

    const { chat, pending } = await callSend(send);
    expect(await chat.answer(pending[0].id, { input: { amount: "five" } })).toMatchObject({ ok: false });
    expect(send.execute).not.toHaveBeenCalled();
    await answer(chat, pending[0], { input: { amount: 6 } });
    expect(send.execute.mock.calls[0][0]).toEqual({ amount: 6 });
  });
});

describe("approval", () => {
  const big = async ({ amount }) => amount > 100 || undefined;
  const strictly = (_input, { experimental_context }) => experimental_context?.strict;

  it.each([
    ["the tool has no rule", undefined, {}, false],
    ["the tool asks for it", true, {}, true],
    ["its function says yes", big, { input: { amount: 500 } }, true],
    ["its function returns nothing", big, {}, false],
    ["the option names it", undefined, { rules: { send: true } }, true],
    [
      "the option's function says yes",
      false,
      { rules: { send: (_input, run) => run.chatId === "chat" } },
      true,
    ],
    ["the option says no", true, { rules: { send: false } }, false],
    ["the option is undefined for it", true, { rules: { send: undefined } }, true],
    ["its function reads the run's context", strictly, { context: { strict: false } }, false],
    ["its function reads a context that is missing", strictly, {}, true],
    ["its function reads the messages", (_input, { messages }) => messages.length > 0, {}, true],
    ["its function reads the call's id", (_input, { toolCallId }) => toolCallId === "flagged", {}, true],
  ])("where %s", async (_name, needsApproval, options, asks) => {
    const send = sdkTool({ needsApproval });
    const { pending } = await callSend(send, options);
    expect(pending.map(({ kind }) => kind)).toEqual(asks ? ["approval"] : []);
    expect(send.execute).toHaveBeenCalledTimes(asks ? 0 : 1);
  });

  it("does not run a tool whose rule throws", async () => {
    muteErrors();
    const send = sdkTool({ needsApproval: () => Promise.reject(new Error("No database")) });
    await callSend(send);
    expect(send.execute).not.toHaveBeenCalled();
  });

  it.each(["denied", { type: "denied" }])(
    "lets nobody approve a call that a moved rule gives %j",
    async (status) => {
      muteErrors();
      const send = sdkTool();
      const { pending } = await callSend(send, { rules: { send: async () => status } });
      expect(pending).toEqual([]);
      expect(send.execute).not.toHaveBeenCalled();
    },
  );

  it("warns once of the tools that nobody has decided on", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const tools = {
      wire: sdkTool(),
      guarded: sdkTool({ needsApproval: true }),
      free: sdkTool({ needsApproval: false }),
    };
    await aiSdkTools(tools, { needsApproval: {} });
    expect(warn).not.toHaveBeenCalled();
    await aiSdkTools(tools);
    await aiSdkTools(tools);
    expect(warn).toHaveBeenCalledExactlyOnceWith(
      expect.stringMatching(/without approval: wire\. .*toolApproval/),
    );
  });

  it.each([
    [{ needsApproval: { sned: true } }, /"sned", which is not a tool. The tools are: send/],
    [{ needsApproval: { toString: true } }, /not a tool/],
    [{ toolApproval: { send: "user-approval" } }, /toolApproval is not an option/],
    [{ send: true }, /send is not an option/],
    [{ needsApproval: true }, /a rule by tool/],
    [{ needsApproval: ["send"] }, /a rule by tool/],
    [{ needsApproval: { send: "denied" } }, /AI SDK status/],
    [{ needsApproval: { send: { type: "denied" } } }, /AI SDK status/],
  ])("refuses the options %j", async (options, message) => {
    await expect(aiSdkTools({ send: sdkTool() }, options)).rejects.toThrow(message);
  });
});

it("gives execute the call's id, its signal and the run's context", async () => {
  const send = sdkTool();
  const context = { plan: "pro" };
  await callSend(send, { context });
  expect(send.execute.mock.calls[0][1]).toEqual({
    toolCallId: expect.stringMatching(/\w{9}/),
    abortSignal: expect.any(AbortSignal),
    messages: [],
    context,
    experimental_context: context,
  });
});

it("checks the run's context against a contextSchema", async () => {
  const send = sdkTool({ contextSchema: z.object({ account: z.string() }) });
  const { model } = await callSend(send, { context: { plan: "pro" } });
  expect(lastResults(model)[0]).toMatch(/does not fit the tool's contextSchema\. account/);
  await callSend(send, { context: { plan: "pro", account: "a" } });
  expect(send.execute.mock.calls.map(([, { context }]) => context)).toEqual([{ account: "a" }]);
});

it("takes the last output of a generator as the result", async () => {
  async function* execute() {
    yield { state: "sending" };
    yield { state: "sent" };
  }
  const { chat, model } = await callSend(sdkTool({ execute }));
  expect(lastResults(model)).toEqual(['{"state":"sent"}']);
  expect(itemsOf(chat, "tool")[0].output).toEqual({ state: "sent" });
});

it("tells the model what toModelOutput gives, and the chat the whole output", async () => {
  const toModelOutput = vi.fn(async ({ input, output }) => ({
    type: "text",
    value: `${input.amount} ${output.state}`,
  }));
  const send = sdkTool({ execute: vi.fn(() => ({ state: "sent", iban: "NO93" })), toModelOutput });
  const { chat, model } = await callSend(send);
  expect(lastResults(model)).toEqual(["5 sent"]);
  expect(itemsOf(chat, "tool")[0].output).toEqual({ state: "sent", iban: "NO93" });
  expect(toModelOutput.mock.calls[0][0].toolCallId).toBe(send.execute.mock.calls[0][1].toolCallId);
});

it.each([
  [{ type: "json", value: { ok: true } }, '{"ok":true}'],
  [{ type: "error-text", value: "No funds" }, "Error: No funds"],
  [{ type: "error-json", value: [1] }, "Error: [1]"],
  [{ type: "execution-denied", reason: "Frozen" }, "Denied: Frozen"],
  [
    {
      type: "content",
      value: [
        { type: "text", text: "Receipt" },
        { type: "file", mediaType: "image/png", data: "AAAA" },
      ],
    },
    "Receipt\n[Left out, since it is not text: image/png]",
  ],
])("turns the model output %j into text", async (output, text) => {
  const { model } = await callSend(sdkTool({ toModelOutput: () => output }));
  expect(lastResults(model)).toEqual([text]);
});

it("keeps the output from the model when toModelOutput gives something else", async () => {
  const { model } = await callSend(sdkTool({ execute: () => "private", toModelOutput: () => "bare" }));
  expect(lastResults(model)).toEqual([expect.stringContaining("could not be prepared")]);
});

it("passes the title on", async () => {
  const { send } = await aiSdkTools({ send: sdkTool({ title: "Send money" }) }, { needsApproval: {} });
  expect(send.title).toBe("Send money");
});

it.each([
  [{ send: sdkTool({ execute: undefined }) }, /"send" cannot be used. It has no execute.*humanInput/],
  [{ send: sdkTool({ type: "provider" }) }, /aiSdkModel's tools/],
  [{ send: sdkTool({ description: () => "Varies" }) }, /description is not text/],
  [sdkTool(), /tools by name/],
  [[sdkTool()], /tools by name/],
  [undefined, /tools by name/],
])("refuses what it cannot run (%#)", async (tools, message) => {
  await expect(aiSdkTools(tools, { needsApproval: {} })).rejects.toThrow(message);
});
