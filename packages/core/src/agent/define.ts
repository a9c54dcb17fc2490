import { messageOf } from "../errors";
import { jsonSchemaOf } from "../question/schema";
import { asAgent, type Agent } from "../run/definition";
import { askUserTool } from "./ask-user/tool";
import { runAgent } from "./loop";
import type { AgentOptions, Tool } from "./types";

/** Gives `execute` and `needsApproval` the type of the validated input. */
export function tool<Input>(definition: Tool<Input>): Tool<Input> {
  return definition;
}

export function defineAgent(options: AgentOptions): Agent {
  const agent = asAgent(options, { options, execute: (scope, input) => runAgent(scope, options, input) });
  checkModel(options);
  for (const [name, definition] of Object.entries(options.tools ?? {})) {
    const fault = faultOf(name, definition);
    if (fault) throw new TypeError(`The tool "${name}" of "${options.name}" cannot be used. ${fault}`);
  }
  return agent;
}

export function checkModel({ name, model }: Pick<AgentOptions, "name" | "model">): void {
  if (typeof model?.generate === "function") return;
  throw new TypeError(`"${name}" needs a model. Make one with openaiModel from "askback/openai".`);
}

function faultOf(name: string, { input, execute }: Tool): string | undefined {
  if (name === askUserTool.name) return "That name is askback's own: set humanInput to true instead.";
  if (!/^[\w-]{1,64}$/.test(name)) return "Providers take only names of up to 64 letters, digits, _ and -.";
  if (typeof execute !== "function") return "It needs an execute function.";
  try {
    const { type = "object" } = jsonSchemaOf(input);
    return type === "object" ? undefined : "Its input must be an object schema, such as z.object({ ... }).";
  } catch (error) {
    return messageOf(error);
  }
}
