// These use hand-made models. interop/ runs the real providers.
import { anthropic } from "@ai-sdk/anthropic";
import { aiSdkModel } from "askback/ai-sdk";
import { expect, it, onTestFinished, vi } from "vitest";
import { after, NOTE } from "./openai-support";

const FINISH = { type: "finish", finishReason: { unified: "stop", raw: "stop" }, usage: {} };
const text = (id, delta, providerMetadata?) => ({ type: "text-delta", id, delta, providerMetadata });

function streaming(parts, traits = {}, settings = {}) {
  const doStream = vi.fn(async () => ({ stream: ReadableStream.from(parts) }));
  const model = aiSdkModel(
    { specificationVersion: "v3", provider: "hand", modelId: "made", doStream, ...traits },
    settings,
  );
  const generate = (request = {}) =>
    model.generate(
      { instructions: "", messages: [{ role: "user", text: "Go" }], tools: [NOTE], ...request },
      { signal: new AbortController().signal, onText() {} },
    );
  return { generate, lastOptions: () => doStream.mock.lastCall[0] };
}

it("stores nothing beside a plain reply", async () => {
  const call = { type: "tool-call", toolCallId: "theirs", toolName: "note", input: "" };
  const { generate } = streaming([text("0", "Hi"), call, FINISH]);
  expect(await generate()).toEqual({ text: "Hi", toolCalls: [{ name: "note", arguments: "{}" }] });
});

it("sends every part back in its place, with its metadata", async () => {
  const signed = (signature) => ({ hand: { signature } });
  const { generate, lastOptions } = streaming([
    { type: "reasoning-start", id: "0", providerMetadata: signed("redacted") },
    text("0", "One. "),
    {
      type: "tool-call",
      toolCallId: "theirs",
      toolName: "note",
      input: "{}",
      providerMetadata: signed("call"),
    },
    { type: "custom", kind: "hand.compaction", providerMetadata: signed("custom") },
    { type: "text-start", id: "0" },
    text("0", "Two.", signed("text")),
    text("1", "\n"),
    FINISH,
  ]);
  await generate(after(await generate()));
  const [, assistant, results] = lastOptions().prompt;
  expect(assistant.content).toEqual([
    { type: "reasoning", text: "", providerOptions: signed("redacted") },
    { type: "text", text: "One. " },
    { type: "tool-call", toolCallId: "theirs", toolName: "note", input: {}, providerOptions: signed("call") },
    { type: "custom", kind: "hand.compaction", providerOptions: signed("custom") },
    { type: "text", text: "Two.", providerOptions: signed("text") },
  ]);
  expect(results.content[0].toolCallId).toBe("theirs");
});

it("reads a provider of specification 2", async () => {
  const finish = { type: "finish", finishReason: "length", usage: { inputTokens: 3, outputTokens: 4 } };
  const { generate } = streaming([text("0", "Hi"), finish], { specificationVersion: "v2" });
  expect(await generate()).toMatchObject({ truncated: true, usage: { inputTokens: 3, outputTokens: 4 } });
});

it.each([
  [undefined, { openai: { store: false } }],
  [{ openai: { store: true } }, { openai: { store: true } }],
  [{ azure: { user: "u" } }, { azure: { user: "u", store: false } }],
])("asks Responses to store nothing, unless %j says so", async (providerOptions, expected) => {
  const { generate, lastOptions } = streaming([FINISH], { provider: "azure.responses" }, { providerOptions });
  await generate();
  expect(lastOptions().providerOptions).toEqual(expected);
});

it("warns once of a setting that the provider ignores", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { generate } = streaming([
    { type: "stream-start", warnings: [{ type: "unsupported", feature: "seed" }] },
    FINISH,
  ]);
  await generate();
  await generate();
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("does not support seed"));
});

it.each([
  [new DOMException("Timed out", "TimeoutError"), { code: "provider_unreachable", retryable: true }],
  [new Error("Blocked by a middleware"), { code: "provider_request", retryable: false }],
])("explains %s, which is not the provider's", async (thrown, expected) => {
  const { generate } = streaming([], { doStream: () => Promise.reject(thrown) }, { maxRetries: 0 });
  await expect(generate()).rejects.toMatchObject({
    ...expected,
    message: expect.stringContaining(thrown.message),
  });
});

const claude = anthropic("claude-sonnet-4-5");

it.each([
  ["anthropic/claude", {}, /gateway\("anthropic\/claude"\)/],
  [anthropic, {}, /not a language model/],
  [undefined, {}, /not a language model/],
  [{ specificationVersion: "v1", doStream() {} }, {}, /AI SDK 4/],
  [claude, { system: "Help." }, /system cannot be set/],
  [claude, { toolApproval: {} }, /toolApproval cannot be set/],
  [claude, { maxRetries: NaN }, /whole number/],
  [claude, { tools: { send: { execute() {} } } }, /"send".*aiSdkTools/],
  [
    claude,
    { tools: { search: { ...anthropic.tools.webSearch_20250305(), needsApproval: true } } },
    /approve/,
  ],
])("refuses a wrong model or setting (%#)", (model, settings, message) => {
  expect(() => aiSdkModel(model, settings)).toThrow(message);
});
