import * as z from "zod";
import { checkModel } from "../agent/define";
import type { Model } from "../models/types";
import type { AgentSettings } from "../protocol/agent";
import { checkAgents, type Agent } from "../run/definition";
import { answersIn, requestOf, roster, sections } from "./briefing";
import { defineFlow } from "./flow";
import { structuredAgent } from "./structured";

interface RouterOptions extends AgentSettings {
  model: Model;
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
  const choices = agents.map(({ name: label, description }) => ({ label, description }));

  return defineFlow(options, agents, async (flow, input) => {
    const { canAsk, unattended } = flow.scope.run;
    let request = requestOf(flow, input);
    for (let round = 1; ; round++) {
      const route = JSON.parse(
        await flow.run(`route.${round}`, chooser, request, { named: false }),
      ) as z.output<typeof schema>;
      request = sections(request, answersIn(flow, `route.${round}`));
      let chosen = route.agent;
      if (route.unsure && agents.length > 1 && (humanInput ?? canAsk) && !unattended) {
        const pick = await flow.ask(`pick.${round}`, {
          text: "Who should handle this?",
          choices,
          allowFreeform: false,
        });
        if (pick.status === "superseded") {
          request = sections(request, answersIn(flow, `pick.${round}`));
          continue;
        }
        if (pick.status === "answered") chosen = String(pick.answer);
      }
      return flow.run("agent", await flow.agentNamed(agents, chosen), request);
    }
  });
}
