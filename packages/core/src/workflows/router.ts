import * as z from "zod";
import { checkModel } from "../agent/check";
import { structuredAgent } from "../agent/structured";
import type { PerRun } from "../agent/types";
import type { Model } from "../models/types";
import type { Agent } from "../protocol/agent";
import { checkAgents, definitionOf } from "../run/definition";
import { sections } from "../run/history/sentences";
import { answersIn, requestOf, roster } from "./briefing";
import { defineFlow, type WorkflowSettings } from "./flow";

interface RouterOptions extends WorkflowSettings {
  model: PerRun<Model>;
  agents: readonly Agent[];
  /** Lets it ask before routing, and lets the person pick when it is unsure. Unset, as for an agent. */
  humanInput?: boolean;
}

export function router(options: RouterOptions): Agent {
  const { name, model, agents, humanInput } = options;
  checkModel(options);
  if (!agents?.length) throw new TypeError(`The router "${name}" needs at least one agent.`);
  checkAgents(`The router "${name}"`, agents);

  const schema = z.object({
    agent: z.enum(agents.map((agent) => agent.name)).describe("The agent that fits best."),
    unsure: z.boolean().default(false).describe("True if another agent may fit as well."),
  });
  const instructions = `Choose the agent that should handle the request, and call route. Do not handle it yourself.\n\n${roster(agents)}`;
  const chooser = structuredAgent(
    { name, model, humanInput, instructions },
    { tool: "route", description: "Hands the request to one agent.", schema },
  );
  const choices = agents
    .map(definitionOf)
    .map(({ name, title, description }) => ({ label: title ?? name, description, value: name }));

  return defineFlow(options, agents, async (flow, input) => {
    const { canAsk, unattended } = flow.steps.run;
    let request = requestOf(flow, input);
    for (let round = 1; ; round++) {
      const route = JSON.parse(
        await flow.run(`route.${round}`, chooser, request, { isInternal: true }),
      ) as z.output<typeof schema>;
      request = sections(request, answersIn(flow, `route.${round}`));
      let chosen = route.agent;
      if (route.unsure && agents.length > 1 && (humanInput ?? canAsk) && !unattended) {
        // A question that is already recorded keeps its choices, so that a new title does not ask again.
        const recorded = flow.steps.questionAt(flow.pathOf(`pick.${round}`));
        const pick = await flow.ask(`pick.${round}`, {
          text: "Who should handle this?",
          choices: recorded?.kind === "ask" ? recorded.choices : choices,
          allowFreeform: false,
        });
        if (pick.status === "superseded") {
          request = sections(request, answersIn(flow, `pick.${round}`));
          continue;
        }
        if (pick.status === "answered") chosen = String(pick.picked?.[0]?.value ?? pick.answer);
      }
      return flow.run("agent", await flow.agentNamed(agents, chosen), request);
    }
  });
}
