import { AIMessage, BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import type { StateSnapshot } from "@langchain/langgraph";
import type { ExternalAnswer } from "../../agent/external/types";
import { isRecord } from "../../json";

const NO_RESULT = "The run ended before this call had a result, so it may or may not have happened.";

/** A yes is void when another answer of its step could not be delivered. */
export const whyNotRun = ({ approved, text }: ExternalAnswer<unknown>) =>
  approved ? "Not run, because another question in this step was not answered." : text;

/** A graph's state, or a node's update to it, need not have messages. */
export function messagesIn(values: unknown): BaseMessage[] {
  const messages = isRecord(values) ? [values.messages].flat() : [];
  return messages.filter((message) => BaseMessage.isInstance(message));
}

/** Some providers use a call's id again in each reply, so only the latest call with this id counts. */
export function resultOf(messages: BaseMessage[], callId: string): ToolMessage | undefined {
  const calledAt = messages.findLastIndex(
    (message) => AIMessage.isInstance(message) && message.tool_calls?.some(({ id }) => id === callId),
  );
  if (calledAt < 0) return undefined;
  return messages
    .slice(calledAt)
    .filter((message) => ToolMessage.isInstance(message))
    .find((result) => result.tool_call_id === callId);
}

/** The calls in the model's last reply that have no result. */
export function openCalls(messages: BaseMessage[]) {
  const calls = messages.findLast((message) => AIMessage.isInstance(message))?.tool_calls ?? [];
  return calls.flatMap(({ id, name, args }) => (id && !resultOf(messages, id) ? { id, name, args } : []));
}

/** The person's message, after whatever a thread that was left halfway needs to be a valid history. */
export function messagesToAdd(thread: StateSnapshot, text: string, answers: ExternalAnswer<unknown>[]) {
  const messages = messagesIn(thread.values);
  // New input drops the unfinished step, and with it the results of the calls in it that did finish.
  const finished = thread.tasks.flatMap(({ result }) => messagesIn(result));
  const closing = openCalls(messages).map(({ id, name }) => {
    const answer = answers.find((answer) => answer.id === id);
    const content = answer ? whyNotRun(answer) : NO_RESULT;
    return new ToolMessage({ name, tool_call_id: id, content });
  });
  // Some providers refuse a user message straight after a tool result or another user message.
  const last = closing.at(-1) ?? messages.at(-1);
  const needsReply = ToolMessage.isInstance(last) || HumanMessage.isInstance(last);
  const reply = needsReply ? [new AIMessage("(No reply.)")] : [];
  return [...finished, ...closing, ...reply, new HumanMessage(text)];
}
