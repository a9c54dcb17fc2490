import { randomId } from "../id";
import { asStored } from "../json";
import type { Closing, PolicyChange } from "../question/state";
import type { Asked, Question, QuestionSpec } from "../question/types";
import { queueFollowUp } from "./background";
import { type QuestionOrigin, type RunRequest } from "./records";
import type { Transaction } from "./transaction";

export interface Opening extends QuestionOrigin, Pick<Asked, "agentPath" | "agentTitles"> {
  id?: string;
  batch?: string;
  /** The name of the chat's owner. */
  requesterName?: string;
  unattended?: RunRequest["unattended"];
}

function deadline(now: number, { timeoutMs, notAfter = Infinity }: QuestionOrigin): number | null {
  const time = Math.min(now + (timeoutMs ?? Infinity), notAfter);
  return time === Infinity ? null : Math.ceil(time);
}

export function openQuestion(tx: Transaction, spec: QuestionSpec, opening: Opening): string {
  const { id = randomId(), agentPath, agentTitles, batch, requesterName, unattended, ...origin } = opening;
  const expiresAt = deadline(tx.now, origin);
  const { userId } = tx.key;
  const isAssigned = spec.assignee !== undefined || spec.escalate !== undefined;
  const requestedBy = isAssigned && userId ? { id: userId, name: requesterName } : undefined;
  const asked = { requestedBy, id, agentPath, agentTitles, batch, askedAt: tx.now, expiresAt };
  const question = asStored({ ...spec, ...asked, status: "pending" }) as Question;
  tx.emit({ type: "opened", question });
  tx.emit({ type: "_origin", id, origin });
  if (unattended) closeQuestion(tx, id, { status: "declined" });
  if (unattended === "inferred") noticeUnattended(tx);
  return id;
}

export function noticeUnattended(tx: Transaction): void {
  tx.notice(
    "unattended",
    "Nobody could answer, so this run asked nothing and refused what needs a yes. To be asked, give createChat an onAskUser or a store, or listen to the chat before calling run.",
    `${tx.state.activeRun?.id}:unattended`,
  );
}

/** Does nothing to a question that is already closed. */
export function closeQuestion(tx: Transaction, id: string, closing: Omit<Closing, "closedAt">): void {
  if (!tx.state.pending.some((question) => question.id === id)) return;
  tx.emit({ type: "changed", id, change: asStored({ ...closing, closedAt: tx.now }) });
  const origin = tx.ledger.questions.get(id)?.origin;
  if (origin?.runId) tx.wake();
  // A switch of agent or an erase cancels it, and then there is nobody left to tell.
  const isAbandoned = closing.status === "cancelled" && !closing.withdrawn;
  if (origin?.followUp && !isAbandoned) queueFollowUp(tx, origin.followUp);
}

/** Records a vote or an escalation. */
export function changePolicy(tx: Transaction, question: Question, change: PolicyChange): void {
  const { id, assignee, approvals, selfApproval } = question;
  tx.emit({ type: "changed", id, change: asStored({ assignee, approvals, selfApproval, ...change }) });
}

export function extendQuestion(tx: Transaction, id: string): void {
  const expiresAt = deadline(tx.now, tx.ledger.questions.get(id)?.origin ?? { timeoutMs: null });
  if (expiresAt !== null) tx.emit({ type: "changed", id, change: { expiresAt } });
}
