import type { Answer, AnswerDetails, Approvers, ClosedStatus, Question } from "./types";

export interface Closing extends AnswerDetails, Pick<Approvers, "approvals"> {
  status: ClosedStatus;
  closedAt: number;
  answer?: Answer;
  feedback?: string;
  closedBy?: string;
  withdrawn?: boolean;
}

/** A vote or an escalation. It repeats the whole policy, so that a stream can tell each reader whether they may answer. */
export interface PolicyChange extends Pick<Approvers, "assignee" | "approvals" | "selfApproval"> {
  escalatedAt?: number;
  canAnswer?: boolean;
}

export type QuestionChange = Closing | PolicyChange | { expiresAt: number } | { remindedAt: number };

export function changeTypeOf(
  change: QuestionChange,
): "close" | "extension" | "reminder" | "escalation" | "vote" {
  if ("status" in change) return "close";
  if ("expiresAt" in change) return "extension";
  if ("remindedAt" in change) return "reminder";
  return "escalatedAt" in change ? "escalation" : "vote";
}

/** The whole state machine: a pending question can be changed or closed, and a closed one is final. */
export function transition(question: Question, change: QuestionChange): Question {
  return question.status === "pending" ? ({ ...question, ...change } as Question) : question;
}
