import { isRecord } from "../../json";
import { tidyChoices } from "../../question/choices";
import type { Choice } from "../../question/types";
import { isBlank } from "../../question/validate";
import { Misread, pick, splitList, toText, unpack } from "./loose";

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
const BARE = new RegExp(String.raw`^(?:${OTHER})[\s.…:：]*$`, "i");
const INVITING = new RegExp(
  String.raw`^(?:${OTHER}|others)\s*[-–—:,(/]\s*(?:please |i'll |let me )?(?:specify|describe|type|enter|explain|write|custom|free[- ]?(?:form|text))\b`,
  "i",
);

/**
 * A model's own way to offer free text, which the card already has. "Other income" is a real choice, and so are
 * "Others" (after Owner and Group) and an "Other" in the middle of a list.
 */
export const isOther = ({ label }: Choice, index: number, all: Choice[]) =>
  INVITING.test(label) || (index === all.length - 1 && BARE.test(label));

/** Whatever stands for a list of choices. None is dropped but blanks and exact repeats. */
export function readChoices(raw: unknown, field: string, limit: number): Choice[] {
  const items = toItems(unpack(raw), field);
  const choices = tidyChoices(items.flatMap((item) => toChoice(item, field)));
  if (items.length && !choices.length) throw new Misread(field, "holds only blanks. Give each one a label.");
  if (choices.length > limit)
    throw new Misread(field, `has ${choices.length} entries, and the limit is ${limit}. Narrow them down.`);
  return choices;
}

function toItems(value: unknown, field: string): unknown[] {
  if (isBlank(value)) return [];
  if (typeof value === "string") return splitList(value, field);
  if (Array.isArray(value)) {
    const inner = value.length === 1 ? unpack(value[0]) : undefined;
    return Array.isArray(inner) && inner.length ? inner : value;
  }
  if (!isRecord(value)) throw new Misread(field, "must be an array of strings.");
  const wrapped = unpack(pick(value, ...CHOICE_KEYS, "items", "item"));
  if (Array.isArray(wrapped)) return wrapped;
  if (pick(value, "label") !== undefined) return [value];
  // { a: "Postgres" } numbers its choices; { Postgres: "Relational" } describes them.
  const entries = Object.entries(value);
  const numbered = entries.every(([key], i) =>
    [i, i + 1, (i + 10).toString(36)].map(String).includes(key.toLowerCase()),
  );
  return entries.map(([label, part]) =>
    isRecord(part)
      ? { ...part, label: pick(part, ...LABEL_KEYS) ?? label }
      : numbered
        ? part
        : { label, description: part },
  );
}

function toChoice(raw: unknown, field: string): Choice[] {
  const item = typeof raw === "string" && /^\s*\{/.test(raw) ? unpack(raw) : raw;
  if (Array.isArray(item)) throw new Misread(field, "must be one flat array of strings.");
  const literal = toText(raw);
  if (!isRecord(item)) return literal ? [{ label: literal }] : [];
  const description = toText(pick(item, ...DETAIL_KEYS));
  const label = toText(pick(item, ...LABEL_KEYS));
  if (label) return [{ label, description }];
  const fallback = description ?? literal ?? toText(pick(item, "id", "key"));
  if (fallback) return [{ label: fallback }];
  const [only, ...others] = Object.entries(item).filter(([, value]) => !isBlank(value));
  if (!only) return [];
  if (others.length || typeof only[1] !== "string" || [...LABEL_KEYS, ...DETAIL_KEYS].includes(only[0]))
    throw new Misread(field, "has an entry with no label. Send an array of strings.");
  return [{ label: only[0], description: only[1] }];
}
