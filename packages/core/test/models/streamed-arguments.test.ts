import { aiSdkModel } from "askback/ai-sdk";
import { expect, test } from "vitest";
import { NOTE, start } from "./openai-support";

const ARGUMENTS = '{"text":"A note that comes in pieces"}';

async function argumentsHeardFrom(model) {
  const pieces = [];
  const request = { instructions: "", messages: [{ role: "user", text: "Go" }], tools: [NOTE] };
  const { signal } = new AbortController();
  await model.generate(request, { signal, onText() {}, onArguments: (delta) => pieces.push(delta) });
  return pieces.join("");
}

test.each(["chat", "responses"])("the %s API tells of a call's arguments as they come", async (api) => {
  const { model } = await start([{ toolCalls: [{ name: "note", input: JSON.parse(ARGUMENTS) }] }], { api });
  expect(await argumentsHeardFrom(model)).toBe(ARGUMENTS);
});

test("so does a model of the AI SDK", async () => {
  const parts = [
    { type: "tool-input-start", id: "a", toolName: "note" },
    { type: "tool-input-delta", id: "a", delta: ARGUMENTS.slice(0, 9) },
    { type: "tool-input-delta", id: "a", delta: ARGUMENTS.slice(9) },
    { type: "tool-call", toolCallId: "a", toolName: "note", input: ARGUMENTS },
    { type: "finish", finishReason: "tool-calls", usage: {} },
  ];
  const doStream = async () => ({ stream: ReadableStream.from(parts) });
  const model = aiSdkModel({ specificationVersion: "v3", provider: "hand", modelId: "made", doStream });
  expect(await argumentsHeardFrom(model)).toBe(ARGUMENTS);
});
