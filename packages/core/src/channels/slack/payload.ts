import * as z from "zod";
import { fieldChoices } from "../../question/text/prompt";
import { readField } from "../../question/text/typed";
import type { Issue, Question } from "../../question/types";
import { isBlank } from "../../question/validate";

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

/** The answer in a submitted dialog. Whether it fits is left to the server. */
export function readDialog(
  question: Question<"ask" | "form">,
  values: Values,
): { answer: unknown } | { issues: Issue[] } {
  if (question.kind === "ask") {
    const parts = picked(values.pick?.value, question.choices).map(({ label }) => label);
    const typed = values.text?.value.value ?? "";
    if (!isBlank(typed)) parts.push(typed);
    if (question.multiple || parts.length < 2) return { answer: question.multiple ? parts : parts[0] };
    return {
      issues: [{ path: [], code: "ambiguous", message: "Pick a choice or write your own answer, not both." }],
    };
  }

  const issues: Issue[] = [];
  const entries = Object.entries(question.schema.properties).map(([name, field], i) => {
    const input = values[`field:${i}`]?.value;
    const choices = fieldChoices(field);
    const chosen = picked(input, choices).map(({ value }) => value);
    // Null, not absent: a field that was emptied must not fall back to its default.
    if (choices.length) return [name, field.type === "array" ? chosen : (chosen[0] ?? null)];
    if (input?.selected_date_time != null) return [name, new Date(input.selected_date_time * 1000).toJSON()];
    const read = readField(field, input?.selected_date ?? input?.value ?? "", "en");
    if (!read.ok) issues.push({ path: [name], ...read.issue });
    return [name, (read.ok ? read.value : null) ?? null];
  });
  return issues.length ? { issues } : { answer: Object.fromEntries(entries) };
}

/** Messages by the id of the block that they belong under. */
export function errorsByBlock(question: Question, issues: Issue[], values: Values): Record<string, string> {
  const names = question.kind === "form" ? Object.keys(question.schema.properties) : [];
  return Object.fromEntries(
    issues.map(({ path: [name], message }) => {
      const at = names.indexOf(String(name));
      return [at < 0 ? lastBlock(values) : `field:${at}`, message];
    }),
  );
}

/** Slack shows an error only under an input. */
export const lastBlock = (values: Values) => Object.keys(values).sort().at(-1) ?? "text";
