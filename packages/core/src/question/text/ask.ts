import type { FormField, FormValue, OnAskUser, Question } from "../types";
import { checkField, isBlank } from "../validate";
import { fieldChoices, gateLabels, questionText, valueText } from "./prompt";
import { readGate, readOne, readSeveral, type Reading } from "./reply";
import { readField } from "./typed";

type Decision = { answer: unknown } | { decline: string | undefined };

/** Shows text and gives the reply, or `undefined` when there will be none. */
type Prompt = (text: string, choices: string[]) => Promise<string | undefined>;

/** A handler that always gives the same bad reply must not be asked for ever. */
const ATTEMPTS = 3;

const HINTS = new Map(
  Object.entries({
    date: "YYYY-MM-DD",
    "date-time": "YYYY-MM-DD HH:MM",
    email: "an email address",
    uri: "a full URL",
    number: "a number",
    integer: "a whole number",
    array: "one or more, with commas",
  }),
);

/**
 * Puts a question of any kind to a handler that speaks only text. It never rejects. When `signal` aborts it
 * resolves at once with a decline, which the caller must not record.
 */
export async function askAsText(
  question: Question,
  onAskUser: OnAskUser,
  { signal, locale }: { signal: AbortSignal; locale?: string },
): Promise<Decision> {
  const prompt: Prompt = async (text, choices) => {
    if (signal.aborted) return;
    let stop = () => {};
    const aborted = new Promise<void>((resolve) => (stop = () => resolve()));
    signal.addEventListener("abort", stop);
    try {
      const reply = await Promise.race([onAskUser(text, { choices, question, signal }), aborted]);
      return typeof reply === "string" && !signal.aborted ? reply : undefined;
    } catch {
      return undefined;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  };

  if (question.kind === "form") return askForm(question, prompt, locale);
  if (question.kind === "ask") {
    const labels = question.choices.map(({ label }) => label);
    const read = question.multiple ? readSeveral : readOne;
    const reading = await insist<unknown>(prompt, question.text, labels, (reply) =>
      isBlank(reply) ? undefined : read(reply, labels, question.allowFreeform),
    );
    return reading ? { answer: reading.value } : { decline: undefined };
  }
  const reply = (await prompt(questionText(question), gateLabels(question))) ?? "";
  const yes = readGate(reply, question);
  if (yes) return { answer: undefined };
  return { decline: yes === false || isBlank(reply) ? undefined : reply.trim() };
}

/** Asks until the reply is understood. `undefined` declines. */
async function insist<T>(
  prompt: Prompt,
  text: string,
  choices: string[],
  read: (reply: string) => Reading<T> | undefined,
): Promise<{ value: T } | undefined> {
  let lead = "";
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reply = await prompt(lead + text, [...choices]);
    const reading = reply === undefined ? undefined : read(reply);
    if (!reading || "value" in reading) return reading;
    lead = `${reading.again}\n\n`;
  }
}

async function askForm(question: Question<"form">, prompt: Prompt, locale?: string): Promise<Decision> {
  const { properties, required = [] } = question.schema;
  const values: [string, FormValue][] = [];
  let heading = `${question.text}\n\n`;
  let spoke = false;
  for (const [name, field] of Object.entries(properties)) {
    const needed = required.includes(name);
    const labels = fieldChoices(field).map(({ label }) => label);
    const reading = await insist(prompt, heading + fieldText(name, field, needed), labels, (reply) => {
      if (isBlank(reply)) return needed && field.default === undefined ? undefined : { value: field.default };
      spoke = true;
      return readReply(field, reply, locale);
    });
    if (!reading) return { decline: undefined };
    if (reading.value !== undefined) values.push([name, reading.value]);
    heading = "";
  }
  // Nothing but blanks may be someone who accepts the defaults, or nobody at all.
  if (!spoke) {
    const sure = await prompt(heading ? question.text : "Send the form as it is?", ["Yes", "No"]);
    const reading = readOne(sure ?? "", ["Yes", "No"], false);
    if (!("value" in reading) || reading.value !== "Yes") return { decline: undefined };
  }
  return { answer: Object.fromEntries(values) };
}

function fieldText(name: string, field: FormField, needed: boolean): string {
  const notes = [
    HINTS.get((field.type === "string" && field.format) || field.type),
    field.default === undefined
      ? !needed && "optional"
      : `default: ${valueText(field, field.default) || "none"}`,
  ].filter(Boolean);
  const title = `${field.title ?? name}${notes.length ? ` (${notes.join("; ")})` : ""}`;
  return field.description ? `${title}\n${field.description}` : title;
}

function readReply(field: FormField, reply: string, locale?: string): Reading<FormValue | undefined> {
  const reading = fieldChoices(field).length ? readPicked(field, reply) : readField(field, reply, locale);
  if ("again" in reading) return reading;
  const fault = "issue" in reading ? reading.issue : checkField(field, reading.value);
  if (!fault) return reading as { value: FormValue };
  const hint = fault.code !== "ambiguous" && HINTS.get(fault.expected ?? "");
  return { again: hint ? `Enter ${hint}.` : fault.message };
}

function readPicked(field: FormField, reply: string): Reading<FormValue> {
  const choices = fieldChoices(field);
  const labels = choices.map(({ label }) => label);
  const valueOf = (label: string) => choices[labels.indexOf(label)]?.value ?? label;
  if (field.type === "array") {
    const reading = readSeveral(reply, labels, false);
    return "value" in reading ? { value: [...new Set(reading.value.map(valueOf))] as string[] } : reading;
  }
  const reading = readOne(reply, labels, false);
  if ("value" in reading) return { value: valueOf(reading.value) };
  // A program may well reply with the value where a person sees a title.
  return choices.find(({ value }) => String(value) === reply.trim()) ?? reading;
}
