import type { Model } from "askback";
import type { TestProject } from "vitest/node";
import { firstReply } from "./first-reply";
import { forcedModel, freeModel, modelName } from "./model";

declare module "vitest" {
  interface ProvidedContext {
    callsAreForced: boolean;
  }
}

/** A model that can choose tools calls one for each of these. */
const PLAIN_REQUESTS = [
  "Use the ask_user tool to ask me which database I want: Postgres or SQLite.",
  "Call ask_user to ask which city I live in.",
  "Book a table for me. First use ask_user to find out for how many people.",
];

async function alwaysAsks(model: Model) {
  for (const request of PLAIN_REQUESTS) {
    const { asked } = await firstReply(model, request);
    if (!asked) return false;
  }
  return true;
}

export default async function setup(project: TestProject) {
  const callsAreForced = !(await alwaysAsks(freeModel));
  project.provide("callsAreForced", callsAreForced);
  if (!callsAreForced) {
    console.log(`${modelName} chooses tools by itself, so nothing is forced.\n`);
    return;
  }
  if (!(await alwaysAsks(forcedModel(() => "ask_user")))) {
    throw new Error(
      `${modelName} does not choose tools reliably, and its server does not hold it to tool_choice: "required". ` +
        "Use a larger model, or llama.cpp 8646: 9222 allows any amount of text before the call.",
    );
  }
  console.log(
    `${modelName} did not call ask_user when it was told to, so it cannot be left to choose tools.\n` +
      'In each test marked "forced", tool_choice forces the call and no tool is offered for the reply after it.\n' +
      "The model writes the arguments and the replies, but does not decide to ask or to act.\n",
  );
}
