import type { RunError } from "../errors";
import type { MessageItem, RunResult } from "../protocol/types";
import type { Run } from "./ledger";
import { closeQuestion } from "./questions";
import { RUN_LEASE, type RunRequest } from "./records";
import type { Transaction } from "./transaction";

/** The item that shows a step. Being derived, it is the same on every resume. */
export const itemId = (runId: string, path: string) => runId + path;

export const approvalPath = (call: string) => `${call}/approval`;

/** Where the question whether to start an effect again is recorded. */
export const againPath = (path: string, starts: number) => `${path}/again${starts}`;

const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/"));

/** Codes of a step that failed without throwing. */
const MAY_HAVE_RUN = ["interrupted", "not_json"];

export function startRun(tx: Transaction, { runId, messageId }: RunRequest): void {
  const message = tx.item(messageId);
  tx.emit({ type: "started", runId });
  // A queued message moves to where its run begins.
  if (message?.type === "message" && message.state === "queued") tx.show({ ...message, state: "done" });
}

/** Cancels the run's questions under `path`, and forgets that they were asked, so that a retry asks again. */
export function cancelQuestionsUnder(tx: Transaction, path: string): void {
  const { run } = tx.ledger;
  for (const { id } of tx.state.pending) {
    const origin = tx.ledger.questions.get(id)?.origin;
    if (!run || origin?.runId !== run.runId || !origin.path?.startsWith(`${path}/`)) continue;
    closeQuestion(tx, id, { status: "cancelled" });
    if (run.steps.has(origin.path)) tx.emit({ type: "_forget", path: origin.path });
  }
}

/** Leaves nothing under `path` that still looks alive. */
export function closeOut(tx: Transaction, path: string, { keepText }: { keepText: boolean }): void {
  const { run } = tx.ledger;
  if (!run) return;
  cancelQuestionsUnder(tx, path);
  showUnusedApprovals(tx, run, path);
  const prefix = `${itemId(run.runId, path)}/`;
  for (const item of tx.state.items.filter(({ id }) => id.startsWith(prefix))) {
    if (item.type === "tool" && item.status === "running") tx.patch(item.id, { status: "interrupted" });
    if (item.type === "agent" && item.status === "running") tx.patch(item.id, { status: "cancelled" });
    if (item.type !== "message" || item.state !== "streaming") continue;
    tx.patch(item.id, { state: "done" });
    // The person has read these words, so the model should know that it said them.
    const outcome = { value: { text: item.text, calls: [] } };
    if (keepText) tx.step(item.id.slice(run.runId.length), { outcome });
  }
}

/** A checkpoint or a pause can hold an approved call until the end. Its receipt alone would suggest that it ran. */
function showUnusedApprovals(tx: Transaction, run: Run, path: string): void {
  for (const { question, origin } of run.questions) {
    if (question.kind !== "approval" || question.status !== "answered") continue;
    const call = parentOf(origin.path ?? "");
    if (!call.startsWith(`${path}/`) || run.steps.get(approvalPath(call))?.questions?.at(-1) !== question.id)
      continue;
    const id = itemId(run.runId, call);
    const { tool: name, input, agentPath } = { ...question, ...question.answer };
    if (!tx.item(id)) tx.show({ type: "tool", id, name, input, agentPath, status: "skipped" });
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

  const said = tx.state.items.findLast(
    (item): item is MessageItem => item.type === "message" && item.id.startsWith(`${run.runId}/`),
  );
  const text = ending.status === "completed" ? ending.text : (said?.text ?? "");
  const result: RunResult = { id: run.runId, status: ending.status, text, usage: run.usage };
  if (ending.status === "failed") {
    result.error = ending.error;
    prepareRetry(tx, ending.failedPaths ?? []);
  } else if (ending.status !== "completed") {
    tx.notice(ending.status, ending.status === "stopped" ? "The run was stopped." : "The run was cancelled.");
  } else if (text.trim() && text !== said?.text) {
    // A workflow may return words that none of its agents said last.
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
  tx.emit({ type: "ended", result });
  delete tx.work.leases[RUN_LEASE];

  const [next] = tx.ledger.queue;
  if (!next || ending.status === "failed" || ending.status === "cancelled") return;
  startRun(tx, next);
  if (paused) tx.emit({ type: "run", change: { paused } });
}

/**
 * A retry runs again the failed steps that the error came through, and those that their workflow never moved
 * on from. A failure that was caught and acted upon stays, or the workflow would no longer match its log.
 */
function prepareRetry(tx: Transaction, failedPaths: string[]): void {
  const steps = [...(tx.ledger.run?.steps ?? [])].filter(([, step]) => step.kind);
  const forgotten: string[] = [];
  for (const [path, { outcome, outcomeSeq = 0 }] of steps) {
    if (!outcome || !("error" in outcome)) continue;
    const later = steps.filter(
      ([other, step]) => step.firstSeq > outcomeSeq && parentOf(other) === parentOf(path),
    );
    if (later.length && !failedPaths.includes(path)) continue;
    for (const [other] of later) tx.step(other, { optional: true });
    forgotten.push(path);
  }
  for (const path of forgotten) {
    const { kind, starts, outcome } = tx.ledger.run?.steps.get(path) ?? {};
    tx.emit({ type: "_forget", path });
    if (!starts || !outcome || !("error" in outcome) || !MAY_HAVE_RUN.includes(outcome.error.code)) continue;
    // It did not throw, so it may have taken effect: the person is asked before it starts again.
    tx.step(path, { kind, starts });
    tx.emit({ type: "_forget", path: againPath(path, starts.length) });
  }
}
