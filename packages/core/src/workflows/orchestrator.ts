import { checkModel } from "../agent/check";
import { defineAgent } from "../agent/define";
import { quietAgent, structuredAgent } from "../agent/structured";
import type { AgentDefinition, PerRun } from "../agent/types";
import { failedPathsOf, StepError, toRunError } from "../errors";
import type { Model } from "../models/types";
import type { Agent } from "../protocol/agent";
import type { Plan } from "../question/types";
import { checkAgents } from "../run/definition";
import { section, sections } from "../run/history/sentences";
import { answersIn, requestOf, roster } from "./briefing";
import { carryOut, isApproved, resultsText, type Job } from "./carry-out";
import { defineFlow, type WorkflowSettings } from "./flow";
import { planSchema } from "./plan";

interface OrchestratorOptions extends WorkflowSettings {
  model: PerRun<Model>;
  agents: readonly Agent[];
  /** Lets the planner ask. Unset, as for an agent. */
  humanInput?: boolean;
  /** What to find out before planning. Implies `humanInput`. */
  clarificationPrompt?: string;
  /** `phases` also asks after each phase. @default "plan" */
  review?: "plan" | "phases" | "none";
}

const CLARIFY = `Before a plan is made, find out what the request leaves open. Ask only what matters and is not yet known. Ask it all at once: one ask_user call for each question, in a single step, with choices where you can. When you have the answers, or need none, reply "ready".`;
const PLAN = `Plan how these agents will meet the request, and call submit_plan. Phases run in order. Tasks of one phase run side by side unless one depends on another. Use as few tasks as will do, and do not plan again what is already done.`;
const SUMMARISE = `Tell the user briefly what was done for their request, and give the results. Say plainly what failed or was left out.`;

export function orchestrator(options: OrchestratorOptions): Agent {
  const { name, model, agents, clarificationPrompt, review = "plan" } = options;
  checkModel(options);
  if (!agents?.length) throw new TypeError(`The orchestrator "${name}" needs at least one agent.`);
  if (!["plan", "phases", "none"].includes(review)) {
    throw new TypeError(`review of "${name}" must be "plan", "phases" or "none".`);
  }
  const names = checkAgents(`The orchestrator "${name}"`, agents).map((agent) => agent.name);
  const own = { name, model, humanInput: clarificationPrompt ? true : options.humanInput };
  const clarifier = quietAgent({ ...own, instructions: sections(CLARIFY, clarificationPrompt ?? "") });
  const planner = structuredAgent(
    { ...own, instructions: sections(PLAN, roster(agents)) },
    { tool: "submit_plan", description: "Submits the whole plan.", schema: planSchema(names) },
  );
  const summariser = { name, model, humanInput: false, instructions: SUMMARISE };

  return defineFlow(options, agents, async (flow, input) => {
    const job: Job = {
      flow,
      agents,
      brief: requestOf(flow, input),
      results: [],
      reviewsPhases: review === "phases",
    };
    const internal = { isInternal: true };
    if (clarificationPrompt && !flow.steps.run.unattended) {
      await flow.run("clarify", clarifier, job.brief, internal);
      job.brief = sections(job.brief, answersIn(flow, "clarify"));
    }

    let previousPlan: Plan | undefined;
    for (let version = 1; ; version++) {
      const key = `plan.${version}`;
      const toRevise = section("The earlier plan, to revise", previousPlan && JSON.stringify(previousPlan));
      const request = sections(job.brief, toRevise, resultsText(job.results));
      const plan = JSON.parse(await flow.run(key, planner, request, internal)) as Plan;
      job.brief = sections(job.brief, answersIn(flow, key));
      const question = { title: "Review the plan", text: plan.summary, plan, previousPlan };
      const isAgreed = review === "none" || (await isApproved(job, `${key}.review`, question));
      if (isAgreed && (await carryOut(job, key, plan))) return summarise(job, key, summariser);
      previousPlan = plan;
    }
  });
}

async function summarise(
  { flow, brief, results }: Job,
  planKey: string,
  options: AgentDefinition,
): Promise<string> {
  const failures = results.filter(({ failed }) => failed);
  const writer = failures.length ? quietAgent(options) : defineAgent(options);
  let summary: string;
  try {
    summary = await flow.run("summary", writer, sections(brief, resultsText(results)), { isInternal: true });
  } catch (error) {
    // What failed the summary, such as a provider that is down, probably failed those tasks. A retry runs them too.
    const taskPaths = failures
      .filter((result) => result.planKey === planKey)
      .flatMap(({ failedPaths = [] }) => failedPaths);
    throw new StepError(toRunError(error), [...failedPathsOf(error), ...taskPaths]);
  }
  // The failures are listed by code, since a model may gloss over them.
  const notDone = failures.map(({ task, text }) => `- ${task.description}: ${text}`);
  return sections(summary, section("Not done", notDone.join("\n")));
}
