import type { Assignee, Question } from "./types";

// When a pending question needs attention although nobody has answered. `null` means never.

export function remindAt({ askedAt, remindAfterMs, remindedAt }: Question): number | null {
  return remindAfterMs === undefined || remindedAt !== undefined ? null : askedAt + remindAfterMs;
}

export function escalateAt(question: Question): number | null {
  const { askedAt, escalate, escalatedAt } = question;
  if (escalate === undefined || escalatedAt !== undefined) return null;
  return couldFinish(escalate.to, question) ? askedAt + escalate.afterMs : null;
}

/** One person gives one yes. While that would not be enough, the question stays with those who can still give more. */
function couldFinish(to: Assignee, { approvals, selfApproval, requestedBy }: Question): boolean {
  if ("group" in to) return true;
  if (selfApproval === false && to.user === requestedBy?.id) return false;
  if (!approvals) return true;
  return approvals.needed - approvals.by.length === 1 && !approvals.by.some(({ id }) => id === to.user);
}

/** The earliest of its deadline, its reminder and its escalation. */
export function nextDueAt(question: Question): number | null {
  const times = [question.expiresAt, remindAt(question), escalateAt(question)].filter(
    (time) => time !== null,
  );
  return times.length ? Math.min(...times) : null;
}
