import { isRecord } from "../../json";
import type { QuestionSpec } from "../../question/types";
import { isBlank } from "../../question/validate";
import { CHOICE_KEYS, isOther, readChoices } from "./choices";
import { readFields, type Limits } from "./fields";
import { Misread, parseLoose, pick, toBoolean, toText, unpack } from "./loose";

type Spec = QuestionSpec<"ask" | "form">;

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

/** The questions in one call's arguments, or an error for the model that names the field at fault. */
export function readAskUser(rawArguments: string, limits: Limits): { questions: Spec[] } | { error: string } {
  try {
    const parsed = unpack(isBlank(rawArguments) ? {} : parseLoose(rawArguments));
    if (parsed === undefined)
      throw new Misread("question", "could not be read: the arguments are not a JSON object.");
    const questions = readQuestions(parsed, "", limits, 0);
    if (questions.length > limits.fields)
      throw new Misread("questions", `has ${questions.length} entries, and the limit is ${limits.fields}.`);
    return { questions };
  } catch (error) {
    if (error instanceof Misread) return { error: `Nothing was asked: ${error.message}` };
    throw error;
  }
}

function readQuestions(value: unknown, path: string, limits: Limits, depth: number): Spec[] {
  const missing = () => new Misread(`${path}question`, "is missing. Give the text to show, as a string.");
  if (depth > 4) throw missing();
  if (Array.isArray(value)) {
    const found = value.flatMap((item: unknown, i) =>
      isBlank(item) ? [] : readQuestions(unpackObject(item), `questions[${i}].`, limits, depth + 1),
    );
    if (!found.length) throw missing();
    return [...new Map(found.map((spec) => [JSON.stringify(spec), spec])).values()];
  }
  const source = typeof value === "string" ? { question: value } : value;
  if (!isRecord(source)) throw missing();

  const text = TEXT_KEYS.map((key) => toText(unpackObject(pick(source, key)))).find(Boolean);
  const list = [
    unpack(pick(source, "questions")) ?? (Array.isArray(source.question) ? source.question : []),
  ].flat();
  if (list.length) {
    const nested = readQuestions(list, path, limits, depth + 1);
    const own = toSpec(source, text ?? "", path, limits);
    const [first, ...rest] = nested as [Spec, ...Spec[]];
    if (own.kind === "ask" && !own.choices.length)
      // Text beside a list introduces it.
      return text && !nested.some((spec) => spec.text === text)
        ? [{ ...first, text: `${text}\n\n${first.text}` }, ...rest]
        : nested;
    if (text) return [own, ...nested.filter((spec) => spec.text !== text)];
    if (!rest.length && first.kind === "ask" && !first.choices.length) return [{ ...own, text: first.text }];
    throw new Misread(`${path}choices`, "must be inside the question that they belong to.");
  }

  const wrapper = text ? undefined : WRAPPER_KEYS.find((key) => isRecord(unpackObject(pick(source, key))));
  if (wrapper) {
    const inner = unpackObject(pick(source, wrapper)) as Record<string, unknown>;
    const outer = Object.entries(source).filter(([, part]) => part !== pick(source, wrapper));
    return readQuestions({ ...Object.fromEntries(outer), ...inner }, path, limits, depth + 1);
  }
  const shown = text ?? toText(pick(source, ...HEADING_KEYS));
  if (!shown) throw missing();
  return [toSpec(source, shown, path, limits)];
}

/** Only a string that holds a question is unpacked: a question may itself be a piece of JSON. */
function unpackObject(value: unknown): unknown {
  const inner = unpack(value);
  return isRecord(inner) && pick(inner, ...TEXT_KEYS, "questions") !== undefined ? inner : value;
}

function toSpec(source: Record<string, unknown>, text: string, path: string, limits: Limits): Spec {
  const schema = readFields(pick(source, ...FIELD_KEYS), `${path}fields`, limits);
  const offered = readChoices(pick(source, ...CHOICE_KEYS), `${path}choices`, limits.choices);
  if (schema && offered.length)
    throw new Misread(`${path}choices`, 'cannot go with "fields". Make them a field of type select.');
  if (schema) return { kind: "form", text, schema };

  const type = toText(pick(source, "type")) ?? "";
  const yesNo = !offered.length && /^(yes.?no|confirm|boolean)$/i.test(type);
  const choices = yesNo
    ? [{ label: "Yes" }, { label: "No" }]
    : offered.filter((...entry) => !isOther(...entry));
  const multiple =
    toBoolean(pick(source, ...MULTIPLE_KEYS), `${path}multiple`) ?? /^(multi.?select|checkbox)/i.test(type);
  const freeform = toBoolean(pick(source, ...FREEFORM_KEYS), `${path}allowFreeform`) ?? true;
  return {
    kind: "ask",
    text,
    choices,
    multiple: multiple && choices.length > 0,
    allowFreeform: freeform || !choices.length || choices.length < offered.length,
  };
}
