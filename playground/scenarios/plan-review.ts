import { chain, defineAgent } from "askback";
import { partsTitled } from "./briefing";
import { shown } from "./script";
import type { Scenario, Script } from "./types";

const STEPS = [
  "Back up the users table",
  "Copy the rows in batches",
  "Compare both copies, then switch over",
];

const planner: Script = ({ messages }) => {
  const changes = partsTitled(messages[0]?.text ?? "", "Revise it as the user asks");
  const steps = [...STEPS, ...changes.map((change) => `As you asked: ${shown(change)}`)];
  return { text: steps.map((step, index) => `${index + 1}. ${step}`).join("\n") };
};

const executor: Script = ({ messages }) => {
  const plan = messages[0]?.text ?? "";
  const [note] = partsTitled(plan, "The user's note");
  const noted = note ? ` I am a script, and cannot act on your note, “${shown(note)}”.` : "";
  return {
    text: `You approved all ${plan.match(/^\d+\. /gm)?.length} steps.${noted} This is a demonstration, so no data moved.`,
  };
};

export const planReview: Scenario = (modelFor) =>
  chain({
    name: "plan-review",
    title: "Migration",
    reviewBefore: ["executor"],
    sequence: [
      defineAgent({
        name: "planner",
        title: "Planner",
        instructions: "Write a short numbered plan.",
        model: modelFor(planner),
      }),
      defineAgent({
        name: "executor",
        title: "Executor",
        instructions: "Say briefly how you would carry out this plan.",
        model: modelFor(executor),
      }),
    ],
  });
