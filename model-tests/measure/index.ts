// Prints figures and judges nothing. Name the parts to run, or none for the held-out half and the workflows.
import { forcedModel, freeModel, modelName } from "../support/model";
import { measureArguments, measureChoosing } from "./asking";
import { TASKS } from "./tasks";
import { measureEvaluator, measureOrchestrator, measureRouter, type ModelFor } from "./workflows";

async function measureHalf(half: keyof typeof TASKS) {
  console.log(`\n${modelName}, the ${half} half, unforced`);
  await measureChoosing(freeModel, TASKS[half]);
  console.log(`\n${modelName}, the ${half} half, ask_user forced with tool_choice`);
  await measureArguments(
    forcedModel(() => "ask_user"),
    TASKS[half],
  );
}

async function measureWorkflows(title: string, modelFor: ModelFor) {
  console.log(`\n${modelName}, workflows, ${title}`);
  await measureRouter(modelFor);
  await measureOrchestrator(modelFor);
  await measureEvaluator(modelFor);
}

const PARTS: Record<string, () => Promise<void>> = {
  tuning: () => measureHalf("tuning"),
  "held-out": () => measureHalf("held-out"),
  async workflows() {
    await measureWorkflows("unforced", () => freeModel);
    await measureWorkflows("forced with tool_choice", (tool) => forcedModel(() => tool));
  },
};

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(1);
}
for (const name of named.length ? named : ["held-out", "workflows"]) await PARTS[name]?.();
