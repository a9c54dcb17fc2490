import type { FormField, FormSchema, FormValues, Issue, Question } from "askback";
import { checkForm } from "#core/question/check-form";
import { optionsOf } from "#core/question/fields";
import { isSecretField } from "#core/question/secrets";
import { readField } from "#core/question/text/typed";
import type { FormValue } from "#core/question/types";
import type { Reading } from "./card-state";
import type { Written } from "./drafts";

/** A form as it is being filled in: a number or a date may still be the text that was typed. */
export type FormDraft = Record<string, FormValue | undefined>;

/** The draft so far, or else the form's defaults. */
export function formDraftOf({ properties }: FormSchema, { draft }: Written): FormDraft {
  // Every field gets a key of its own, so a field named `constructor` finds nothing inherited.
  const defaults = Object.entries(properties).map(([name, field]) => [
    name,
    field.default ?? (field.type === "boolean" ? false : undefined),
  ]);
  return { ...Object.fromEntries(defaults), ...(draft as FormDraft | undefined) };
}

/** A form's draft as it is kept. Its secret fields are in neither the words nor the copy that is saved. */
export function formDraft({ properties }: FormSchema, draft: FormDraft): Written {
  const open = Object.entries(draft).filter(
    ([name]) => !properties[name] || !isSecretField(properties[name]),
  );
  const lines = open.flatMap(([name, value]) => {
    const field = properties[name];
    const text = field && wordsFor(field, value);
    return text ? `${field.title || name}: ${text}` : [];
  });
  return { draft, draftText: lines.join("\n"), draftWithoutSecrets: Object.fromEntries(open) };
}

function wordsFor(field: FormField, value: FormValue | undefined): string {
  if (typeof value === "boolean") return value ? "✓" : field.default ? "✗" : "";
  const titleOf = (part: unknown) => optionsOf(field)?.find((option) => option.const === part)?.title ?? part;
  return [value ?? []].flat().map(titleOf).join(", ");
}

/** Keeps the issues of the fields that an edit left alone. */
export const isAboutOtherField = (before: FormDraft, after: FormDraft) => (issue: Issue) => {
  const [name = ""] = issue.path;
  return Object.hasOwn(before, name) && before[name] === after[name];
};

/** Clean values, and every issue at once. Fields that still equal `untouched` are taken as they are. */
export function readForm(schema: FormSchema, draft: FormDraft, locale?: string, untouched?: FormDraft) {
  const issues: Issue[] = [];
  const fields = new Map(Object.entries(schema.properties));
  const entries = Object.entries(draft).flatMap(([name, value]) => {
    const field = fields.get(name);
    if (field && typeof value === "string" && !optionsOf(field) && value !== untouched?.[name]) {
      const read = readField(field, value, locale);
      if (!read.ok) issues.push({ ...read.issue, path: [name] });
      value = (read.ok ? read.value : undefined) ?? "";
    }
    // An emptied field is left out, unless it would then take its default again.
    if (value === "" && field?.default === undefined && untouched?.[name] !== "") return [];
    return value === undefined ? [] : [[name, value] as const];
  });
  const values: FormValues = Object.fromEntries(entries);
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const checked = checkForm({ schema }, values, { timeZone });
  if (!checked.ok)
    issues.push(...checked.issues.filter(({ path }) => !issues.some((i) => i.path[0] === path[0])));
  return { values, issues: issues.map((issue) => inPlainWords(inLocale(issue, locale))) };
}

const EXPECTED = new Map([
  ["number", "a number"],
  ["integer", "a whole number"],
  ["email", "an email address"],
  ["uri", "a full address, with https://"],
  ["date", "a complete date"],
  ["date-time", "a complete date and time"],
]);

/** "Expected uri." is for a program. A person is told what to do. */
function inPlainWords(issue: Issue): Issue {
  const wanted = issue.code !== "ambiguous" && EXPECTED.get(issue.expected ?? "");
  return wanted ? { ...issue, message: `Enter ${wanted}.` } : issue;
}

/** A limit of 1.125 would read as a thousand in German. Four digits stay ungrouped, since they may be a year. */
function inLocale(issue: Issue, locale: string | undefined): Issue {
  const limit = issue.limit?.toLocaleString(locale, { maximumFractionDigits: 20, useGrouping: "min2" });
  return limit ? { ...issue, message: issue.message.replace(`${issue.limit}`, limit) } : issue;
}

export function readFormAnswer({ schema }: Question<"form">, draft: FormDraft, locale?: string): Reading {
  const { values, issues } = readForm(schema, draft, locale);
  return issues.length ? { ok: false, issues } : { ok: true, answer: values };
}
