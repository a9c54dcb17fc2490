import type { ModelRequest } from "askback";
import { openaiModel } from "askback/openai";
import { onTestFinished } from "vitest";
import { fakeProvider } from "../support/fake-provider";

export const NOTE = {
  name: "note",
  description: "Takes a note",
  parameters: { type: "object", properties: { text: { type: "string" } } },
};

export async function start(script, options = {}, clientOptions = {}) {
  const provider = await fakeProvider(script);
  onTestFinished(provider.close);
  const model = openaiModel({ client: provider.client(clientOptions), model: "scripted", ...options });
  const deltas: string[] = [];
  const thoughts: string[] = [];
  const generate = (request: Partial<ModelRequest> = {}, signal = new AbortController().signal) =>
    model.generate(
      { instructions: "Help.", messages: [{ role: "user", text: "Go" }], tools: [NOTE], ...request },
      { signal, onText: (delta) => deltas.push(delta), onReasoning: (delta) => thoughts.push(delta) },
    );
  return { provider, model, generate, deltas, thoughts };
}

/** The history that the engine would send after this reply. */
export function after(reply, prefix = "ourCallI") {
  const toolCalls = reply.toolCalls.map((call, at) => ({ ...call, id: `${prefix}${at}` }));
  const results = toolCalls.map(({ id, name }) => ({ role: "tool", callId: id, name, text: "ok" }));
  const { text, providerData } = JSON.parse(JSON.stringify(reply));
  return {
    messages: [
      { role: "user", text: "Go" },
      { role: "assistant", text, toolCalls, providerData },
      ...(results.length ? results : [{ role: "user", text: "More" }]),
    ],
  };
}
