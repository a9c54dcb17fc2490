import * as z from "zod";
import { fieldChoices } from "../../question/text/field-text";
import { readField } from "../../question/text/typed";
import type { FormField, Issue, Question } from "../../question/types";
import { isBlank } from "../../question/values";

const option = z.object({ value: z.string() });
const Input = z.object({
  value: z.string().nullish(),
  selected_date: z.string().nullish(),
  selected_date_time: z.number().nullish(),
  selected_option: option.nullish(),
  selected_options: z.array(option).nullish(),
});
const sender = {
  user: z.object({ id: z.string(), team_id: z.string().optional() }),
  team: z.object({ id: z.string() }).nullish(),
};

const Click = z.object({
  type: z.literal("block_actions"),
  ...sender,
  trigger_id: z.string(),
  container: z.object({ channel_id: z.string(), message_ts: z.string() }),
  actions: z.tuple([z.object({ action_id: z.string(), value: z.string() })]),
});

const Submission = z.object({
  type: z.literal("view_submission"),
  ...sender,
  view: z.object({
    callback_id: z.enum(["answer", "feedback"]),
    private_metadata: z.string(),
    state: z.object({ values: z.record(z.string(), z.object({ value: Input })) }),
  }),
});

/** The parts of Slack's interaction payloads that are used. */
export const Interaction = z.discriminatedUnion("type", [Click, Submission]);
export type Click = z.infer<typeof Click>;
export type Submission = z.infer<typeof Submission>;
type Values = Submission["view"]["state"]["values"];

function picked<T>(input: z.infer<typeof Input> | undefined, among: T[]): T[] {
  const options = input?.selected_options ?? (input?.selected_option ? [input.selected_option] : []);
  return options.flatMap(({ value }) => among.slice(Number(value), Number(value) + 1));
}

type DialogReading = { answer: unknown } | { issues: Issue[] };

/** The answer in a submitted dialog. Whether it fits is left to the server. */
export function readDialog(question: Question<"ask" | "form">, values: Values): DialogReading {
  return question.kind === "ask" ? readAsk(question, values) : readForm(question, values);
}

function readAsk({ choices, multiple }: Question<"ask">, values: Values): DialogReading {
  const parts = picked(values.pick?.value, choices).map(({ label }) => label);
  const typed = values.text?.value.value ?? "";
  if (!isBlank(typed)) parts.push(typed);
  if (multiple) return { answer: parts };
  if (parts.length <= 1) return { answer: parts[0] };
  const message = "Pick a choice or write your own answer, not both.";
  return { issues: [{ path: [], code: "ambiguous", message }] };
}

function readForm({ schema }: Question<"form">, values: Values): DialogReading {
  const issues: Issue[] = [];
  const answer = new Map<string, unknown>();
  for (const [index, [name, field]] of Object.entries(schema.properties).entries()) {
    const read = readInput(field, values[`field:${index}`]?.value);
    // Null, not absent: a field that was emptied must not fall back to its default.
    if (read.ok) answer.set(name, read.value ?? null);
    else issues.push({ path: [name], ...read.issue });
  }
  return issues.length > 0 ? { issues } : { answer: Object.fromEntries(answer) };
}

function readInput(field: FormField, input: z.infer<typeof Input> | undefined) {
  const choices = fieldChoices(field);
  if (choices.length > 0) {
    const chosen = picked(input, choices).map(({ value }) => value);
    return { ok: true, value: field.type === "array" ? chosen : chosen[0] } as const;
  }
  const seconds = input?.selected_date_time;
  if (seconds != null) return { ok: true, value: new Date(seconds * 1000).toJSON() } as const;
  return readField(field, input?.selected_date ?? input?.value ?? "", "en");
}

/** Messages by the id of the block that they belong under. */
export function errorsByBlock(question: Question, issues: Issue[], values: Values): Record<string, string> {
  const names = question.kind === "form" ? Object.keys(question.schema.properties) : [];
  return Object.fromEntries(
    issues.map(({ path: [name], message }) => {
      const index = names.indexOf(String(name));
      return [index < 0 ? lastBlock(values) : `field:${index}`, message];
    }),
  );
}

/** Slack shows an error only under an input. */
export const lastBlock = (values: Values) => Object.keys(values).sort().at(-1) ?? "text";
