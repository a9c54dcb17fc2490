import { checkModel, defineAgent } from "../agent/define";
import { messageOf } from "../errors";
import type { Model } from "../models/types";
import type { AgentSettings } from "../protocol/agent";
import type { Plan, PlanTask } from "../question/types";
import { checkAgents, type Agent } from "../run/definition";
import { answersIn, requestOf, roster, section, sections } from "./briefing";
import { defineFlow, type Flow } from "./flow";
import { inDependencyOrder, planSchema } from "./plan";
import { quietAgent, structuredAgent } from "./structured";

interface OrchestratorOptions extends AgentSettings {
  model: Model;
  agents: readonly Agent[];
  /** Lets the planner ask. Unset, as for an agent. */
  humanInput?: boolean;
  /** What to find out before planning. Implies `humanInput`. */
  clarificationPrompt?: string;
  /** `phases` also asks after each phase. @default "plan" */
  review?: "plan" | "phases" | "none";
}

interface Result {
  task: PlanTask;
  /** The output, or why there is none. */
  text: string;
  failed?: boolean;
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
  const unnamed = { named: false };

  return defineFlow(options, agents, async (flow, input) => {
    /** All that the person has said, which every later agent gets. */
    let brief = requestOf(flow, input);
    if (clarificationPrompt && !flow.scope.run.unattended) {
      await flow.run("clarify", clarifier, brief, unnamed);
      brief = sections(brief, answersIn(flow, "clarify"));
    }

    /** `false` asks for a new plan. */
    async function isApproved(
      key: string,
      question: { title: string; text: string; plan?: Plan; previousPlan?: Plan },
    ) {
      const { status, feedback } = await flow.ask(key, { kind: "review", ...question });
      if (status !== "answered" && !feedback) return flow.scope.stop();
      brief = sections(
        brief,
        section(status === "answered" ? "The user's note" : "Changes that the user asked for", feedback),
      );
      return status === "answered";
    }

    const results: Result[] = [];
    async function carryOut(key: string, plan: Plan) {
      const planId = await flow.show(`${key}.progress`, { type: "plan", plan });
      const byId = new Map<string, Promise<Result>>();
      for (const [index, { title, tasks }] of plan.phases.entries()) {
        const context = sections(brief, section("The plan", plan.summary), report(results));
        for (const task of inDependencyOrder(tasks)) {
          const needs = task.dependsOn.map((id) => byId.get(id) as Promise<Result>);
          const agent = await flow.agentNamed(agents, task.agent);
          byId.set(
            task.id,
            runTask(flow, `${key}.task.${task.id}`, { agent, task, planId, context, needs, known: results }),
          );
        }
        const finished = await Promise.all(tasks.map(({ id }) => byId.get(id) as Promise<Result>));
        results.push(...finished);
        if (
          review === "phases" &&
          !(await isApproved(`${key}.phase.${index}`, { title, text: report(finished) }))
        )
          return false;
      }
      return true;
    }

    for (let version = 1, previousPlan: Plan | undefined; ; version++) {
      const key = `plan.${version}`;
      const earlier = sections(
        section("The earlier plan, to revise", previousPlan && JSON.stringify(previousPlan)),
        report(results),
      );
      const plan = JSON.parse(await flow.run(key, planner, sections(brief, earlier), unnamed)) as Plan;
      brief = sections(brief, answersIn(flow, key));
      const question = { title: "Review the plan", text: plan.summary, plan, previousPlan };
      if ((review === "none" || (await isApproved(`${key}.review`, question))) && (await carryOut(key, plan)))
        break;
      previousPlan = plan;
    }

    // The failures are listed by code, since a model may gloss over them.
    const failures = results
      .filter(({ failed }) => failed)
      .map(({ task, text }) => `- ${task.description}: ${text}`);
    const writer = failures.length ? quietAgent(summariser) : defineAgent(summariser);
    const summary = await flow.run("summary", writer, sections(brief, report(results)), unnamed);
    return sections(summary, section("Not done", failures.join("\n")));
  });
}

const report = (results: Result[]) =>
  sections(
    ...results.map(({ task, text, failed }) =>
      section(`${failed ? "Failed" : "Done"}: ${task.description}`, text || "(no output)"),
    ),
  );

interface Assignment {
  agent: Agent;
  task: PlanTask;
  planId: string;
  context: string;
  needs: Promise<Result>[];
  /** The results that `context` already holds. */
  known: Result[];
}

/** A failure is a result: the other tasks go on, and the summary admits it. */
async function runTask(
  flow: Flow,
  key: string,
  { agent, task, planId, context, needs, known }: Assignment,
): Promise<Result> {
  const needed = await Promise.all(needs);
  const link = { planId, id: task.id };
  const missing = needed.find(({ failed }) => failed);
  if (missing) {
    const agentPath = [...flow.scope.agentPath, agent.name];
    await flow.show(`skipped.${key}`, { type: "agent", agentPath, status: "cancelled", task: link });
    return { task, failed: true, text: `Not started, because it needs "${missing.task.description}".` };
  }
  const input = sections(
    context,
    report(needed.filter((result) => !known.includes(result))),
    section("Your task", task.description),
  );
  return flow.run(key, agent, input, { task: link }).then(
    (text) => ({ task, text }),
    (error: unknown) => ({ task, failed: true, text: messageOf(error) }),
  );
}
