import { createChat, defineAgent, type Model } from "askback";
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

/** A model that was trained on single calls repeats its call, whatever the result. */
async function stopsOnceAnswered(model: Model) {
  const instructions = "Help with any task. Use ask_user for what you do not know.";
  const chat = createChat({
    agent: defineAgent({ name: "assistant", instructions, model, humanInput: true }),
  });
  await chat.send('Call ask_user with {"question": "What is your name?"}. Then greet me by name.');
  await chat.settled();
  await chat.send("My name is Amara.");
  const { pending } = await chat.settled();
  await chat.close();
  return pending.length === 0;
}

/** Says why the model cannot be left to choose tools, or gives `undefined` if it can. */
async function findWeakness(model: Model) {
  if (!(await alwaysAsks(model))) return "did not call ask_user when it was told to";
  if (!(await stopsOnceAnswered(model))) return "asked again after it had its answer";
  return undefined;
}

export default async function setup(project: TestProject) {
  const weakness = await findWeakness(freeModel);
  project.provide("callsAreForced", weakness !== undefined);
  if (!weakness) {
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
    `${modelName} ${weakness}, so it cannot be left to choose tools.\n` +
      'In each test marked "forced", tool_choice forces the call and no tool is offered for the reply after it.\n' +
      "The model writes the arguments and the replies, but does not decide to ask or to act.\n",
  );
}
