import { callIds, type AssistantMessage } from "../provider/messages";
import { fieldsOf, kept, textOf, type Fields } from "../provider/read";
import type { ModelRequest } from "../types";
import { functionOf, withTools, type Settings } from "./api";

/** Gemini 3 and later refuse a step whose first call is unsigned, and take this for one that they did not write. */
const NEEDS_SIGNATURE = /gemini-(?![12]\.)/i;
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

export function chatBody({ instructions, messages, tools }: ModelRequest, settings: Settings): Fields {
  const { model, source, params, workarounds } = settings;
  const ids = callIds();
  const dataOf = (message: AssistantMessage) => kept(source, message.providerData);
  // A server that sends `reasoning_content` may want the field on every assistant message, also on ours.
  const alwaysReasons =
    workarounds.has("emptyReasoning") ||
    messages.some((m) => m.role === "assistant" && "reasoning_content" in fieldsOf(dataOf(m).fields));

  function assistant(message: AssistantMessage) {
    const { fields, thinking } = dataOf(message);
    const { reasoning, reasoning_content = alwaysReasons ? "" : undefined, ...signed } = fieldsOf(fields);
    const calls = message.toolCalls.map((call, at) => {
      const data = kept(source, call.providerData);
      return {
        id: ids.open(call.id, textOf(data.id)),
        type: "function",
        function: { name: call.name, arguments: call.arguments },
        extra_content:
          data.extra ??
          (at === 0 && !signed.reasoning_details && NEEDS_SIGNATURE.test(model) ? UNSIGNED : undefined),
      };
    });
    const plain = workarounds.has("noReasoning");
    return {
      role: "assistant",
      content: thinking && !plain ? partsOf(fieldsOf(thinking), message.text) : message.text || null,
      ...(calls.length > 0 && { tool_calls: calls }),
      ...(!plain && { reasoning, reasoning_content }),
      ...signed,
    };
  }

  const { stream_options = { include_usage: true }, ...rest } = params;
  return {
    ...withTools(
      rest,
      tools.map((tool) => ({ type: "function", function: functionOf(tool) })),
    ),
    ...(stream_options !== null && !workarounds.has("noStreamOptions") && { stream_options }),
    model,
    stream: true,
    messages: [
      ...(instructions.trim() ? [{ role: "system", content: instructions }] : []),
      ...messages.map((message) => {
        if (message.role === "assistant") return assistant(message);
        if (message.role === "user") return { role: "user", content: message.text };
        return { role: "tool", tool_call_id: ids.of(message.callId), content: message.text };
      }),
    ],
  };
}

function partsOf({ text: thought, signature }: Fields, text: string) {
  const thinking = { type: "thinking", thinking: [{ type: "text", text: thought }], signature };
  return text ? [thinking, { type: "text", text }] : [thinking];
}
