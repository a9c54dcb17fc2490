import { checkField } from "../check-field";
import type { FormField, FormValue, Question } from "../types";
import { isBlank } from "../values";
import { askUntilUnderstood, DECLINE, type Prompt } from "./conversation";
import { dateRangeText, fieldChoices, valueText } from "./field-text";
import { readOne, readSeveral, type Decision, type Reading } from "./reply";
import { readField } from "./typed";

/** What to enter, by format or type. */
const HINTS = new Map<string | undefined, string>([
  ["date", "YYYY-MM-DD"],
  ["date-time", "YYYY-MM-DD HH:MM"],
  ["email", "an email address"],
  ["uri", "a full URL"],
  ["number", "a number"],
  ["integer", "a whole number"],
  ["array", "one or more, with commas"],
]);

/** Asks for a form field by field. */
export async function askForm(
  question: Question<"form">,
  prompt: Prompt,
  locale?: string,
): Promise<Decision> {
  const { properties, required = [] } = question.schema;
  const fields = Object.entries(properties);
  const values = new Map<string, FormValue>();
  let hasTypedAnything = false;

  for (const [index, [name, field]] of fields.entries()) {
    const isRequired = required.includes(name);
    const heading = index === 0 ? `${question.text}\n\n` : "";
    const labels = fieldChoices(field).map(({ label }) => label);
    const reading = await askUntilUnderstood(
      prompt,
      heading + fieldText(name, field, isRequired),
      labels,
      (reply) => {
        if (isBlank(reply))
          return isRequired && field.default === undefined ? undefined : { value: field.default };
        hasTypedAnything = true;
        return readReply(field, reply, locale);
      },
    );
    if (!reading) return DECLINE;
    if (reading.value !== undefined) values.set(name, reading.value);
  }

  // Nothing but blanks may be someone who accepts the defaults, or nobody at all.
  if (!hasTypedAnything) {
    const reply = await prompt(fields.length > 0 ? "Send the form as it is?" : question.text, ["Yes", "No"]);
    const reading = readOne(reply ?? "", ["Yes", "No"], false);
    if (!("value" in reading) || reading.value !== "Yes") return DECLINE;
  }
  return { answer: Object.fromEntries(values) };
}

function fieldText(name: string, field: FormField, isRequired: boolean): string {
  const format = field.type === "string" ? field.format : undefined;
  const notes = [HINTS.get(format ?? field.type), dateRangeText(field)].filter(Boolean);
  if (field.default !== undefined) notes.push(`default: ${valueText(field, field.default) || "none"}`);
  else if (!isRequired) notes.push("optional");

  const title = field.title ?? name;
  const line = notes.length > 0 ? `${title} (${notes.join("; ")})` : title;
  return field.description ? `${line}\n${field.description}` : line;
}

function readReply(field: FormField, reply: string, locale?: string): Reading<FormValue | undefined> {
  const reading = fieldChoices(field).length > 0 ? readPicked(field, reply) : readField(field, reply, locale);
  if ("again" in reading) return reading;
  // A time was read in this device's zone, so its day is judged there too.
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const fault = "issue" in reading ? reading.issue : checkField(field, reading.value, timeZone);
  if (!fault) return reading as { value: FormValue };
  const hint = fault.example ? undefined : HINTS.get(fault.expected);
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
