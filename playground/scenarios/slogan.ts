import { chain, defineAgent, evaluatorOptimizer } from "askback";
import { partsTitled } from "./briefing";
import { choose } from "./choose";
import { scriptOf, type Play } from "./script";
import type { Scenario, Script } from "./types";

const FIRST = "We bake bread and other goods every day of the week.";
const REWRITES = new Map([
  ["Make it shorter", "Baked at dawn."],
  ["Make it warmer", "Warm from our oven to your table."],
]);

const writer: Script = ({ messages }) => {
  const [wish = ""] = partsTitled(messages[0]?.text ?? "", "It was rated");
  return { text: REWRITES.get(wish) ?? FIRST };
};

const critic: Play = function* (input) {
  const [draft = ""] = partsTitled(input, "The draft");
  const verdict = yield* choose("", {
    question: `Is “${draft}” good enough?`,
    choices: ["Use it", ...[...REWRITES].flatMap(([wish, text]) => (text === draft ? [] : wish))],
  });
  const wantsMore = verdict && verdict !== "Use it";
  return {
    toolCalls: [
      { name: "rate", input: wantsMore ? { rating: "fair", feedback: verdict } : { rating: "good" } },
    ],
  };
};

const announcer: Script = ({ messages }) => ({ text: `The best draft is: **${messages[0]?.text}**` });

export const slogan: Scenario = (modelFor) =>
  chain({
    name: "slogan",
    title: "Slogan",
    sequence: [
      evaluatorOptimizer({
        name: "drafts",
        title: "Drafts",
        generator: defineAgent({
          name: "writer",
          title: "Writer",
          instructions: "Reply with one slogan, and nothing else.",
          model: modelFor(writer),
        }),
        evaluator: defineAgent({
          name: "critic",
          title: "Critic",
          instructions:
            "Ask the user what they think of the draft, with choices, and rate it by their verdict.",
          model: modelFor(scriptOf(critic)),
          humanInput: true,
        }),
      }),
      defineAgent({
        name: "editor",
        title: "Editor",
        instructions: "Present this slogan in one line.",
        model: modelFor(announcer),
      }),
    ],
  });
