import type { Agent } from "../protocol/agent";
import { asAgent } from "../run/definition";
import { checkModel, checkTools } from "./check";
import { runAgent } from "./loop";
import { structuredAgent } from "./structured";
import type { AgentOptions, Tool, ToolDefinition } from "./types";

/** Gives `execute` and `needsApproval` the type of the validated input. */
export function tool<Input, Output = unknown>(
  definition: ToolDefinition<Input, Output>,
): Tool<Input, Output> {
  return definition;
}

export function defineAgent(options: AgentOptions): Agent {
  const agent = asAgent(options, {
    execute: (steps, input) => runAgent(steps, options, input),
    children: Object.values(options.tools ?? {}).flatMap((given) => given?.runs?.agent ?? []),
    inputSchemaOf: (name) => options.tools?.[name]?.input,
    withReplyFormat: (format) => structuredAgent(options, format),
  });
  checkModel(options);
  checkTools(options.name, options.tools ?? {});
  return agent;
}
