import { Handoff, tool, type FunctionTool } from "@openai/agents";
import { askUserTool as definition } from "../../agent/ask-user/tool";
import type { SdkAgent } from "./types";

export const ASK_USER = tool({
  name: definition.name,
  description: definition.description,
  parameters: definition.parameters as never,
  strict: false,
  // An approval is the SDK's only way to wait. The answer comes back as the message of its rejection.
  needsApproval: true,
  execute() {
    throw new Error("ask_user works only in an agent that openaiAgent runs.");
  },
}) as FunctionTool;

/** The `ask_user` tool, for an agent that is called through `asTool`. The others get it from `openaiAgent`. */
export const askUserTool = (): FunctionTool => ASK_USER;

/** Copies of the agent and of all that it can hand off to, each with `ask_user`. Handoffs may form a cycle. */
export function withAskUser(agent: SdkAgent, copies = new Map<SdkAgent, SdkAgent>()): SdkAgent {
  const known = copies.get(agent);
  if (known) return known;
  // Not `agent.clone()`, which drops the app's listeners.
  const copy = Object.assign(Object.create(Object.getPrototypeOf(agent) as object) as SdkAgent, agent);
  copies.set(agent, copy);
  if (!agent.tools.some(({ name }) => name === ASK_USER.name)) copy.tools = [...agent.tools, ASK_USER];
  copy.handoffs = agent.handoffs.map((target) =>
    target instanceof Handoff
      ? target.clone({ agent: withAskUser(target.agent, copies) })
      : withAskUser(target, copies),
  );
  return copy;
}
