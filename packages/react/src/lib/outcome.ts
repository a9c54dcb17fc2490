import type { Question, QuestionKind } from "askback";
import { cardLabels, type CardLabels } from "../labels/cards";
import type { Labels } from "../labels/types";

type Word = { [Name in keyof CardLabels]: CardLabels[Name] extends string ? Name : never }[keyof CardLabels];

/** The label for a yes and for a no, and the one to use instead when it came with something more. */
interface Outcomes {
  answered: Word;
  withAnswer?: Word;
  declined: Word;
  withFeedback?: Word;
}

const OUTCOMES: Record<QuestionKind, Outcomes> = {
  ask: { answered: "answered", declined: "skipped" },
  form: { answered: "answered", declined: "skipped" },
  checkpoint: { answered: "continued", declined: "stopped" },
  approval: { answered: "approved", withAnswer: "approvedWithEdits", declined: "rejected" },
  review: { answered: "approved", declined: "stopped", withFeedback: "changesRequested" },
};

/** How a question closed, in a word or two. Empty while it is pending. */
export function outcomeOf(question: Question, labels: CardLabels): string {
  // A newer server may send a kind that this version does not know.
  const outcomes = OUTCOMES[question.kind] ?? OUTCOMES.ask;
  switch (question.status) {
    case "pending":
      return "";
    case "answered":
      if (question.remembered) return labels.alwaysAllowed;
      return labels[(question.answer && outcomes.withAnswer) || outcomes.answered];
    case "declined":
      return labels[(question.feedback && outcomes.withFeedback) || outcomes.declined];
    case "timed_out":
      return labels.timedOut;
    case "superseded":
      return labels.superseded;
    case "cancelled":
      return question.withdrawn ? labels.withdrawn : labels.cancelled;
  }
}

/** The text as its card shows it: `checkpointText` and `approvalText` replace the server's English. */
export function wordingOf(question: Question, labels: Labels): string {
  switch (question.kind) {
    case "checkpoint":
      return (labels.checkpointText ?? cardLabels.checkpointText)(question);
    case "approval":
      return (labels.approvalText ?? cardLabels.approvalText)(question);
    default:
      return question.text;
  }
}

/** For a question that is gone, when nothing says how. */
export const presumedClosed = (question: Question, status: "cancelled" | "timed_out") =>
  ({ ...question, status, closedAt: question.expiresAt ?? question.askedAt }) as Question;
