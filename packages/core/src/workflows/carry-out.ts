import { failedPathsOf } from "../errors";
import type { Agent } from "../protocol/agent";
import type { Plan, PlanTask } from "../question/types";
import { section, sections } from "../run/history/sentences";
import type { Flow } from "./flow";
import { inDependencyOrder } from "./plan";

// How an orchestrator carries out a plan.

/** One request to an orchestrator, as it goes along. */
export interface Job {
  flow: Flow;
  agents: readonly Agent[];
  /** All that the person has said, which every later agent gets. */
  brief: string;
  /** Of the finished phases, also those of an earlier plan. */
  results: Result[];
  reviewsPhases: boolean;
}

interface Result {
  planKey: string;
  task: PlanTask;
  /** The output, or why there is none. */
  text: string;
  failed?: boolean;
  /** The steps that a retry would have to run again. */
  failedPaths?: string[];
}

export function resultsText(results: Result[]): string {
  const parts = results.map(({ task, text, failed }) =>
    section(`${failed ? "Failed" : "Done"}: ${task.description}`, text || "(no output)"),
  );
  return sections(...parts);
}

/** `false` asks for a new plan. A refusal with no feedback stops the run. */
export async function isApproved(
  job: Job,
  key: string,
  question: { title: string; text: string; plan?: Plan; previousPlan?: Plan },
): Promise<boolean> {
  const { status, feedback } = await job.flow.ask(key, { kind: "review", ...question });
  const isYes = status === "answered";
  if (!isYes && !feedback) return job.flow.steps.stop();
  job.brief = sections(
    job.brief,
    section(isYes ? "The user's note" : "Changes that the user asked for", feedback),
  );
  return isYes;
}

/** `false` when the person sends a phase back, so that the rest must be planned again. */
export async function carryOut(job: Job, planKey: string, plan: Plan): Promise<boolean> {
  const { flow, agents, results } = job;
  const planId = await flow.show(`${planKey}.progress`, { type: "plan", plan });
  const started = new Map<string, Promise<Result>>();
  const resultOf = (id: string) => started.get(id) as Promise<Result>;

  for (const [index, { title, tasks }] of plan.phases.entries()) {
    const context = sections(job.brief, section("The plan", plan.summary), resultsText(results));
    for (const task of inDependencyOrder(tasks)) {
      const needs = task.dependsOn.map(resultOf);
      const agent = await flow.agentNamed(agents, task.agent);
      started.set(task.id, runTask(job, { planKey, planId, task, agent, context, needs }));
    }
    const finished = await Promise.all(tasks.map(({ id }) => resultOf(id)));
    results.push(...finished);
    const review = { title, text: resultsText(finished) };
    if (job.reviewsPhases && !(await isApproved(job, `${planKey}.phase.${index}`, review))) return false;
  }
  return true;
}

interface Assignment {
  planKey: string;
  planId: string;
  task: PlanTask;
  agent: Agent;
  /** It already holds the results of earlier phases. */
  context: string;
  needs: Promise<Result>[];
}

/** A failure is a result: the other tasks go on, and the summary admits it. */
async function runTask({ flow, results }: Job, assignment: Assignment): Promise<Result> {
  const { planKey, planId, task, agent, context } = assignment;
  const key = `${planKey}.task.${task.id}`;
  const link = { planId, id: task.id };
  const needed = await Promise.all(assignment.needs);
  const missing = needed.find(({ failed }) => failed);
  if (missing) {
    await flow.show(`skipped.${key}`, { type: "agent", agent, task: link });
    return {
      planKey,
      task,
      failed: true,
      text: `Not started, because it needs "${missing.task.description}".`,
    };
  }
  const fromThisPhase = needed.filter((result) => !results.includes(result));
  const input = sections(context, resultsText(fromThisPhase), section("Your task", task.description));
  try {
    return {
      planKey,
      task,
      text: await flow.run(key, agent, input, { task: link, label: task.description }),
    };
  } catch (error) {
    return {
      planKey,
      task,
      failed: true,
      text: flow.steps.publicMessage(error),
      failedPaths: failedPathsOf(error),
    };
  }
}
