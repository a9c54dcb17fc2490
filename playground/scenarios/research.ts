import { chain, defineAgent } from "askback";
import { choose } from "./choose";
import { scriptOf, shown, type Play } from "./script";
import type { Scenario, Script } from "./types";

const FINDINGS = new Map([
  ["Cost", "It costs more to buy than a boiler, and grants often cover a part."],
  ["Comfort", "It heats slowly and evenly, so old radiators may need to be larger."],
  ["Noise", "The outdoor unit hums, so it should stand away from bedrooms."],
]);
const QUESTION = "What should the summary focus on?";

const researcher: Script = () => ({
  text: `I am a script, and know only about heat pumps. Three things matter:\n\n${[...FINDINGS].map(([topic, text]) => `- **${topic}.** ${text}`).join("\n")}`,
});

const clarifier: Play = function* () {
  const focus = yield* choose("", { question: QUESTION, choices: [...FINDINGS.keys()] });
  return focus ? `The focus is: ${shown(focus)}.` : "No focus was chosen.";
};

const summariser: Script = ({ messages }) => {
  const focus = [...(messages[0]?.text ?? "").matchAll(/The focus is: (\w+)\./g)].at(-1)?.[1];
  const lead = focus ? `Summary, on ${shown(focus.toLowerCase())}` : "Summary";
  return { text: `**${lead}.** ${FINDINGS.get(focus ?? "") ?? [...FINDINGS.values()].join(" ")}` };
};

export const research: Scenario = (modelFor) =>
  chain({
    name: "research",
    title: "Research",
    cumulative: true,
    sequence: [
      defineAgent({
        name: "researcher",
        title: "Researcher",
        instructions: "List three findings on the topic.",
        model: modelFor(researcher),
      }),
      defineAgent({
        name: "clarifier",
        title: "Clarifier",
        instructions: "Ask which finding the summary should focus on, with choices. Then state the focus.",
        model: modelFor(scriptOf(clarifier)),
        humanInput: true,
      }),
      defineAgent({
        name: "summariser",
        title: "Summariser",
        instructions: "Summarise briefly, with the focus that the user chose.",
        model: modelFor(summariser),
      }),
    ],
  });
