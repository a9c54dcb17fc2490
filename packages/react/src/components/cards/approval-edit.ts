import type { FormField, FormSchema, Issue, Json, Question } from "askback";
import { canonicalJson, isRecord, parseJson } from "#core/json";
import { checkForm } from "#core/question/check-form";
import { optionsOf, toFormSchema } from "#core/question/fields";
import { REQUIRED } from "#core/question/issues";
import type { ApprovalLabels } from "../../labels/approval";
import type { Reading } from "../../lib/card-state";
import type { Written } from "../../lib/drafts";
import { formDraft, readForm, type FormDraft } from "../../lib/form-draft";
import { labelledIssue } from "./controls";
import { HIDDEN } from "./JsonView";

const escaped = (text: string) =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

type Approval = Question<"approval">;

/** An input as it is being edited: the fields of a form, or JSON as text. */
export type Edit = FormDraft | string;

/** The form that can edit this input without losing any of it. Otherwise it is edited as JSON. */
export function editForm({ inputSchema, input }: Approval): FormSchema | undefined {
  const schema = toFormSchema(inputSchema);
  if (!schema || !isRecord(input) || !Object.keys(schema.properties).length) return;
  // A text field turns each carriage return into a line feed.
  const survives = (text: string) => !HIDDEN.test(text) && !text.includes("\r");
  const fits = Object.entries(input).every(
    ([name, value]) => Object.hasOwn(schema.properties, name) && value !== null && survives(`${value}`),
  );
  if (!fits || !checkForm({ schema }, input).ok) return;
  // A one-line field would hide the end of a long text, and drop its line breaks.
  const fields = Object.entries(schema.properties).map(([name, field]): [string, FormField] => [
    name,
    field.type === "string" &&
    /\n|.{40}/.test(`${input[name]}`) &&
    !/^(date|password)/.test(`${field.format}`)
      ? { ...field, format: "textarea" }
      : field,
  ]);
  return { ...schema, properties: Object.fromEntries(fields) };
}

/** The input as the editor first shows it. */
export function startEdit(question: Approval): Edit {
  const form = editForm(question);
  if (!form) return JSON.stringify(question.input, null, 2).replace(new RegExp(HIDDEN, "gu"), escaped);
  const given = new Map(Object.entries(question.input as FormDraft));
  return Object.fromEntries(Object.keys(form.properties).map((name) => [name, given.get(name)]));
}

/** An edit as it is kept. One that changes nothing has no text, so that no receipt calls it unsent. */
export function editDraft(question: Approval, edit: Edit): Written {
  const form = editForm(question);
  const kept = form ? formDraft(form, edit as FormDraft) : { draft: edit, draftText: edit as string };
  return canonicalJson(edit) === canonicalJson(startEdit(question)) ? { ...kept, draftText: "" } : kept;
}

/** The answer that approves an edit. With nothing changed, it is a plain yes. */
export function readEdit(
  question: Approval,
  edit: Edit,
  locale: string | undefined,
  labels: ApprovalLabels,
): Reading {
  const form = editForm(question);
  const { input, issues } = form
    ? readFields(question, form, edit as FormDraft, locale)
    : readJson(edit as string, labels);
  if (issues.length > 0) {
    // The server's issues have paths into the answer, `{ input }`, and these are shown in the same way.
    return { ok: false, issues: issues.map((issue) => ({ ...issue, path: ["input", ...issue.path] })) };
  }
  return { ok: true, answer: canonicalJson(input) === canonicalJson(question.input) ? undefined : { input } };
}

function readJson(text: string, labels: ApprovalLabels): { input: Json; issues: Issue[] } {
  const input = parseJson(text);
  const fault = input === undefined ? labels.invalidJson : lostInParsing(text, input, labels);
  return { input: input ?? null, issues: fault ? [labelledIssue(fault)] : [] };
}

function readFields(question: Approval, form: FormSchema, edit: FormDraft, locale: string | undefined) {
  const given = question.input as FormDraft;
  const { values, issues } = readForm(form, edit, locale, given);
  const input = new Map<string, Json>(Object.entries(values));
  for (const [name, field] of Object.entries(form.properties)) {
    const isText = field.type === "string" && !optionsOf(field);
    const before = given[name];
    // In a file or a script, indentation and the last line break are content, not stray spaces.
    if (isText && input.has(name) && typeof before === "string" && /\n|^\s|\s$/.test(before))
      input.set(name, edit[name] as string);
    // Left out, it would take its default unseen; sent blank, a schema that coerces would read 0.
    if (!isText && input.get(name) === "" && !issues.some(({ path }) => path[0] === name))
      issues.push({ ...REQUIRED, path: [name] });
    // What the tool requires and the form does not is nullable, and blank is the form's way to say null.
    if (!input.has(name) && [question.inputSchema?.required].flat().includes(name)) input.set(name, null);
  }
  return { input: Object.fromEntries(input), issues };
}

const tokensOf = (json: string): string[] => json.match(/"[^"\\]*(?:\\.[^"\\]*)*"|:|-?\d[\d.e+-]*/gi) ?? [];
const countKeys = (json: string) => tokensOf(json).filter((token) => token === ":").length;

/** JSON.parse keeps the last of two equal keys, and rounds a long number, without a word. */
function lostInParsing(text: string, input: Json, labels: ApprovalLabels): string | undefined {
  const rounded = tokensOf(text).find(
    (token) => Math.abs(+token) === Infinity || (/^-?\d{16,}$/.test(token) && `${+token}` !== token),
  );
  if (rounded) return labels.inexactNumber(rounded);
  if (countKeys(text) > countKeys(JSON.stringify(input))) return labels.repeatedKey;
}
