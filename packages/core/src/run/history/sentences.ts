import type { QuestionRecord } from "../../log/ledger";
import { isQuestionPath } from "../../log/paths";
import { outcomeText } from "../../question/text/outcome";
import type { ClosedQuestion } from "../../question/types";

// What a model is told in askback's own words.

export const CONTINUE = "The user asked you to continue. Go on from where you were.";
export const CANCELLED = "Cancelled before the user answered.";
export const MAY_HAVE_HAPPENED = "The call was interrupted after it started, so it may have happened.";

/** How a question closed. A model that asked for a secret is told its handle, which its tools can reveal. */
export function answerText({ question, origin, handles }: QuestionRecord): string {
  if (question.status === "pending") return CANCELLED;
  const isForModel = isQuestionPath(origin.path ?? "");
  if (!handles || !isForModel || question.kind !== "form" || question.status !== "answered")
    return outcomeText(question);
  return outcomeText({ ...question, answer: { ...question.answer, ...handles } });
}

/** Why an approval did not let its call through. */
export function refusalText(question: ClosedQuestion): string {
  if (question.status !== "declined") return outcomeText(question);
  return question.feedback
    ? `User rejected the call. Feedback: ${question.feedback}`
    : "User rejected the call.";
}

/** A titled part of a text for a model. Empty when there is nothing to say. */
export const section = (title: string, text: string | undefined) =>
  text?.trim() ? `## ${title}\n\n${text}` : "";

export const sections = (...parts: string[]) => parts.filter(Boolean).join("\n\n");
