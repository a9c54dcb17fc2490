import { isKnownKind } from "../kinds";
import type { Question, QuestionKind } from "../types";
import { valueText } from "./field-text";
import { ALWAYS_ALLOW, approvalParagraphs, approveLabelOf, reviewParagraphs } from "./gates";
import { approverNames } from "./people";
import { showJson } from "./visible";

interface KindText<Q> {
  /** What is asked. An empty paragraph is left out. */
  paragraphs(question: Q): string[];
  /** What can be picked. A gate's labels are yes, no and perhaps "Always allow", in that order. */
  labels(question: Q): string[];
  /** The receipt of an answer. */
  answered(question: Q): string;
  /** The receipt of a refusal. */
  declined: string;
}

const approvedText = (question: Question) =>
  question.approvals ? `Approved by ${approverNames(question)}` : "Approved";

/** How each kind reads where there is no card. */
const KIND_TEXTS: { [K in QuestionKind]: KindText<Question<K>> } = {
  ask: {
    paragraphs({ text, choices }) {
      const recommended = choices.filter((choice) => choice.recommended).map(({ label }) => label);
      return [text, recommended.length > 0 ? `Recommended: ${recommended.join("; ")}` : ""];
    },
    labels: ({ choices }) => choices.map(({ label }) => label),
    answered: ({ answer }) => `Answered: ${[answer].flat().join(", ")}`,
    declined: "Skipped",
  },
  form: {
    paragraphs: ({ text }) => [text],
    labels: () => [],
    answered({ answer = {}, schema }) {
      const values = Object.entries(schema.properties)
        .filter(([name]) => Object.hasOwn(answer, name))
        .map(([name, field]) => `${field.title ?? name}: ${valueText(field, answer[name])}`);
      return values.length > 0 ? `Answered: ${values.join("; ")}` : "Answered";
    },
    declined: "Skipped",
  },
  checkpoint: {
    paragraphs: ({ text }) => [text],
    labels: () => ["Continue", "Stop"],
    answered: () => "Continued",
    declined: "Stopped",
  },
  approval: {
    paragraphs: approvalParagraphs,
    labels: (question) => [approveLabelOf(question), "Reject", ...(question.remember ? [ALWAYS_ALLOW] : [])],
    answered(question) {
      const { answer, remembered } = question;
      if (answer) return `Approved with changes: ${showJson(answer.input)}`;
      return remembered ? "Approved, and always allowed" : approvedText(question);
    },
    declined: "Rejected",
  },
  review: {
    paragraphs: reviewParagraphs,
    labels: (question) => [approveLabelOf(question), "Reject"],
    answered(question) {
      // Where several approved, `answer` has only the last one's words.
      const words = question.feedback ?? question.answer?.feedback;
      return words ? `${approvedText(question)}: ${words}` : approvedText(question);
    },
    declined: "Rejected",
  },
};

/** This version cannot show all that an answer would cover, so it offers none. */
const UNKNOWN_KIND: KindText<Question> = {
  paragraphs: ({ text }) => [text],
  labels: () => [],
  answered: () => "Answered",
  declined: "Declined",
};

export function kindTextOf(question: Question): KindText<Question> {
  return isKnownKind(question) ? KIND_TEXTS[question.kind] : UNKNOWN_KIND;
}
