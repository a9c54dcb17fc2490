import { isRecord } from "../../json";
import { tidyChoices } from "../../question/choices";
import type { Choice } from "../../question/types";
import { isBlank } from "../../question/values";
import { ArgumentError, isPackedObject, isTrue, pick, splitList, toText, unpack } from "./loose";

export const CHOICE_KEYS = ["choices", "options", "enum", "answers", "suggestions", "followUp", "values"];
const LABEL_KEYS = [
  "label",
  "title",
  "text",
  "name",
  "option",
  "choice",
  "answer",
  "content",
  "value",
  "const",
];
const DETAIL_KEYS = ["description", "desc", "detail", "details", "hint", "help", "explanation"];

const OTHER = "other|something else|其他|其它|その他|기타|sonstiges|autre|otro|outro|altro|другое";
const JUST_OTHER = new RegExp(String.raw`^(?:${OTHER})[\s.…:：]*$`, "i");
const OTHER_PLEASE_SPECIFY = new RegExp(
  String.raw`^(?:${OTHER}|others)\s*[-–—:,(/]\s*(?:please |i'll |let me )?(?:specify|describe|type|enter|explain|write|custom|free[- ]?(?:form|text))\b`,
  "i",
);

/**
 * Drops a model's own way to offer free text, which the card already has. "Other income" is a real choice, and so
 * are "Others" (after Owner and Group) and an "Other" in the middle of a list.
 */
export function withoutOther(choices: Choice[]): Choice[] {
  return choices.filter(({ label }, index) => {
    const isLast = index === choices.length - 1;
    return !OTHER_PLEASE_SPECIFY.test(label) && !(isLast && JUST_OTHER.test(label));
  });
}

/** Whatever stands for a list of choices. None is dropped but blanks and exact repeats. */
export function readChoices(raw: unknown, field: string, limit: number): Choice[] {
  const items = toItems(unpack(raw), field);
  const choices = tidyChoices(items.flatMap((item) => toChoice(item, field) ?? []));
  if (items.length > 0 && choices.length === 0) {
    throw new ArgumentError(field, "holds only blanks. Give each one a label.");
  }
  if (choices.length > limit) {
    throw new ArgumentError(
      field,
      `has ${choices.length} entries, and the limit is ${limit}. Narrow them down.`,
    );
  }
  return choices;
}

function toItems(value: unknown, field: string): unknown[] {
  if (isBlank(value)) return [];
  if (typeof value === "string") return splitList(value, field);
  if (Array.isArray(value)) {
    const inner = value.length === 1 ? unpack(value[0]) : undefined;
    return Array.isArray(inner) && inner.length > 0 ? inner : value;
  }
  if (!isRecord(value)) throw new ArgumentError(field, "must be an array of strings.");
  const wrapped = unpack(pick(value, ...CHOICE_KEYS, "items", "item"));
  if (Array.isArray(wrapped)) return wrapped;
  return pick(value, "label") === undefined ? itemsOfMap(value) : [value];
}

/** { a: "Postgres" } numbers its choices; { Postgres: "Relational" } describes them. */
function itemsOfMap(map: Record<string, unknown>): unknown[] {
  const entries = Object.entries(map);
  const isNumbered = entries.every(([key], index) => {
    const letter = String.fromCharCode("a".charCodeAt(0) + index);
    return [String(index), String(index + 1), letter].includes(key.toLowerCase());
  });
  return entries.map(([key, value]) => {
    if (isRecord(value)) return { ...value, label: pick(value, ...LABEL_KEYS) ?? key };
    return isNumbered ? value : { label: key, description: value };
  });
}

function toChoice(raw: unknown, field: string): Choice | undefined {
  const item = isPackedObject(raw) ? unpack(raw) : raw;
  if (Array.isArray(item)) throw new ArgumentError(field, "must be one flat array of strings.");
  const asWritten = toText(raw);
  if (!isRecord(item)) return asWritten ? { label: asWritten } : undefined;

  const description = toText(pick(item, ...DETAIL_KEYS));
  const recommended = isTrue(pick(item, "recommended", "isRecommended"));
  const preview = toText(pick(item, "preview", "markdown"));
  const label =
    toText(pick(item, ...LABEL_KEYS)) ?? description ?? asWritten ?? toText(pick(item, "id", "key"));
  if (label) return { label, description, recommended, preview };

  // What is left is { Free: "One seat" }.
  const [only, ...others] = Object.entries(item).filter(([, value]) => !isBlank(value));
  if (!only) return undefined;
  const [key, value] = only;
  if (others.length > 0 || typeof value !== "string" || [...LABEL_KEYS, ...DETAIL_KEYS].includes(key)) {
    throw new ArgumentError(field, "has an entry with no label. Send an array of strings.");
  }
  return { label: key, description: value };
}
