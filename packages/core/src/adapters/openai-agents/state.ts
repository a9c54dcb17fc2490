import { assistant, RunContext, RunState, user, type AgentInputItem } from "@openai/agents";
import type { ExternalTurn } from "../../agent/external/types";
import { AskbackError, messageOf } from "../../errors";
import type { Call } from "./calls";
import type { SdkAgent, SdkState } from "./types";

type StateJson = ReturnType<SdkState["toJSON"]>;

export interface Saved {
  /** A new message needs only this, so it works even when `run` no longer fits the agents. */
  history: AgentInputItem[];
  /** The SDK's state, while its run has not ended. */
  run?: StateJson;
}

export const snapshot = (state: SdkState): Saved => ({
  history: state.history,
  run: withoutContext(state.toJSON()),
});

/** The state of each waiting `asTool` agent holds the context again. */
function withoutContext(json: StateJson): StateJson {
  const nested = Object.entries(json.pendingAgentToolRuns ?? {}).map(([key, text]) => [
    key,
    JSON.stringify(withoutContext(JSON.parse(text) as StateJson)),
  ]);
  return {
    ...json,
    context: { ...json.context, context: {} },
    pendingAgentToolRuns: Object.fromEntries(nested),
  };
}

export async function restore(
  agent: SdkAgent,
  saved: Saved | undefined,
  context: unknown,
): Promise<SdkState> {
  try {
    return await RunState.fromStringWithContext(agent, JSON.stringify(saved?.run), new RunContext(context));
  } catch (cause) {
    const remedy = "If an agent or a tool was renamed, change it back and retry, or send a new message.";
    throw new AskbackError("state_mismatch", `"${agent.name}" cannot go on: ${messageOf(cause)} ${remedy}`, {
      cause,
    });
  }
}

/** The conversation, the calls that were left open with what became of them, and the new message. */
export function historyWith({ state, answers, message = "" }: ExternalTurn<Saved, Call>): AgentInputItem[] {
  // The SDK leaves open calls out of its history, except those of a hosted MCP server.
  const openIds = answers.map(({ data }) => data?.callId);
  const items = (state?.history ?? []).filter(
    ({ type, id }) => !(type === "hosted_tool_call" && openIds.includes(id)),
  );
  for (const { data: call, text } of answers) {
    if (!call) continue;
    const { callId, name } = call;
    items.push({ type: "function_call", ...call });
    items.push({ type: "function_call_result", callId, name, status: "completed", output: text });
  }
  // Some providers take a user's message only after one of the assistant's.
  const last = items.at(-1);
  if (last && !("role" in last && last.role === "assistant")) items.push(assistant("Understood."));
  return [...items, user(message)];
}
