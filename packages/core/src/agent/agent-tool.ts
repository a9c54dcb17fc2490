import * as z from "zod";
import { AskbackError } from "../errors";
import type { Agent } from "../protocol/agent";
import type { Schema } from "../question/schema";
import { definitionOf } from "../run/definition";
import type { Tool } from "./types";

export interface AgentToolOptions<Input> extends Pick<Tool<Input>, "description" | "needsApproval"> {
  /** By default, the agent's title. */
  title?: string;
  /** The agent gets this input as JSON. Without it, the model writes a `request`, which the agent gets as text. */
  input?: Schema<Input>;
}

/** A symbol survives a spread of the tool, and cannot clash with a member of the app's own. */
const RUNS_AGENT = Symbol.for("askback.runsAgent");

type AgentTool<Input = unknown> = Tool<Input, string> & {
  [RUNS_AGENT]?: { agent: Agent; takesJson: boolean };
};

/** For a tool from `agentTool`: the agent that runs in place of its `execute`. */
export const agentBehind = (tool: Tool | undefined) => (tool as AgentTool | undefined)?.[RUNS_AGENT];

/** Makes an agent or a workflow a tool. Its questions come up through the caller, and outlive a restart. */
export function agentTool<Input = { request: string }>(
  agent: Agent,
  options: AgentToolOptions<Input>,
): Tool<Input, string> {
  const { name, title } = definitionOf(agent);
  if (typeof options?.description !== "string") {
    throw new TypeError(
      `agentTool needs a description of "${name}", so that the model knows when to call it.`,
    );
  }
  const request = z.object({
    request: z.string().describe("What to do, complete in itself. It does not see this chat."),
  });
  const tool: AgentTool<Input> = {
    title,
    ...options,
    input: options.input ?? (request as unknown as Schema<Input>),
    [RUNS_AGENT]: { agent, takesJson: options.input !== undefined },
    execute() {
      throw new AskbackError(
        "not_callable",
        `"${name}" runs only as a tool of defineAgent. To run it yourself, use createChat.`,
      );
    },
  };
  return tool;
}
