import { randomUuid } from "../../id";
import type { Call, Message } from "./types";

/**
 * The messages with at most one result for each call, straight after it. Some agents report no result for a call
 * that they resumed, and some a second one. `resultFor` gives those that are missing.
 */
export function withResults(messages: Message[], resultFor: (call: Call) => string | undefined): Message[] {
  const reported = new Map<string | undefined, Message>();

  function resultOf(call: Call): Message[] {
    const known = reported.get(call.id);
    reported.delete(call.id);
    if (known) return [known];
    const content = resultFor(call);
    return content === undefined ? [] : [{ id: randomUuid(), role: "tool", toolCallId: call.id, content }];
  }

  // Backwards, so that a call whose id is used again later does not get the later call's result.
  const groups = messages.toReversed().map((message) => {
    if (message.role !== "tool") return [message, ...(message.toolCalls ?? []).flatMap(resultOf)];
    reported.set(message.toolCallId, message);
    return [];
  });
  return groups.reverse().flat();
}

export function callsWithoutResult(messages: Message[]): Call[] {
  const open = new Map<string | undefined, Call>();
  for (const { toolCalls = [], toolCallId } of messages) {
    for (const call of toolCalls) open.set(call.id, call);
    open.delete(toolCallId);
  }
  return [...open.values()];
}

export function withUserMessage(messages: Message[], text: string): Message[] {
  // Some providers refuse a person's message unless the assistant spoke last.
  const needsReply = ["tool", "user"].includes(messages.at(-1)?.role ?? "");
  const reply = needsReply ? [{ id: randomUuid(), role: "assistant", content: "(Stopped.)" }] : [];
  return [...messages, ...reply, { id: randomUuid(), role: "user", content: text }];
}
