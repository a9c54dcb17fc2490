import { randomId } from "../id";
import { asStored } from "../json";
import type { Closing } from "../question/state";
import type { Asked, Question, QuestionSpec } from "../question/types";
import { type QuestionOrigin, type RunRequest } from "./records";
import type { Transaction } from "./transaction";

export interface Opening extends QuestionOrigin, Pick<Asked, "agentPath" | "agentTitles"> {
  id?: string;
  batch?: string;
  unattended?: RunRequest["unattended"];
}

function deadline(now: number, { timeoutMs, notAfter = Infinity }: QuestionOrigin): number | null {
  const time = Math.min(now + (timeoutMs ?? Infinity), notAfter);
  return time === Infinity ? null : Math.ceil(time);
}

export function openQuestion(tx: Transaction, spec: QuestionSpec, opening: Opening): string {
  const { id = randomId(), agentPath, agentTitles, batch, unattended, ...origin } = opening;
  const expiresAt = deadline(tx.now, origin);
  const asked = { id, agentPath, agentTitles, batch, askedAt: tx.now, expiresAt };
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
  if (tx.ledger.questions.get(id)?.origin.runId) tx.wake();
}

export function extendQuestion(tx: Transaction, id: string): void {
  const expiresAt = deadline(tx.now, tx.ledger.questions.get(id)?.origin ?? { timeoutMs: null });
  if (expiresAt !== null) tx.emit({ type: "changed", id, change: { expiresAt } });
}
