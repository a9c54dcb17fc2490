import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { choose } from "./choose";
import { call, feedbackIn, jsonIn, shown, type Play } from "./script";
import type { Scenario } from "./types";

const MANAGER_ABOVE = 100;
const ITEMS = [
  { item: "Espresso machine", amount: 349 },
  { item: "Milk frother", amount: 39 },
];

const refundInput = z.object({
  item: z.string().min(1).meta({ title: "Item" }),
  amount: z.number().positive().max(500).meta({ title: "Amount in dollars" }),
});

const tools = {
  look_up_order: tool({
    title: "Look up the order",
    description: "Lists what the customer bought last.",
    input: z.object({}),
    readOnly: true,
    execute: () => ITEMS,
  }),
  issue_refund: tool({
    title: "Issue a refund",
    description: "Refunds an item. This is a demonstration: no money moves.",
    input: refundInput,
    needsApproval: ({ amount }) =>
      amount > MANAGER_ABOVE
        ? { text: `Approve a refund of more than $${MANAGER_ABOVE}?`, assignee: { group: "managers" } }
        : { text: "Send this refund to your card?", editable: false },
    execute: (input) => input,
  }),
};

const play: Play = function* () {
  yield* call("Sorry to hear that. Let me find your order.", "look_up_order", {});
  const answer = yield* choose("", {
    question: "Which item should I refund?",
    choices: ITEMS.map(({ item, amount }) => ({
      label: item,
      description: `$${amount}, which ${amount > MANAGER_ABOVE ? "a manager approves" : "you confirm yourself"}`,
    })),
    allowFreeform: false,
  });
  const wanted = ITEMS.find(({ item }) => item === answer);
  if (!wanted) return "No item was picked, so I have refunded nothing.";

  const lead =
    wanted.amount > MANAGER_ABOVE ? "That needs a manager. It now waits in the manager's inbox." : "";
  const result = yield* call(lead, "issue_refund", wanted);
  const paid = refundInput.safeParse(jsonIn(result)).data;
  if (paid)
    return `I have refunded **$${paid.amount}** for the ${shown(paid.item.toLowerCase())}. This is a demonstration, so no money moved.`;
  const feedback = feedbackIn(result);
  return `The refund was not approved.${feedback ? ` The reason given: “${shown(feedback)}”.` : ""}`;
};

export const refund: Scenario = (modelFor) =>
  defineAgent({
    name: "refund",
    title: "Support",
    instructions: "Handle refunds. Look up the order, ask which item with choices, then issue the refund.",
    model: modelFor(byTopic([/refund/i, play])),
    tools,
    humanInput: true,
  });
