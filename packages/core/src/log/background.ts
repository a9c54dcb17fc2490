import { randomId } from "../id";
import type { Run } from "./ledger";
import { BACKGROUND_CALL_PATH } from "./paths";
import type { QuestionOrigin, RunRequest } from "./records";
import type { Transaction } from "./transaction";

// A background approval belongs to no run. When it closes, a run of its own makes the call and tells the model.

/** The queue as this append leaves it so far. */
export function queueOf({ ledger, events }: Transaction): RunRequest[] {
  let queue = ledger.queue;
  for (const event of events) {
    if (event.type === "_request") queue = [...queue, event.request];
    if (event.type === "started") queue = queue.filter(({ runId }) => runId !== event.runId);
    if (event.type === "drop") queue = queue.filter(({ messageId }) => messageId !== event.id);
  }
  return queue;
}

/** In the append that closes the question, so that no crash can fall between the yes and its run. */
export function queueFollowUp(tx: Transaction, followUp: NonNullable<QuestionOrigin["followUp"]>): void {
  const runId = randomId();
  tx.emit({ type: "_request", request: { ...followUp, runId, messageId: `${runId}/request` } });
  // Also ahead of the messages that a failed run holds.
  if (!tx.state.activeRun) tx.emit({ type: "started", runId });
}

/** Whether this is a follow-up run that has yet to start its call, or to refuse it. */
export function owesBackgroundCall(run: Run | undefined): boolean {
  if (!run?.background) return false;
  const { outcome, starts, agentInput } = run.steps.get(BACKGROUND_CALL_PATH) ?? {};
  return !outcome && !starts && agentInput === undefined;
}
