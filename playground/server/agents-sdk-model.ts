import {
  Usage,
  type AgentInputItem,
  type AgentOutputItem,
  type Model as SdkModel,
  type ModelRequest,
} from "@openai/agents";
import type { Model, ModelMessage } from "askback";

/** The playground's model, scripted or real, as one of the OpenAI Agents SDK. An app would use the SDK's own. */
export function asSdkModel(model: Model): SdkModel {
  async function outputFor({
    systemInstructions = "",
    input,
    tools,
    signal = new AbortController().signal,
  }: ModelRequest) {
    const request = {
      instructions: systemInstructions,
      messages: toMessages(typeof input === "string" ? [{ role: "user", content: input }] : input),
      tools: tools.flatMap((tool) =>
        tool.type === "function"
          ? { name: tool.name, description: tool.description, parameters: Object(tool.parameters) }
          : [],
      ),
    };
    const { text, toolCalls } = await model.generate(request, { signal, onText() {} });
    const said = {
      type: "message",
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text" as const, text }],
    } as const;
    const calls = toolCalls.map(({ name, arguments: json }) => ({
      type: "function_call" as const,
      callId: crypto.randomUUID(),
      name,
      arguments: json,
    }));
    return { text, output: text ? [{ ...said, content: [...said.content] }, ...calls] : calls };
  }

  return {
    async getResponse(request) {
      const output: AgentOutputItem[] = (await outputFor(request)).output;
      return { output, usage: new Usage() };
    },
    async *getStreamedResponse(request) {
      const { text, output } = await outputFor(request);
      yield { type: "output_text_delta", delta: text };
      const usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
      yield { type: "response_done", response: { id: crypto.randomUUID(), usage, output } };
    },
  };
}

function toMessages(items: AgentInputItem[]): ModelMessage[] {
  const messages: ModelMessage[] = [];
  for (const item of items) {
    const last = messages.at(-1);
    if (item.type === "function_call") {
      const call = { id: item.callId, name: item.name, arguments: item.arguments };
      if (last?.role === "assistant") last.toolCalls.push(call);
      else messages.push({ role: "assistant", text: "", toolCalls: [call] });
    } else if (item.type === "function_call_result") {
      messages.push({ role: "tool", callId: item.callId, name: item.name, text: textOf(item.output) });
    } else if ("role" in item) {
      const text = textOf(item.content);
      messages.push(
        item.role === "assistant" ? { role: "assistant", text, toolCalls: [] } : { role: "user", text },
      );
    }
  }
  return messages;
}

/** The SDK's content is a string, a part, or a list of parts. */
function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return [content]
    .flat()
    .map((part) => (part as { text?: string }).text ?? "")
    .join("");
}
