import { parseJson } from "../../json";
import { alternating, callIds, type AssistantMessage, type CallIds } from "../../models/provider/messages";
import { kept, listOf, textOf } from "../../models/provider/read";
import type { ModelRequest, ModelToolCall } from "../../models/types";
import type { PromptMessage, PromptPart, ProviderOptions, StoredPart } from "./spec";

/** `source` names the provider and the model. Only what they wrote themselves goes back to them. */
export function promptOf({ instructions, messages }: ModelRequest, source: string): PromptMessage[] {
  const prompt: PromptMessage[] = instructions.trim() ? [{ role: "system", content: instructions }] : [];
  const ids = callIds();

  for (const message of alternating(messages)) {
    if (message.role === "user") {
      prompt.push({ role: "user", content: [{ type: "text", text: message.text }] });
    } else if (message.role === "assistant") {
      prompt.push({ role: "assistant", content: assistantParts(message, source, ids) });
    } else {
      const result: PromptPart = {
        type: "tool-result",
        toolCallId: ids.of(message.callId),
        toolName: message.name,
        output: { type: "text", value: message.text },
      };
      // Gemini wants the results of one step in one message.
      const previous = prompt.at(-1);
      if (previous?.role === "tool") previous.content.push(result);
      else prompt.push({ role: "tool", content: [result] });
    }
  }
  return prompt;
}

/** Puts the text and the calls back in their places among the reasoning, since signatures cover that order. */
function assistantParts(message: AssistantMessage, source: string, ids: CallIds): PromptPart[] {
  const stored = listOf(kept(source, message.providerData).parts) as unknown as StoredPart[];
  const lastTextPlace = stored.findLast((part) => part.type === "text-place");
  const calls = message.toolCalls.map((call) => callPart(call, source, ids));
  const parts: PromptPart[] = [];
  let text = message.text;

  for (const part of stored) {
    if (part.type === "call-place") {
      parts.push(...calls.splice(0, 1));
    } else if (part.type === "text-place") {
      const length = part === lastTextPlace ? text.length : part.length;
      parts.push({ type: "text", text: text.slice(0, length), providerOptions: part.providerOptions });
      text = text.slice(length);
    } else {
      parts.push(part);
    }
  }
  // All of another model's message is left over, as it has no places.
  parts.push({ type: "text", text }, ...calls);

  // Anthropic refuses blank text, but Gemini may have put a signature on it.
  return parts.filter((part) => part.type !== "text" || part.text.trim() || part.providerOptions);
}

function callPart(call: ModelToolCall, source: string, ids: CallIds): PromptPart {
  const { id, providerOptions } = kept(source, call.providerData);
  return {
    type: "tool-call",
    toolCallId: ids.open(call.id, textOf(id)),
    toolName: call.name,
    input: parseJson(call.arguments),
    providerOptions: providerOptions as ProviderOptions | undefined,
  };
}
