import { expectedFault, NOT_LISTED, refuse, REQUIRED, type CheckedAnswer } from "./issues";
import type { QuestionSpec } from "./types";
import { isBlank, isStringList } from "./values";

export function checkAsk(question: QuestionSpec<"ask">, value: unknown): CheckedAnswer {
  const { multiple, choices, allowFreeform } = question;
  if (isBlank(value)) return refuse(REQUIRED);
  const given = multiple ? value : [value];
  if (!isStringList(given)) return refuse(expectedFault("invalid_type", multiple ? "array" : "string"));

  const parts = [...new Set(given.filter((part) => !isBlank(part)).map((part) => part.trim()))];
  if (parts.length === 0) return refuse(REQUIRED);
  const byLabel = new Map(choices.map((choice) => [choice.label.trim(), choice]));
  const picked = parts.flatMap((part) => byLabel.get(part) ?? []);
  if (!allowFreeform && picked.length < parts.length) return refuse(NOT_LISTED);
  return { ok: true, answer: multiple ? parts : parts[0], picked };
}
