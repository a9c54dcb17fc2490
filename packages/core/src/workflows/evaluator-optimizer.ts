import * as z from "zod";
import { AskbackError } from "../errors";
import type { AgentSettings } from "../protocol/agent";
import { definitionOf, type Agent } from "../run/definition";
import { answersIn, requestOf, section, sections } from "./briefing";
import { defineFlow, type Flow } from "./flow";
import { readJson, structuredAgent } from "./structured";

const RATINGS = ["poor", "fair", "good", "excellent"] as const;
const MOST_TRIES = 3;

interface EvaluatorOptimizerOptions extends AgentSettings {
  generator: Agent;
  evaluator: Agent;
  /** @default "good" */
  minRating?: (typeof RATINGS)[number];
  /** How many drafts may follow the first. @default 3 */
  maxRefinements?: number;
}

const verdictSchema = () =>
  z.object({
    rating: z.enum(RATINGS),
    feedback: z.string().default("").describe("What would make it better."),
  });

export function evaluatorOptimizer(options: EvaluatorOptimizerOptions): Agent {
  const { name, generator, evaluator, minRating = "good", maxRefinements = 3 } = options;
  if (!RATINGS.includes(minRating))
    throw new TypeError(`minRating of "${name}" must be one of ${RATINGS.join(", ")}.`);
  if (!Number.isInteger(maxRefinements) || maxRefinements < 0) {
    throw new TypeError(`maxRefinements of "${name}" must be a whole number, 0 or more.`);
  }
  const rate = raterOf(evaluator);

  return defineFlow(options, [generator, evaluator], async (flow, input) => {
    let request = requestOf(flow, input);
    let revision = "";
    let best = { draft: "", rank: -1 };
    for (let round = 0; round <= maxRefinements && best.rank < RATINGS.indexOf(minRating); round++) {
      const draft = await flow.run(`draft.${round}`, generator, sections(request, revision));
      request = sections(request, answersIn(flow, `draft.${round}`));
      const { rating, feedback } = await rate(
        flow,
        `rating.${round}`,
        sections(request, section("The draft", draft || "(empty)")),
      );
      const rank = RATINGS.indexOf(rating);
      if (rank >= best.rank) best = { draft, rank };
      revision = sections(
        section("Your last draft", draft),
        section(`It was rated ${rating}. Write a better one`, feedback || "No reason was given."),
      );
    }
    return best.draft;
  });
}

/** A plain agent is given a tool to rate with. A workflow cannot be, so its text is read as JSON. */
function raterOf(evaluator: Agent) {
  const schema = verdictSchema();
  const { options } = definitionOf(evaluator);
  const agent = options
    ? structuredAgent(options, { tool: "rate", description: "Gives your verdict on the draft.", schema })
    : evaluator;
  const how = options ? "Call rate" : 'Reply with JSON, { "rating", "feedback" }';
  const task = section("Your task", `Rate the draft as ${RATINGS.join(", ")}. ${how}.`);

  return async (flow: Flow, key: string, input: string) => {
    let fault = "";
    for (let tries = 1; tries <= MOST_TRIES; tries++) {
      const text = await flow.run(
        `${key}.${tries}`,
        agent,
        sections(input, task, section("Your last reply was not valid", fault)),
      );
      const read = await readJson(schema, text);
      if ("value" in read) return read.value;
      fault = read.fault;
    }
    throw new AskbackError(
      "malformed_reply",
      `"${evaluator.name}" gave no valid rating in ${MOST_TRIES} tries. ${fault}`,
    );
  };
}
