import type { User } from "../protocol/types";
import type { AnswerResult, Question } from "../question/types";
import type { ChannelContext } from "./types";

export type Refusal = Extract<AnswerResult, { ok: false }>;

export const hasApproved = ({ approvals }: Question, user: User) =>
  approvals?.by.some(({ id }) => id === user.id) ?? false;

/**
 * The question, if it is pending and this user may answer it. Otherwise the refusal that an answer would get.
 * `toDecline` also lets someone pass who has approved it, since they may change their mind.
 */
export async function findAnswerable(
  context: ChannelContext,
  id: string,
  user: User,
  { toDecline = false } = {},
): Promise<AnswerResult> {
  const question = await context.question(id, user);
  if (!question) return { ok: false, reason: "unknown" };
  if (question.status !== "pending") return { ok: false, reason: "closed", question };
  const isAllowed = question.canAnswer !== false || (toDecline && hasApproved(question, user));
  return isAllowed ? { ok: true, question } : { ok: false, reason: "forbidden", question };
}

/** Leaves the question open, and says why. */
export function refuseAnswer(question: Question, message: string): Refusal {
  return { ok: false, reason: "invalid", question, issues: [{ path: [], code: "invalid", message }] };
}
