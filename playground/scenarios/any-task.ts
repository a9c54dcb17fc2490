import { choose } from "./choose";
import { scriptOf, shown, type Play } from "./script";

const APPROACHES = new Map([
  ["A quick first version", ["Do the smallest useful part", "Show it to you", "Improve what you point at"]],
  [
    "A thorough job",
    ["Collect what is known", "Work through each part", "Check the result against your goal"],
  ],
  [
    "A few options to compare",
    ["Sketch three ways to do it", "List what each costs", "Build the one you pick"],
  ],
]);

/** For a message that no script expects. It cannot do the task, and says so. */
const anyTask: Play = function* (task) {
  const approach = yield* choose(
    `You wrote “${shown(task)}”. I would rather ask than guess how you want it done.`,
    {
      question: "What would help you most?",
      choices: [...APPROACHES.keys()],
    },
  );
  const steps = APPROACHES.get(approach ?? "A quick first version") ?? [];
  return [
    approach ? `You asked for **${shown(approach)}**. My plan:` : "With no answer, I would start small:",
    steps.map((step, index) => `${index + 1}. ${step}`).join("\n"),
    "I am a script, so this is as far as I go. With `OPENAI_API_KEY` set, a real model would now do the work.",
  ].join("\n\n");
};

/** Plays the first part whose topic the message mentions, so that a message on anything else still makes sense. */
export const byTopic = (...parts: [topic: RegExp, play: Play][]) =>
  scriptOf((task) => (parts.find(([topic]) => topic.test(task))?.[1] ?? anyTask)(task));
