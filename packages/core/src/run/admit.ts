import { BACKGROUND_CALL_PATH, checkpointPath, turnPath } from "../log/paths";
import { openQuestion } from "../log/questions";
import type { Transaction } from "../log/transaction";
import { untilClosed } from "./ask";
import type { Budget } from "./budget";
import type { Scope } from "./scope";
import type { Admission } from "./steps";

type Reason = "tool_calls" | "time";

/** `spent` means that a checkpoint is due, and has yet to be raised. */
type Attempt = "admitted" | "wait" | "spent";

/** See `Steps.admit`. */
export async function admit(scope: Scope, path: string, admission: Admission = {}) {
  const isCounted = admission.madeAt !== undefined;
  if (isCounted && scope.step(path)?.admitted) return "admitted";
  const lastCheckpoint = () => scope.step(path)?.heldBy?.at(-1);

  let mayRaise = false;
  for (;;) {
    const checkpoint = lastCheckpoint();
    if (checkpoint) {
      // A refusal needs no branch here: it stops the whole run, and this wait never ends.
      const { status } = await untilClosed(scope, checkpoint);
      if (status === "superseded" && admission.droppable) return "dropped";
    }
    await scope.untilUnpaused();
    const attempt: Attempt = await scope.write((tx) =>
      lastCheckpoint() === checkpoint ? tryToAdmit(tx, scope, path, { ...admission, mayRaise }) : "wait",
    );
    if (attempt === "admitted") return attempt;
    mayRaise = attempt === "spent";
    // The calls admitted before this one get to start first, or a Stop that comes at once would take them too.
    if (mayRaise) await scope.execution.scheduler.inLogOrder(Infinity);
  }
}

/**
 * Admits a turn's only call in the append that records the turn, which saves a write. If anything stands in the way,
 * that is left to `admit`. Several calls each need their own append, in which the count of the one before is known.
 */
export function admitEarly(tx: Transaction, scope: Scope, path: string): void {
  const isHeld = tx.state.activeRun?.paused || openCheckpoint(scope);
  if (!isHeld && !spentBudget(scope, { checksCalls: true, checksTime: () => true }))
    countCall(tx, scope, path);
}

function tryToAdmit(
  tx: Transaction,
  scope: Scope,
  path: string,
  admission: Admission & { mayRaise: boolean },
): Attempt {
  const step = scope.step(path);
  const isCounted = admission.madeAt !== undefined;
  if (isCounted && step?.admitted) return "admitted";
  if (tx.state.activeRun?.paused) return "wait";

  let checkpoint = openCheckpoint(scope) ?? checkpointSupersededSince(scope, admission.madeAt);
  const spent = checkpoint ? undefined : spentBudget(scope, admission);
  if (spent) {
    if (!admission.mayRaise) return "spent";
    checkpoint = raiseCheckpoint(tx, scope, spent.budget, spent.reason);
  }
  if (checkpoint) {
    markHeld(tx, scope, path, checkpoint);
    return "wait";
  }
  if (isCounted) countCall(tx, scope, path);
  return "admitted";
}

/**
 * Gives the function to call at each sign of life of a running tool. Progress keeps a tool from ever timing out,
 * so the checkpoint cannot wait for its end. The tool goes on while the person decides.
 */
export function createTimeCheck(scope: Scope, path: string): () => void {
  const { execution } = scope;
  // The next reply reads what the person said from the calls before it, and a background call is in no turn.
  const heldPath = path === BACKGROUND_CALL_PATH ? turnPath("", 0) : path;
  let isWriting = false;

  function budgetToAskAbout(): Budget | undefined {
    const isRunning = scope.isLive && !scope.step(path)?.outcome;
    if (!isRunning || execution.session.log.state.activeRun?.paused || openCheckpoint(scope))
      return undefined;
    return scope.budgets.find((budget) => budget.remainingMs <= 0);
  }

  function raise(tx: Transaction): void {
    const budget = budgetToAskAbout();
    if (budget) markHeld(tx, scope, heldPath, raiseCheckpoint(tx, scope, budget, "time"));
  }

  return () => {
    if (isWriting || !budgetToAskAbout()) return;
    isWriting = true;
    void execution
      .write(raise)
      .catch((error: unknown) => execution.fail(error))
      .finally(() => (isWriting = false));
  };
}

function markHeld(tx: Transaction, scope: Scope, path: string, checkpoint: string): void {
  tx.step(path, { heldBy: [...(scope.step(path)?.heldBy ?? []), checkpoint] });
}

export function countCall(tx: Transaction, scope: Scope, path: string): void {
  tx.step(path, { admitted: true });
  for (const budget of scope.budgets) budget.countCall(tx);
}

export function openCheckpoint({ budgets }: Scope): string | undefined {
  return budgets.find(({ record }) => record.checkpoint)?.record.checkpoint;
}

/** A message drops every call that was waiting, also one that a crash kept from being marked as held. */
function checkpointSupersededSince({ run, budgets }: Scope, seq = Infinity): string | undefined {
  const record = run.questions.find(
    ({ question, origin, closedSeq = 0 }) =>
      closedSeq > seq &&
      question.status === "superseded" &&
      budgets.some(({ path }) => path === origin.budget),
  );
  return record?.question.id;
}

function spentBudget(
  { budgets }: Scope,
  admission: Admission,
): { budget: Budget; reason: Reason } | undefined {
  const checksCalls = admission.checksCalls ?? admission.madeAt !== undefined;
  const outOfCalls = budgets.find((budget) => checksCalls && budget.isOutOfCalls);
  if (outOfCalls) return { budget: outOfCalls, reason: "tool_calls" };
  const outOfTime = budgets.find((budget) => budget.remainingMs <= 0 && admission.checksTime?.());
  return outOfTime && { budget: outOfTime, reason: "time" };
}

function raiseCheckpoint(tx: Transaction, scope: Scope, budget: Budget, reason: Reason): string {
  const { runId, unattended } = scope.run;
  const { record, path } = budget;
  // The card speaks of all the work so far, not only of the stretch since the last checkpoint.
  const toolCalls = record.earlier.calls + record.calls;
  const activeMs = budget.totalActiveMs;
  const text =
    reason === "time"
      ? `The agent has worked for ${duration(activeMs)}. Continue?`
      : `The agent has made ${count(toolCalls, "tool call")}. Continue?`;
  budget.saveTime(tx);
  return openQuestion(
    tx,
    { kind: "checkpoint", text, reason, toolCalls, activeMs },
    { ...budget.checkpoint, runId, unattended, path: checkpointPath(path), budget: path },
  );
}

const count = (n: number, unit: string) => `${n} ${unit}${n === 1 ? "" : "s"}`;

function duration(ms: number): string {
  const seconds = Math.max(Math.round(ms / 1000), 1);
  return seconds < 60 ? count(seconds, "second") : count(Math.round(seconds / 60), "minute");
}
