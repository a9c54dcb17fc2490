import { isRecord, type Json } from "../json";
import { refuse, type CheckedAnswer } from "./issues";
import type { QuestionSpec } from "./types";
import { isBlank } from "./values";

/** Answering a gate says yes, so `false`, "no" and `{ approved: false }` must not get through. */
export function checkYes(value: unknown): CheckedAnswer {
  if (value == null) return { ok: true, answer: undefined };
  return refuse({ code: "invalid", message: "Answer with no value to say yes, or decline to say no." });
}

export function checkApproval(question: QuestionSpec<"approval">, value: unknown): CheckedAnswer {
  const input = soleMember(value, "input");
  if (input !== undefined) {
    if (!question.editable) return refuse({ code: "not_editable", message: "This input cannot be edited." });
    return { ok: true, answer: { input: input as Json } };
  }
  if (isRecord(value) && value.remember === true) {
    if (!question.remember)
      return refuse({ code: "invalid", message: '"Always allow" is not offered here.' });
    if (soleMember(value, "remember")) return { ok: true, answer: undefined, remembered: true };
    return refuse({ code: "invalid", message: '"Always allow" cannot be sent together with an edit.' });
  }
  return checkYes(value);
}

export function checkReview(value: unknown): CheckedAnswer {
  const feedback = soleMember(value, "feedback");
  if (typeof feedback !== "string") return checkYes(value);
  return { ok: true, answer: isBlank(feedback) ? undefined : { feedback: feedback.trim() } };
}

/** `value[key]`, provided that the value is an object with no other key. */
function soleMember(value: unknown, key: string): unknown {
  return isRecord(value) && Object.keys(value).length === 1 ? value[key] : undefined;
}
