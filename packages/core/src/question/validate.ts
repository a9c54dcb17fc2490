import { checkAsk } from "./check-ask";
import { checkForm, type CheckOptions } from "./check-form";
import { checkApproval, checkReview, checkYes } from "./check-gate";
import { refuse, type CheckedAnswer } from "./issues";
import { isKnownKind } from "./kinds";
import type { QuestionKind, QuestionSpec } from "./types";

export { checkField } from "./check-field";
export { isBlank } from "./values";

type Check<Spec> = (question: Spec, value: unknown, options?: CheckOptions) => CheckedAnswer;

const CHECKS: { [K in QuestionKind]: Check<QuestionSpec<K>> } = {
  ask: checkAsk,
  form: checkForm,
  checkpoint: (_question, value) => checkYes(value),
  approval: checkApproval,
  review: (_question, value) => checkReview(value),
};

/**
 * Says whether a value answers a question, and gives it in the form in which it is stored. Cards, channels and
 * the engine all use these checks. Nothing answers a kind that this version does not know.
 */
export function checkAnswer(question: QuestionSpec, value: unknown, options?: CheckOptions): CheckedAnswer {
  if (!isKnownKind(question)) {
    return refuse({ code: "invalid", message: "This version cannot answer this kind of question." });
  }
  const check = CHECKS[question.kind] as Check<QuestionSpec>;
  return check(question, value, options);
}
