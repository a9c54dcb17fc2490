import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { call, jsonIn, type Play } from "./script";
import type { Scenario } from "./types";

const OVERDUE = [
  { number: "A-1042", customer: "Nordwind Logistics", amount: 4200, daysLate: 31 },
  { number: "A-1057", customer: "Harbor Books", amount: 860, daysLate: 18 },
  { number: "A-1063", customer: "Maple Dental", amount: 1290, daysLate: 9 },
  { number: "A-1071", customer: "Cedar Studio", amount: 315, daysLate: 4 },
];

/** The page draws this tool's calls as a table: see `components/InvoiceTable.tsx`. */
export const listInvoices = tool({
  title: "Find overdue invoices",
  description: "Lists the invoices that are overdue.",
  input: z.object({}),
  readOnly: true,
  execute: () => OVERDUE,
});

const reminder = z.object({
  customer: z.string().min(1).meta({ title: "Customer" }),
  invoice: z.string().min(1).meta({ title: "Invoice" }),
  tone: z.enum(["friendly", "firm"]).meta({ title: "Tone" }),
});

const sendReminder = tool({
  title: "Send a reminder",
  description: "Reminds a customer of an invoice. This is a demonstration: nothing is sent.",
  input: reminder,
  needsApproval: { text: "Send this reminder?" },
  execute: (input) => input,
});

const play: Play = function* () {
  yield* call("", "list_invoices", {});
  const results = yield {
    text: "Four invoices are overdue. Each reminder can be changed or left out.",
    toolCalls: OVERDUE.map(({ number, customer, daysLate }) => ({
      name: "send_reminder",
      input: { customer, invoice: number, tone: daysLate > 30 ? "firm" : "friendly" },
    })),
  };
  const approved = results.filter((result) => reminder.safeParse(jsonIn(result)).success);
  return `You approved **${approved.length} of ${results.length}** reminders. This is a demonstration, so none was sent.`;
};

export const invoices: Scenario = (modelFor) =>
  defineAgent({
    name: "invoices",
    title: "Billing assistant",
    instructions: "List the overdue invoices. Then send a reminder for each, all in one step.",
    model: modelFor(byTopic([/invoice|remind/i, play])),
    tools: { list_invoices: listInvoices, send_reminder: sendReminder },
    humanInput: true,
  });
