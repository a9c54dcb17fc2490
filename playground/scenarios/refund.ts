import { defineAgent, tool, type ModelMessage } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { choose } from "./choose";
import { call, feedbackIn, jsonIn, shown, type Play } from "./script";
import type { Scenario, Script } from "./types";

const MANAGERS_ABOVE = 100;
const ITEMS = [
  { item: "Espresso machine", amount: 349 },
  { item: "Milk frother", amount: 39 },
];

const refundInput = z.object({
  item: z.string().min(1).meta({ title: "Item" }),
  amount: z.number().positive().max(500).meta({ title: "Amount in dollars" }),
});

const lookUpOrder = tool({
  title: "Look up the order",
  description: "Lists what the customer bought last.",
  input: z.object({}),
  readOnly: true,
  execute: () => ITEMS,
});

const issueRefund = (escalateAfterMs: number) =>
  tool({
    title: "Issue a refund",
    description: "Refunds an item. This is a demonstration: no money moves.",
    input: refundInput,
    needsApproval({ amount }, { request }) {
      if (amount <= MANAGERS_ABOVE) return { text: "Send this refund to your card?", editable: false };
      return {
        text: `Approve a refund of more than $${MANAGERS_ABOVE}?`,
        // A manager never sees the chat.
        reason: request,
        assignee: { group: "managers" },
        approvals: 2,
        escalate: { afterMs: escalateAfterMs, to: { group: "leadership" } },
        background: true,
      };
    },
    execute: (input) => input,
  });

const isSentToManagers = (result: string) => result.startsWith("Not run yet");
const isNotice = (text: string) => text.startsWith("(This is an automatic notice");

/** What came of the refund, from the call's result or from the notice that follows a background approval. */
function outcomeIn(result: string): string {
  const feedback = feedbackIn(result);
  if (feedback) return `The refund was not approved. The reason given: “${shown(feedback)}”.`;
  if (result.endsWith("withdrew the request."))
    return "You withdrew the request, so I have refunded nothing.";
  const paid = refundInput.safeParse(jsonIn(result)).data;
  if (!paid) return "The refund was not approved.";
  return `I have refunded **$${paid.amount}** for the ${shown(paid.item.toLowerCase())}. This is a demonstration, so no money moved.`;
}

const play: Play = function* () {
  yield* call("Sorry to hear that. Let me find your order.", "look_up_order", {});
  const answer = yield* choose("", {
    question: "Which item should I refund?",
    choices: ITEMS.map(({ item, amount }) => ({
      label: item,
      description: `$${amount}, which ${amount > MANAGERS_ABOVE ? "two managers approve" : "you confirm yourself"}`,
    })),
    allowFreeform: false,
  });
  const wanted = ITEMS.find(({ item }) => item === answer);
  if (!wanted) return "No item was picked, so I have refunded nothing.";

  const result = yield* call("", "issue_refund", wanted);
  return isSentToManagers(result)
    ? "I have asked the managers, and will tell you what they decide. Meanwhile you can write to me, or withdraw the request."
    : outcomeIn(result);
};

/** Whether a refund was sent to the managers, and no notice has said since then what came of it. */
function isWithManagers(messages: ModelMessage[]): boolean {
  const sent = messages.findLastIndex(({ role, text }) => role === "tool" && isSentToManagers(text));
  return sent > messages.findLastIndex(({ role, text }) => role === "user" && isNotice(text));
}

const script: Script = (request) => {
  const start = request.messages.findLastIndex(({ role }) => role === "user");
  if (!isWithManagers(request.messages.slice(0, start))) return byTopic([/refund/i, play])(request);
  const message = request.messages[start]?.text ?? "";
  if (isNotice(message)) return { text: outcomeIn(message) };
  return {
    text: `I am a script, and cannot follow “${shown(message)}”. Your refund is still with the managers. To take it back, choose **Withdraw** on its card.`,
  };
};

export const refund: Scenario = (modelFor, { escalateAfterMs = 120_000 } = {}) =>
  defineAgent({
    name: "refund",
    title: "Support",
    instructions:
      "Handle refunds. Look up the order, ask which item with choices, then issue the refund. You cannot take back a refund that waits for approval: the customer does that with Withdraw on its card.",
    model: modelFor(script),
    tools: { look_up_order: lookUpOrder, issue_refund: issueRefund(escalateAfterMs) },
    humanInput: true,
  });
