import { messageOf } from "../errors";
import type { Model } from "../models/types";
import { jsonSchemaOf } from "../question/schema";
import { askUserTool } from "./ask-user/tool";
import type { AgentDefinition, PerRun, Tool } from "./types";

// What defineAgent is given by mistake, each with the way to mend it.

export function isModelFunction(model: PerRun<Model>): model is Exclude<PerRun<Model>, Model> {
  return typeof model === "function" && !("generate" in model);
}

export function checkModel({ name, model }: Pick<AgentDefinition, "name" | "model">): void {
  if (isModelFunction(model) || typeof model?.generate === "function") return;
  const remedy =
    "doStream" in Object(model)
      ? 'This one is the AI SDK\'s: wrap it in aiSdkModel from "askback/ai-sdk".'
      : 'Make one with openaiModel from "askback/openai", or with aiSdkModel from "askback/ai-sdk".';
  throw new TypeError(`"${name}" needs a model. ${remedy}`);
}

export function checkTools(agent: string, tools: Record<string, Tool>): void {
  if (tools instanceof Promise) {
    throw new TypeError(`The tools of "${agent}" are a promise. Put await before the call that gives them.`);
  }
  for (const [name, tool] of Object.entries(tools)) {
    const fault = faultOf(name, tool);
    if (fault) throw new TypeError(`The tool "${name}" of "${agent}" cannot be used. ${fault}`);
  }
}

function faultOf(name: string, tool: Tool): string | undefined {
  if (name === askUserTool.name) return "That name is askback's own: set humanInput to true instead.";
  if (!/^[\w-]{1,64}$/.test(name)) return "Providers take only names of up to 64 letters, digits, _ and -.";
  const given = Object(tool) as Record<string, unknown>;
  if (!given.input && "inputSchema" in given) {
    return 'It is the AI SDK\'s: pass the tools through aiSdkTools from "askback/ai-sdk".';
  }
  if (!given.input && "pauseAfter" in given) {
    return "It is an agent, not a tool. Wrap it in agentTool(agent, { description }).";
  }
  if (typeof given.execute !== "function") return "It needs an execute function.";
  try {
    const { type = "object" } = jsonSchemaOf(tool.input);
    return type === "object" ? undefined : "Its input must be an object schema, such as z.object({ ... }).";
  } catch (error) {
    return messageOf(error);
  }
}
