import * as z from "zod";
import { readJson } from "../agent/structured";
import { AskbackError } from "../errors";
import type { Agent } from "../protocol/agent";
import { definitionOf } from "../run/definition";
import { section, sections } from "../run/history/sentences";
import { answersIn, requestOf } from "./briefing";
import { defineFlow, type Flow, type WorkflowSettings } from "./flow";

const RATINGS = ["poor", "fair", "good", "excellent"] as const;
const MOST_TRIES = 3;

interface EvaluatorOptimizerOptions extends WorkflowSettings {
  generator: Agent;
  evaluator: Agent;
  /** @default "good" */
  minRating?: (typeof RATINGS)[number];
  /** How many drafts may follow the first. @default 3 */
  maxRefinements?: number;
}

interface Best {
  draft: string;
  /** Its rating's place in `RATINGS`. */
  rank: number;
  feedback: string;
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
    let best: Best = { draft: "", rank: -1, feedback: "" };
    for (let round = 0; round <= maxRefinements && best.rank < RATINGS.indexOf(minRating); round++) {
      const draft = await flow.run(`draft.${round}`, generator, sections(request, revision));
      request = sections(request, answersIn(flow, `draft.${round}`));
      const { rating, feedback } = await rate(
        flow,
        `rating.${round}`,
        sections(request, section("The draft", draft || "(empty)")),
      );
      const rank = RATINGS.indexOf(rating);
      if (rank >= best.rank) best = { draft, rank, feedback };
      revision = sections(
        section("Your last draft", draft),
        section(`It was rated ${rating}. Write a better one`, feedback || "No reason was given."),
      );
    }
    if (best.rank < RATINGS.indexOf(minRating)) await warnOfRating(flow, best, minRating);
    return best.draft;
  });
}

/** The draft stays as it is, since code may publish it. The person and the next agent get the warning beside it. */
async function warnOfRating(flow: Flow, { draft, rank, feedback }: Best, minRating: string): Promise<void> {
  const verdict = `No draft was rated ${minRating}. The best one was rated ${RATINGS[rank]}.`;
  const warning = feedback ? `${verdict} The reason given: ${feedback}` : verdict;
  await flow.show(
    "belowRating",
    { type: "notice", code: "below_rating", text: warning },
    { about: draft, warning },
  );
}

/** A plain agent is given a tool to rate with. A workflow cannot be, so its text is read as JSON. */
function raterOf(evaluator: Agent) {
  const schema = verdictSchema();
  const format = { tool: "rate", description: "Gives your verdict on the draft.", schema };
  const withTool = definitionOf(evaluator).withReplyFormat?.(format);
  const agent = withTool ?? evaluator;
  const how = withTool ? "Call rate" : 'Reply with JSON, { "rating", "feedback" }';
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
