import { defineAgent, router } from "askback";
import { currentRequest } from "./briefing";
import { cannotFollow } from "./choose";
import type { Scenario, Script } from "./types";

const TEAMS = [
  {
    name: "billing",
    title: "Billing",
    description: "Invoices, payments and plans",
    topic: /invoice|pay|charge|bill|plan/i,
    reply: "Billing here. Tell me the date of the invoice, and I will check what you were charged.",
  },
  {
    name: "security",
    title: "Security",
    description: "Passwords and signing in",
    topic: /password|sign.?in|log.?in|locked|security/i,
    reply: "Security here. First reset your password, then sign out of your other devices.",
  },
  {
    name: "support",
    title: "Support",
    description: "Errors and everything else",
    topic: /error|crash|slow|bug|support/i,
    reply: "Support here. Tell me what you did last, and what you saw.",
  },
];

/** The team that spoke last in the chat so far. */
function lastTeam(input: string) {
  const greetings = [...input.matchAll(/^(?:Assistant: )?(\w+) (?:here|again)\./gm)];
  return TEAMS.find(({ title }) => title === greetings.at(-1)?.[1]);
}

const route: Script = ({ messages }) => {
  const input = messages[0]?.text ?? "";
  const team = TEAMS.find(({ topic }) => topic.test(currentRequest(input))) ?? lastTeam(input);
  return { toolCalls: [{ name: "route", input: { agent: team?.name ?? "support", unsure: !team } }] };
};

const scriptFor =
  (team: (typeof TEAMS)[number]): Script =>
  ({ messages }) => {
    const input = messages[0]?.text ?? "";
    if (lastTeam(input) !== team) return { text: team.reply };
    return {
      text: `${team.title} again. ${cannotFollow(currentRequest(input))} A real model would go on from here.`,
    };
  };

export const helpDesk: Scenario = (modelFor) =>
  router({
    name: "help-desk",
    title: "Help desk",
    model: modelFor(route),
    humanInput: true,
    agents: TEAMS.map((team) =>
      defineAgent({
        name: team.name,
        title: team.title,
        description: team.description,
        instructions: `You are the ${team.name} team of a help desk. Be brief.`,
        model: modelFor(scriptFor(team)),
      }),
    ),
  });
