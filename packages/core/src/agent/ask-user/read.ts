import { isRecord } from "../../json";
import type { QuestionSpec } from "../../question/types";
import { isBlank } from "../../question/values";
import { CHOICE_KEYS, readChoices, withoutOther } from "./choices";
import { NO_SECRETS, type Limits } from "./field-shape";
import { readFields } from "./fields";
import { ArgumentError, parseLoose, pick, toBoolean, toText, unpack, withoutRepeats } from "./loose";
import { withMarks } from "./marks";

type Spec = QuestionSpec<"ask" | "form">;
type Source = Record<string, unknown>;

const TEXT_KEYS = ["question", "prompt", "text", "message", "query", "questionText", "content"];
const HEADING_KEYS = ["header", "title", "label", "description"];
const FIELD_KEYS = ["fields", "form", "schema", "requestedSchema"];
const WRAPPER_KEYS = [
  "question",
  "arguments",
  "args",
  "parameters",
  "params",
  "input",
  "properties",
  "askUser",
];
const MULTIPLE_KEYS = [
  "multiple",
  "multiSelect",
  "allowMultiple",
  "multi",
  "multipleChoice",
  "isMultiSelect",
];
const FREEFORM_KEYS = ["allowFreeform", "freeform", "allowFreeText", "allowOther", "allowCustom", "custom"];

/** How many lists and wrappers may lie around a question. */
const DEEPEST = 4;

/** The questions in one call's arguments, or an error for the model that names the field at fault. */
export function readAskUser(rawArguments: string, limits: Limits): { questions: Spec[] } | { error: string } {
  try {
    const parsed = unpack(isBlank(rawArguments) ? {} : parseLoose(rawArguments));
    if (parsed === undefined) {
      throw new ArgumentError("question", "could not be read: the arguments are not a JSON object.");
    }
    const questions = readQuestions(parsed, "", limits, 0);
    if (questions.length > limits.fields) {
      throw new ArgumentError(
        "questions",
        `has ${questions.length} entries, and the limit is ${limits.fields}.`,
      );
    }
    return { questions };
  } catch (error) {
    if (error instanceof ArgumentError) return { error: `Nothing was asked: ${error.message}` };
    throw error;
  }
}

function missingText(path: string): ArgumentError {
  return new ArgumentError(`${path}question`, "is missing. Give the text to show, as a string.");
}

/** At least one question, from a list, a string or an object. */
function readQuestions(value: unknown, path: string, limits: Limits, depth: number): Spec[] {
  if (depth > DEEPEST) throw missingText(path);
  if (Array.isArray(value)) {
    const found = value.flatMap((item: unknown, index) =>
      isBlank(item) ? [] : readQuestions(unpackQuestion(item), `questions[${index}].`, limits, depth + 1),
    );
    if (found.length === 0) throw missingText(path);
    return withoutRepeats(found);
  }
  const source = typeof value === "string" ? { question: value } : value;
  if (!isRecord(source)) throw missingText(path);

  const text = TEXT_KEYS.map((key) => toText(unpackQuestion(pick(source, key)))).find(Boolean);
  const listed = unpack(pick(source, "questions")) ?? (Array.isArray(source.question) ? source.question : []);
  const list = [listed].flat();
  if (list.length > 0) {
    const nested = readQuestions(list, path, limits, depth + 1);
    return combine(readQuestion(source, text ?? "", path, limits), nested, path);
  }

  const unwrapped = text ? undefined : unwrap(source);
  if (unwrapped) return readQuestions(unwrapped, path, limits, depth + 1);
  const shown = text ?? toText(pick(source, ...HEADING_KEYS));
  if (!shown) throw missingText(path);
  return [readQuestion(source, shown, path, limits)];
}

/** Makes sense of a list of questions that has text, choices or fields beside it. */
function combine(outer: Spec, nested: Spec[], path: string): Spec[] {
  const isOnlyText = (spec: Spec) => spec.kind === "ask" && spec.choices.length === 0;
  const [first, ...rest] = nested as [Spec, ...Spec[]];
  const others = nested.filter((spec) => spec.text !== outer.text);
  if (isOnlyText(outer)) {
    const isIntroduction = outer.text !== "" && others.length === nested.length;
    return isIntroduction ? [{ ...first, text: `${outer.text}\n\n${first.text}` }, ...rest] : nested;
  }
  if (outer.text) return [outer, ...others];
  if (rest.length === 0 && isOnlyText(first)) return [{ ...outer, text: first.text }];
  throw new ArgumentError(`${path}choices`, "must be inside the question that they belong to.");
}

/** The members of a wrapper such as `{ arguments: { ... } }`, together with those beside it. */
function unwrap(source: Source): Source | undefined {
  for (const key of WRAPPER_KEYS) {
    const wrapped = pick(source, key);
    const inner = unpackQuestion(wrapped);
    if (!isRecord(inner)) continue;
    const beside = Object.entries(source).filter(([, value]) => value !== wrapped);
    return { ...Object.fromEntries(beside), ...inner };
  }
}

/** Only a string that holds a question is unpacked: a question may itself be a piece of JSON. */
function unpackQuestion(value: unknown): unknown {
  const inner = unpack(value);
  return isRecord(inner) && pick(inner, ...TEXT_KEYS, "questions") !== undefined ? inner : value;
}

function readQuestion(source: Source, text: string, path: string, limits: Limits): Spec {
  const header = toText(unpack(pick(source, "header")));
  const common = header && header !== text ? { text, header } : { text };
  const schema = readFields(pick(source, ...FIELD_KEYS), `${path}fields`, limits);
  const offered = readChoices(pick(source, ...CHOICE_KEYS), `${path}choices`, limits.choices);
  if (schema && offered.length > 0) {
    throw new ArgumentError(`${path}choices`, 'cannot go with "fields". Make them a field of type select.');
  }
  if (schema) return { kind: "form", ...common, schema };

  const type = toText(pick(source, "type")) ?? "";
  // Asked as plain text, the secret would be stored and sent to the model.
  if (/^(secret|password)$/i.test(type)) {
    throw new ArgumentError(
      `${path}type`,
      limits.secrets ? 'belongs on a field. Use "fields", with the type secret.' : NO_SECRETS,
    );
  }
  const isYesOrNo = offered.length === 0 && /^(yes.?no|confirm|boolean)$/i.test(type);
  const marked = withMarks(isYesOrNo ? [{ label: "Yes" }, { label: "No" }] : offered, source, path);
  const choices = withoutOther(marked);
  const multiple =
    toBoolean(pick(source, ...MULTIPLE_KEYS), `${path}multiple`) ?? /^(multi.?select|checkbox)/i.test(type);
  const freeform = toBoolean(pick(source, ...FREEFORM_KEYS), `${path}allowFreeform`) ?? true;
  const offeredOther = choices.length < marked.length;
  return {
    kind: "ask",
    ...common,
    choices,
    multiple: multiple && choices.length > 0,
    allowFreeform: freeform || choices.length === 0 || offeredOther,
  };
}
