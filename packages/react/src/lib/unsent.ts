import type { Question } from "askback";
import { canonicalJson } from "#core/json";
import { unsentPart, type Decision, type Progress } from "./drafts";

/** Whether a person closed it, as opposed to a deadline, a message or a cancel. */
export const isDecided = ({ status }: Question) => status === "answered" || status === "declined";

/** Whether the question closed just as this decision would have closed it. */
export function closedAsDecided(question: Question, { status, value }: Decision): boolean {
  const stored = question.remembered ? { remember: true } : (question.answer ?? question.feedback);
  return question.status === status && canonicalJson([stored]) === canonicalJson([value]);
}

/** What the person had written when the question closed without it. Empty if there is none. */
export function unsentText(question: Question, progress: Progress): string {
  if (question.status === "pending" || progress.sent === "message") return "";
  const { unconfirmed, sent } = progress;
  // The close may be seen before the reply, and a send that seemed to fail may have arrived all the same.
  const hasArrived = unconfirmed ? !unconfirmed.failed || closedAsDecided(question, unconfirmed) : sent;
  const { draftText, note } = unsentPart({
    ...progress,
    sent: hasArrived && isDecided(question) ? "answer" : undefined,
  });
  return [draftText, note].filter(Boolean).join("\n").trim();
}
