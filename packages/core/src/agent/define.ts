import { checkPositive } from "../limits";
import type { Agent } from "../protocol/agent";
import { asAgent } from "../run/definition";
import { agentBehind } from "./agent-tool";
import { checkModel, checkTools } from "./check";
import { runAgent } from "./loop";
import { structuredAgent } from "./structured";
import type { AgentDefinition, Tool, ToolDefinition } from "./types";

/** Gives `execute` and `needsApproval` the type of the validated input. */
export function tool<Input, Output = unknown>(
  definition: ToolDefinition<Input, Output>,
): Tool<Input, Output> {
  return definition;
}

export function defineAgent(options: AgentDefinition): Agent {
  const fixedTools = typeof options.tools === "function" ? {} : (options.tools ?? {});
  const agent = asAgent(options, {
    execute: (steps, input) => runAgent(steps, options, input),
    children: Object.values(fixedTools).flatMap((given) => agentBehind(given)?.agent ?? []),
    inputSchemaOf: (name) => fixedTools[name]?.input,
    withReplyFormat: (format) => structuredAgent(options, format),
  });
  checkModel(options);
  checkTools(options.name, fixedTools);
  checkPositive(`history.maxTokens of "${options.name}"`, options.history?.maxTokens);
  return agent;
}
