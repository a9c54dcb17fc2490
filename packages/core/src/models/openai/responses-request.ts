import { callIds, type AssistantMessage } from "../provider/messages";
import { kept, listOf, textOf, type Fields } from "../provider/read";
import type { ModelRequest, ModelToolCall } from "../types";
import { functionOf, withTools, type Settings } from "./api";

export function responsesBody({ instructions, messages, tools }: ModelRequest, settings: Settings): Fields {
  const { model, source, params, workarounds } = settings;
  const { store = false, include, ...rest } = params;
  const ids = callIds();

  const callItem = (call: ModelToolCall, original: Fields = {}) => ({
    type: "function_call",
    id: original.id,
    call_id: ids.open(call.id, textOf(original.call_id)),
    name: call.name,
    arguments: call.arguments,
  });

  const canReturn = (item: Fields) =>
    item.type !== "reasoning" ||
    (!workarounds.has("noEncrypted") && (store || item.encrypted_content || listOf(item.content).length));

  /** A reasoning item and the items after it are refused without each other, so all go back or none does. */
  function assistant({ text, toolCalls, providerData }: AssistantMessage): Fields[] {
    const items = listOf(kept(source, providerData).items).filter((item) => item.length !== 0);
    while (items.at(-1)?.type === "reasoning") items.pop();
    const lastMessage = items.findLast((item) => item.type === "message");
    const fits =
      items.filter((item) => item.type === "function_call").length === toolCalls.length &&
      Boolean(lastMessage) === Boolean(text);
    if (!fits || !items.every(canReturn)) {
      // The type is optional for OpenAI, but not for llama.cpp.
      const said = { type: "message", role: "assistant", content: text, phase: lastMessage?.phase };
      return [...(text ? [said] : []), ...toolCalls.map((call) => callItem(call))];
    }

    let calls = 0;
    let from = 0;
    return items.map((item) => {
      const call = item.type === "function_call" && toolCalls[calls++];
      if (call) return callItem(call, item);
      if (item.type !== "message") return item;
      const { length, ...message } = item;
      const words = text.slice(from, item === lastMessage ? undefined : (from += Number(length)));
      const content = [{ type: "output_text", text: words, annotations: [] }];
      return { ...message, role: "assistant", status: "completed", content };
    });
  }

  const included = new Set<unknown>(Array.isArray(include) ? include : []);
  if (!workarounds.has("noInclude")) included.add("reasoning.encrypted_content");
  return {
    ...withTools(
      rest,
      // Unlike Chat Completions, this API is strict unless told otherwise.
      tools.map((tool) => ({ type: "function", ...functionOf(tool), strict: false })),
    ),
    ...(included.size > 0 && { include: [...included] }),
    ...(instructions.trim() && { instructions }),
    model,
    store,
    stream: true,
    input: messages.flatMap((message): Fields[] => {
      if (message.role === "assistant") return assistant(message);
      if (message.role === "user") return [{ role: "user", content: message.text }];
      return [{ type: "function_call_output", call_id: ids.of(message.callId), output: message.text }];
    }),
  };
}
