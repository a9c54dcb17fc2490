import type { User } from "../protocol/types";
import type { AnswerResult, Question } from "../question/types";
import type { ChannelContext } from "./types";

export type Refusal = Extract<AnswerResult, { ok: false }>;

/** The question, if it is pending and this user may answer it. Otherwise the refusal that an answer would get. */
export async function findAnswerable(context: ChannelContext, id: string, user: User): Promise<AnswerResult> {
  const question = await context.question(id, user);
  if (!question) return { ok: false, reason: "unknown" };
  if (question.status !== "pending") return { ok: false, reason: "closed", question };
  if (question.canAnswer === false) return { ok: false, reason: "forbidden", question };
  return { ok: true, question };
}

/** Leaves the question open, and says why. */
export function refuseAnswer(question: Question, message: string): Refusal {
  return { ok: false, reason: "invalid", question, issues: [{ path: [], code: "invalid", message }] };
}
