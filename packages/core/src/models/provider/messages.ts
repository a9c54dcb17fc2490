import type { Model, ModelMessage } from "../types";

export type AssistantMessage = Extract<ModelMessage, { role: "assistant" }>;

/** Where the pieces of a reply go while it streams. */
export type Listeners = Pick<Parameters<Model["generate"]>[1], "onText" | "onReasoning" | "onArguments">;

/** Stands for arguments that were cut off before they began. Empty ones would run as `{}`. */
export const CUT_OFF = "{";

/**
 * A cancel or a failure can leave a user's message with no reply. Some chat templates, such as Mistral's, refuse two
 * user messages in a row, and would then refuse that chat for good.
 */
export function alternating(messages: ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message, at): ModelMessage[] => {
    const followsUser = message.role === "user" && messages[at - 1]?.role === "user";
    return followsUser ? [{ role: "assistant", text: "(No reply.)", toolCalls: [] }, message] : [message];
  });
}

/** Picks the id under which each call is sent: the provider's own where it is wanted and still free. */
export function callIds() {
  const sent = new Map<string, string>();
  const taken = new Set<string>();
  return {
    open(ours: string, theirs: string) {
      const id = theirs && !taken.has(theirs) ? theirs : ours;
      sent.set(ours, id);
      taken.add(id);
      return id;
    },
    of: (ours: string) => sent.get(ours) ?? ours,
  };
}

export type CallIds = ReturnType<typeof callIds>;
