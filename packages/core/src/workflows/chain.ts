import type { Agent } from "../protocol/agent";
import { definitionOf } from "../run/definition";
import { section, sections } from "../run/history/sentences";
import { answersIn, requestOf } from "./briefing";
import { defineFlow, type Flow, type WorkflowSettings } from "./flow";

interface ChainOptions extends WorkflowSettings {
  sequence: readonly Agent[];
  /** Gives each agent the request and all outputs so far, not only the last. */
  cumulative?: boolean;
  /** Names of agents that start only once a person has approved the output before them. */
  reviewBefore?: readonly string[];
}

export function chain(options: ChainOptions): Agent {
  const { name, sequence, cumulative, reviewBefore = [] } = options;
  if (!sequence?.length) throw new TypeError(`The chain "${name}" needs at least one agent in its sequence.`);
  const stray = reviewBefore.find((wanted) => !sequence.slice(1).some((agent) => agent.name === wanted));
  if (stray !== undefined) {
    throw new TypeError(
      `reviewBefore of "${name}" names "${stray}", which follows no agent in the sequence.`,
    );
  }

  return defineFlow(options, sequence, async (flow, given) => {
    let input = requestOf(flow, given);
    let output = "";
    for (const [index, agent] of sequence.entries()) {
      const next = sequence[index + 1];
      const reviewer = next && reviewBefore.includes(next.name) ? next : undefined;
      const done = await runReviewed(flow, String(index), agent, input, reviewer);
      output = done.output;
      const soFar = cumulative
        ? sections(input, done.answers, section(`Output of ${agent.name}`, output))
        : output;
      // An empty message is not valid, so an agent that said nothing passes its own input on.
      input = sections(soFar.trim() ? soFar : input, section("The user's note on this", done.note));
    }
    return output;
  });
}

/** Runs the agent, and where `next` is given, again with each piece of feedback until its output is approved. */
async function runReviewed(flow: Flow, key: string, agent: Agent, input: string, next?: Agent) {
  let answers = "";
  let revisions = "";
  for (let version = 1; ; version++) {
    const output = await flow.run(`${key}.${version}`, agent, sections(input, answers, revisions));
    answers = sections(answers, answersIn(flow, `${key}.${version}`));
    if (!next) return { output, answers };

    const reviewKey = `${key}.${version}.review`;
    const title = reviewTitle(flow, reviewKey, next);
    const text = output.trim() ? output : `${agent.name} gave no output.`;
    const { status, feedback } = await flow.ask(reviewKey, { kind: "review", title, text });
    if (status === "answered") return { output, answers, note: feedback };
    if (!feedback) return flow.steps.stop();
    revisions = sections(
      revisions,
      section("Your earlier output", output),
      section("Revise it as the user asks", feedback),
    );
  }
}

/** A review that is already recorded keeps its title, so that giving an agent one does not ask again. */
function reviewTitle(flow: Flow, key: string, next: Agent): string {
  const recorded = flow.steps.questionAt(flow.pathOf(key));
  if (recorded?.kind === "review") return recorded.title;
  const { title } = definitionOf(next);
  return title ? `Review this before ${title} starts` : "Review this before the next step";
}
