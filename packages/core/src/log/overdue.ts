import { escalateAt, nextDueAt, remindAt } from "../question/schedule";
import type { Question } from "../question/types";
import { changePolicy, closeQuestion } from "./questions";
import { RUN_LEASE } from "./records";
import { endRun } from "./runs";
import type { Transaction } from "./transaction";

interface Settling {
  /** A lease of this process never counts as lapsed here: the process was only slow. */
  isOwnLease(holder: string): boolean;
  /** `limits.attempts` */
  attempts: number;
}

/** Serves the deadlines, reminders and escalations that are due, and clears up after processes that died. Says whether it did anything. */
export function settleOverdue(tx: Transaction, { isOwnLease, attempts }: Settling): boolean {
  const due = tx.state.pending.filter((question) => (nextDueAt(question) ?? Infinity) <= tx.now);
  for (const question of due) serveQuestion(tx, question);

  const leases = Object.entries(tx.work.leases);
  const lapsed = leases.filter(([, { holder, until }]) => until <= tx.now && !isOwnLease(holder));
  for (const [name] of lapsed) {
    delete tx.work.leases[name];
    if (name === RUN_LEASE) recoverRun(tx, attempts);
    else cancelLiveQuestion(tx, name);
  }
  return due.length > 0 || lapsed.length > 0;
}

function serveQuestion(tx: Transaction, question: Question): void {
  const { id, escalate } = question;
  const isDue = (time: number | null) => time !== null && time <= tx.now;
  if (isDue(question.expiresAt)) return closeQuestion(tx, id, { status: "timed_out" });
  if (isDue(remindAt(question))) tx.emit({ type: "changed", id, change: { remindedAt: tx.now } });
  if (escalate && isDue(escalateAt(question)))
    changePolicy(tx, question, { assignee: escalate.to, escalatedAt: tx.now });
}

/** A step that kills its process would otherwise kill every server in turn, and be paid for each time. */
function recoverRun(tx: Transaction, attempts: number): void {
  const { run } = tx.ledger;
  // A process that died while it only waited for a person is not the run's doing.
  if (!run || !tx.state.activeRun?.working) return tx.wake();

  const earlier = tx.work.deaths?.at === run.progressSeq ? tx.work.deaths.count : 0;
  const count = earlier + 1;
  tx.work.deaths = { at: run.progressSeq, count };
  if (count < attempts) return;
  const message = `The run's process died ${count} times at the same step, so the run was ended. Look for a tool that crashes, or a call that outlasts its host, then retry.`;
  endRun(tx, { status: "failed", error: { code: "too_many_attempts", message, retryable: true } });
}

/** The promise that waited for this question died with its process. */
function cancelLiveQuestion(tx: Transaction, id: string): void {
  const status = tx.ledger.questions.get(id)?.question.status;
  if (status === "answered" || status === "declined" || status === "superseded") {
    tx.notice("not_delivered", "Your answer was not delivered: the program that asked has stopped.");
  }
  closeQuestion(tx, id, { status: "cancelled" });
}
