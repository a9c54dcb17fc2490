import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { choose } from "./choose";
import { call, jsonIn, shown, type Play } from "./script";
import type { Scenario } from "./types";

const PLACES = ["Alder", "Birch", "Cedar", "Harbor", "Juniper", "Maple", "Nordwind", "Willow"];
const TRADES = ["Bakery", "Books", "Dental", "Logistics", "Studio"];
const CUSTOMERS = PLACES.flatMap((place) => TRADES.map((trade) => `${place} ${trade}`));

const deletion = z.object({ customer: z.enum(CUSTOMERS).meta({ title: "Customer" }) });

const deleteTool = tool({
  title: "Delete a customer",
  description: "Deletes a customer and all their data. This is a demonstration: nothing is deleted.",
  input: deletion,
  needsApproval: ({ customer }) => ({
    text: `Delete ${customer} and all their data?`,
    tone: "danger",
    approveLabel: "Delete for good",
    reason: "Their invoices, files and accounts go too. This cannot be undone.",
    editable: false,
  }),
  execute: (input) => input,
});

const play: Play = function* () {
  const customer = yield* choose("", {
    question: "Which customer?",
    choices: CUSTOMERS,
    allowFreeform: false,
  });
  if (!customer) return "No customer was picked, so I have deleted nothing.";
  const result = yield* call("", "delete_customer", { customer });
  return deletion.safeParse(jsonIn(result)).success
    ? `You approved deleting **${shown(customer)}**. This is a demonstration, so nothing was deleted.`
    : `That was not approved, so **${shown(customer)}** stays.`;
};

export const deleteCustomer: Scenario = (modelFor) =>
  defineAgent({
    name: "delete-customer",
    title: "Admin assistant",
    instructions: "Ask which customer to delete, with all of them as choices. Then delete that one.",
    model: modelFor(byTopic([/delete|customer/i, play])),
    tools: { delete_customer: deleteTool },
    humanInput: true,
  });
