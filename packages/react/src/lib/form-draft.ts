import { isRecord } from "#core/json";
import { optionsOf } from "#core/question/fields";
import { readField } from "#core/question/text/typed";
import type { FormValue } from "#core/question/types";
import { checkAnswer } from "#core/question/validate";
import type { FormSchema, FormValues, Issue, Question } from "askback";

/** A form as it is being filled in: a number or a date may still be the text that was typed. */
export type FormDraft = Record<string, FormValue | undefined>;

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
  const checked = checkAnswer({ kind: "form", text: "", schema }, values);
  if (!checked.ok)
    issues.push(...checked.issues.filter(({ path }) => !issues.some((i) => i.path[0] === path[0])));
  return { values, issues: issues.map((issue) => inLocale(issue, locale)) };
}

/** A limit of 1.125 would read as a thousand in German. Four digits stay ungrouped, since they may be a year. */
function inLocale(issue: Issue, locale: string | undefined): Issue {
  const limit = issue.limit?.toLocaleString(locale, { maximumFractionDigits: 20, useGrouping: "min2" });
  return limit ? { ...issue, message: issue.message.replace(`${issue.limit}`, limit) } : issue;
}

/** Turns a value or a draft into the answer to send, or says why it does not fit. */
export function readAnswer(question: Question, value: unknown, locale?: string): Reading {
  if (question.kind === "form" && isRecord(value)) {
    const { values, issues } = readForm(question.schema, value as FormDraft, locale);
    return issues.length ? { ok: false, issues } : { ok: true, answer: values };
  }
  return checkAnswer(question, value);
}

export type Reading = { ok: true; answer: unknown } | { ok: false; issues: Issue[] };
