import type { Answer, AnswerDetails, ClosedStatus, Question } from "./types";

export interface Closing extends AnswerDetails {
  status: ClosedStatus;
  closedAt: number;
  answer?: Answer;
  feedback?: string;
  closedBy?: string;
}

export type QuestionChange = Closing | { expiresAt: number };

/** The whole state machine: a pending question can be extended or closed, and a closed one is final. */
export function transition(question: Question, change: QuestionChange): Question {
  return question.status === "pending" ? ({ ...question, ...change } as Question) : question;
}
