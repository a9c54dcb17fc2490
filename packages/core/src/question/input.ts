import { isRecord, toJson } from "../json";
import { neededOf, readApprovers } from "./approvers";
import { tidyChoices } from "./choices";
import { DEFAULT_REVIEW_TITLE } from "./default-text";
import { readFormSchema } from "./form-schema";
import type {
  Choice,
  Diff,
  GateAppearance,
  QuestionInput,
  QuestionInputs,
  QuestionKind,
  QuestionSpec,
} from "./types";
import { isText } from "./values";

type InputOf<K extends QuestionKind> = Exclude<QuestionInputs[K], string>;

/** For each kind, the members that only it has. */
const READERS: { [K in QuestionKind]: (given: InputOf<K>) => object } = {
  ask: readAsk,
  form: ({ schema }) => ({ schema: readFormSchema(schema) }),
  checkpoint: ({ reason = "tool_calls", toolCalls = 0, activeMs = 0 }) => ({ reason, toolCalls, activeMs }),
  approval: readApproval,
  review: readReview,
};

/** What code passes to `ask`, checked and with its defaults. Throws a TypeError for what cannot be asked. */
export function toSpec(input: QuestionInput): QuestionSpec {
  const given = typeof input === "string" ? { text: input } : input;
  if (!isRecord(given) || !isText(given.text)) {
    throw new TypeError("A question needs text, so nothing was asked. Pass a string, or { text }.");
  }
  const { schema, remember } = given as { schema?: unknown; remember?: unknown };
  const kind = given.kind ?? (schema === undefined ? "ask" : "form");
  if (!Object.hasOwn(READERS, kind)) {
    throw new TypeError(
      `There is no question of kind "${kind}". Use ask, form, checkpoint, approval or review.`,
    );
  }
  if (remember) {
    throw new TypeError(
      "Only a tool's needsApproval can offer remember, so nothing was asked. Leave it out of this question.",
    );
  }
  const readKind = READERS[kind] as (given: object) => object;
  // A copy, so that later changes to the caller's objects cannot alter what was shown.
  return toJson({
    text: given.text,
    ...readApprovers(given, kind),
    header: optionalText("header", given.header),
    meta: given.meta,
    kind,
    ...readKind(given),
  }) as unknown as QuestionSpec;
}

function readAsk({ choices = [], multiple = false, allowFreeform = true }: InputOf<"ask">) {
  const toChoice = (choice: unknown) => (typeof choice === "string" ? { label: choice } : choice);
  const listed = Array.isArray(choices) ? choices.map(toChoice) : undefined;
  if (!listed?.every(isChoice)) {
    throw new TypeError(
      "choices must be a list of strings or { label, description?, value?, recommended?, preview? }, so nothing was asked.",
    );
  }
  const tidy = tidyChoices(listed);
  if (tidy.length === 0 && !allowFreeform) {
    throw new TypeError("With no choices and allowFreeform: false, nobody could answer. Give choices.");
  }
  return { choices: tidy, multiple, allowFreeform };
}

function readApproval(given: InputOf<"approval">) {
  const { tool, input = null, editable = true, inputSchema } = given;
  if (!isText(tool)) {
    throw new TypeError("An approval must name what it approves, so nothing was asked. Pass { tool }.");
  }
  const appearance = readAppearance(given);
  return {
    tool,
    title: optionalText("title", given.title),
    input,
    // After an edit, a diff would show a change other than the one that runs, and others would have approved another.
    editable: editable && !appearance.diff && neededOf(given) === 1,
    interrupted: false,
    inputSchema,
    ...appearance,
  };
}

function readReview(given: InputOf<"review">) {
  const { title = DEFAULT_REVIEW_TITLE, plan, previousPlan } = given;
  return { title, plan, previousPlan, ...readAppearance(given) };
}

function readAppearance({ tone, approveLabel, reason, diff }: GateAppearance): GateAppearance {
  if (tone != null && tone !== "danger") {
    throw new TypeError('tone can only be "danger", so nothing was asked. Leave it out for the usual look.');
  }
  return {
    tone: tone ?? undefined,
    approveLabel: optionalText("approveLabel", approveLabel),
    reason: optionalText("reason", reason),
    diff: readDiff(diff),
  };
}

function readDiff(diff: unknown): Diff | undefined {
  if (diff == null) return undefined;
  if (!isRecord(diff) || typeof diff.before !== "string" || typeof diff.after !== "string") {
    throw new TypeError(
      'diff needs the strings before and after, so nothing was asked. For something new, pass before: "".',
    );
  }
  return { title: optionalText("diff.title", diff.title), before: diff.before, after: diff.after };
}

function isChoice(value: unknown): value is Choice {
  if (!isRecord(value) || typeof value.label !== "string") return false;
  return [value.description, value.preview].every((text) => text === undefined || typeof text === "string");
}

/** Blank text counts as none. */
function optionalText(name: string, value: unknown): string | undefined {
  if (value != null && typeof value !== "string") {
    throw new TypeError(`${name} must be a string, so nothing was asked.`);
  }
  return isText(value) ? value.trim() : undefined;
}
