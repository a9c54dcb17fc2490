import type { RunError } from "../errors";
import type { Item, MessageItem, RunResult } from "../protocol/types";
import { queueOf } from "./background";
import type { Run } from "./ledger";
import { approvalPath, isUnder, itemId, parentOf } from "./paths";
import { closeQuestion } from "./questions";
import { RUN_LEASE, type RunRequest } from "./records";
import { prepareRetry } from "./retry";
import type { Transaction } from "./transaction";

export function startRun(tx: Transaction, { runId, messageId }: RunRequest): void {
  const message = tx.item(messageId);
  tx.emit({ type: "started", runId });
  // A queued message moves to where its run begins.
  if (message?.type === "message" && message.state === "queued") tx.show({ ...message, state: "done" });
}

/** Cancels the run's questions under `path`, and forgets that they were asked, so that a retry asks again. */
export function cancelQuestionsUnder(tx: Transaction, path: string): void {
  const { run } = tx.ledger;
  if (!run) return;
  for (const { id } of tx.state.pending) {
    const origin = tx.ledger.questions.get(id)?.origin;
    if (origin?.runId !== run.runId || !origin.path || !isUnder(origin.path, path)) continue;
    closeQuestion(tx, id, { status: "cancelled" });
    if (run.steps.has(origin.path)) tx.emit({ type: "_forget", path: origin.path });
  }
}

export function itemsUnder(tx: Transaction, run: Run, path: string): Item[] {
  const prefix = `${itemId(run.runId, path)}/`;
  return tx.state.items.filter(({ id }) => id.startsWith(prefix));
}

/** Leaves nothing under `path` that still looks alive. */
export function closeOut(tx: Transaction, path: string, { keepText }: { keepText: boolean }): void {
  const { run } = tx.ledger;
  if (!run) return;
  cancelQuestionsUnder(tx, path);
  showUnusedApprovals(tx, run, path);
  for (const item of itemsUnder(tx, run, path)) {
    if (item.type === "tool" && item.status === "running") {
      tx.patch(item.id, item.waiting ? { status: "skipped", waiting: false } : { status: "interrupted" });
    }
    if (item.type === "agent" && item.status === "running") tx.patch(item.id, { status: "cancelled" });
    if (item.type === "reasoning" && item.state === "streaming") tx.finishText(item.id, item.text);
    if (item.type === "message" && item.state === "streaming") {
      tx.finishText(item.id, item.text);
      // The person has read these words, so the model should know that it said them.
      const outcome = { value: { text: item.text, calls: [] } };
      if (keepText) tx.step(item.id.slice(run.runId.length), { outcome });
    }
  }
}

/** A checkpoint or a pause can hold an approved call until the end. Its receipt alone would suggest that it ran. */
function showUnusedApprovals(tx: Transaction, run: Run, path: string): void {
  for (const { question, origin } of run.questions) {
    if (question.kind !== "approval" || question.status !== "answered") continue;
    const call = parentOf(origin.path ?? "");
    const isLatestApproval = tx.ledger.questionAt(run, approvalPath(call))?.question === question;
    const id = itemId(run.runId, call);
    if (!isUnder(call, path) || !isLatestApproval || tx.item(id)) continue;
    const { tool: name, agentPath, agentTitles } = question;
    const input = question.answer ? question.answer.input : question.input;
    tx.show({ type: "tool", id, name, input, agentPath, agentTitles, status: "skipped" });
  }
}

export type Ending =
  | { status: "completed"; text: string }
  | { status: "stopped" | "cancelled" }
  | { status: "failed"; error: RunError; failedPaths?: string[] };

export function endRun(tx: Transaction, ending: Ending): void {
  const { run } = tx.ledger;
  if (!run) return;
  const paused = tx.state.activeRun?.paused;
  closeOut(tx, "", { keepText: ending.status !== "failed" });

  const lastSaid = lastMessageOf(tx, run)?.text ?? "";
  const result: RunResult = { id: run.runId, status: ending.status, text: lastSaid, usage: run.usage };
  switch (ending.status) {
    case "completed":
      result.text = ending.text;
      // A workflow may return words that none of its agents said last.
      if (ending.text.trim() && ending.text !== lastSaid) showResult(tx, run, ending.text);
      break;
    case "failed":
      result.error = ending.error;
      prepareRetry(tx, run, ending.failedPaths ?? []);
      break;
    case "stopped":
      tx.notice("stopped", "The run was stopped.");
      break;
    case "cancelled":
      tx.notice("cancelled", "The run was cancelled.");
      break;
  }
  tx.emit({ type: "ended", result });
  delete tx.work.leases[RUN_LEASE];
  delete tx.work.passedOver;
  delete tx.work.deaths;

  // A failure holds the queued messages and a cancel drops them, but neither keeps an approved call from being made.
  const wentWell = ending.status === "completed" || ending.status === "stopped";
  const next = queueOf(tx).find(({ background }) => wentWell || background);
  if (!next) return;
  startRun(tx, next);
  if (paused && wentWell) tx.emit({ type: "run", change: { paused } });
}

/** The last thing that an agent said in this run. */
export function lastMessageOf(tx: Transaction, run: Run): MessageItem | undefined {
  const item = tx.state.items.findLast(
    ({ type, id }) => id === run.messageId || (type === "message" && isUnder(id, run.runId)),
  );
  return item?.type === "message" && item.role === "assistant" ? item : undefined;
}

function showResult(tx: Transaction, run: Run, text: string): void {
  const id = itemId(run.runId, "/result");
  tx.show({
    type: "message",
    id,
    role: "assistant",
    text,
    at: tx.now,
    state: "done",
    agentPath: [run.agent],
  });
}
