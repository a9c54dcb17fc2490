import type { Model } from "../models/types";
import type { Steps } from "../run/steps";
import { checkModel, checkTools, isModelFunction } from "./check";
import type { AgentDefinition, Tool } from "./types";

/** An agent's model and tools for one run. */
export interface Equipment {
  model(): Promise<Model>;
  tools(): Promise<Record<string, Tool>>;
}

/** Each function of the app's is called when it is first needed, so a replay of finished steps calls neither. */
export function equip(steps: Steps, { name, model, tools = {} }: AgentDefinition): Equipment {
  async function findModel() {
    if (!isModelFunction(model)) return model;
    const found = await steps.callApp("model", () => model(steps.info));
    checkModel({ name, model: found });
    return found;
  }
  async function findTools() {
    if (typeof tools !== "function") return tools;
    const found = await steps.callApp("tools", () => tools(steps.info));
    checkTools(name, found);
    return found;
  }
  let foundModel: Promise<Model> | undefined;
  let foundTools: Promise<Record<string, Tool>> | undefined;
  return {
    model: () => (foundModel ??= findModel()),
    tools: () => (foundTools ??= findTools()),
  };
}
