import type { Question } from "./types";

// When a pending question needs attention although nobody has answered. `null` means never.

export function remindAt({ askedAt, remindAfterMs, remindedAt }: Question): number | null {
  return remindAfterMs === undefined || remindedAt !== undefined ? null : askedAt + remindAfterMs;
}

export function escalateAt({ askedAt, escalate, escalatedAt }: Question): number | null {
  return escalate === undefined || escalatedAt !== undefined ? null : askedAt + escalate.afterMs;
}

/** The earliest of its deadline, its reminder and its escalation. */
export function nextDueAt(question: Question): number | null {
  const times = [question.expiresAt, remindAt(question), escalateAt(question)].filter(
    (time) => time !== null,
  );
  return times.length ? Math.min(...times) : null;
}
