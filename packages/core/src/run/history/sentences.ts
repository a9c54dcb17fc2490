import type { QuestionRecord } from "../../log/ledger";
import { isQuestionPath } from "../../log/paths";
import type { Caveat } from "../../log/records";
import { outcomeText } from "../../question/text/outcome";
import type { ClosedQuestion } from "../../question/types";

// What a model is told in askback's own words.

export const CONTINUE = "The user asked you to continue. Go on from where you were.";
export const CANCELLED = "Cancelled before the user answered.";
export const MAY_HAVE_HAPPENED = "The call was interrupted after it started, so it may have happened.";

export const WAITS_IN_BACKGROUND =
  "Not run yet: this call waits for approval, and the chat goes on meanwhile. Tell the user that. You will get a message when it is decided, so do not repeat the call.";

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

/** An agent that is handed a text also gets the warnings about it, whoever hands it on. */
export function withCaveats(text: string, caveats: readonly Caveat[]): string {
  const due = caveats.filter(({ about, warning }) => text.includes(about) && !text.includes(warning));
  return sections(text, ...due.map(({ warning }) => section("A warning about this", warning)));
}
