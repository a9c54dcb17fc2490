import type { User } from "../protocol/types";
import { awaitedText } from "../question/text/people";
import { receiptText } from "../question/text/prompt";
import type { AnswerResult, Question } from "../question/types";
import { hasApproved } from "./answerable";

/** What to tell someone about their answer. `user` is absent when the app does not know them. */
export function explain(result: AnswerResult, user?: User): string {
  const { question } = result;
  if (result.ok) {
    const isVote = result.question.status === "pending";
    return isVote ? withAwaited("Your approval is counted.", result.question) : receiptText(result.question);
  }
  if (result.reason === "invalid") {
    return result.issues?.[0]?.message ?? "That cannot be answered here. Use the app.";
  }
  // Whoever may not see a question learns nothing of it, so these three cannot be told apart.
  if (!question || !user) {
    return "This question is not yours to answer: it is for someone else, has been escalated, or no longer exists.";
  }
  if (result.reason === "closed") return `This question is already closed. ${receiptText(question)}`;
  return withAwaited(whyForbidden(question, user), question);
}

function whyForbidden(question: Question, user: User): string {
  if (hasApproved(question, user)) return "You have already approved this.";
  // The only other person who sees a question that they may not answer is the requester.
  if (question.selfApproval === false) return "This is your own request, so someone else must decide it.";
  return "This question is not yours to answer.";
}

function withAwaited(sentence: string, question: Question): string {
  const awaited = awaitedText(question);
  return awaited ? `${sentence} ${awaited}.` : sentence;
}
