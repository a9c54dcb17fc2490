import { AskbackError } from "../errors";
import { isBackground } from "../protocol/access";
import { owesBackgroundCall, queueOf } from "./background";
import { closeQuestion } from "./questions";
import { endRun } from "./runs";
import { titleOf } from "./title";
import type { Transaction } from "./transaction";

// Each verb is one append. The two long ones have files of their own.
export { decide, type Decision } from "./decide";
export { send, type Message } from "./send";

/** Leaves background approvals alone, and the calls that they have approved. */
export function cancel(tx: Transaction): void {
  if (!owesBackgroundCall(tx.ledger.run)) endRun(tx, { status: "cancelled" });
  const owingRun = tx.state.activeRun?.id;
  for (const question of tx.state.pending) {
    const isOwingRuns =
      owingRun !== undefined && tx.ledger.questions.get(question.id)?.origin.runId === owingRun;
    if (!isBackground(question) && !isOwingRuns) closeQuestion(tx, question.id, { status: "cancelled" });
  }
  for (const { messageId, background } of queueOf(tx))
    if (!background) tx.emit({ type: "drop", id: messageId });
}

function cancelEverything(tx: Transaction): void {
  for (const { messageId } of queueOf(tx)) tx.emit({ type: "drop", id: messageId });
  endRun(tx, { status: "cancelled" });
  for (const { id } of tx.state.pending) closeQuestion(tx, id, { status: "cancelled" });
}

export function pause(tx: Transaction): void {
  if (tx.state.activeRun?.paused === false) tx.emit({ type: "run", change: { paused: true } });
}

export function resume(tx: Transaction): void {
  if (tx.state.activeRun?.paused) tx.emit({ type: "run", change: { paused: false, working: true } });
}

export function retry(tx: Transaction): void {
  const { activeRun, lastRun } = tx.state;
  // After a switch of agent, the failed run belongs to one that the person has left.
  if (activeRun || lastRun?.status !== "failed" || tx.ledger.runs.at(-1)?.agent !== tx.ledger.agent) return;
  tx.emit({ type: "started", runId: lastRun.id });
}

export function switchAgent(tx: Transaction, name: string): void {
  cancelEverything(tx);
  if (tx.ledger.agent !== name) tx.emit({ type: "agent", name });
}

export function rename(tx: Transaction, text: string): void {
  const title = titleOf(text);
  if (!title) throw new AskbackError("bad_request", "A title needs text that is not blank.");
  if (tx.isEmpty) throw new AskbackError("not_found", "There is no such chat to rename.");
  if (title !== tx.ledger.title) tx.emit({ type: "_title", title });
}

/** The cancel comes first so that channels hear of it; only the last events are stored. */
export function erase(tx: Transaction, firstAgent: string): void {
  if (!tx.head.seq) return;
  cancelEverything(tx);
  tx.erase = true;
  tx.emit({ type: "erased" });
  tx.emit({ type: "agent", name: firstAgent });
}
