import { toRunError, type RunError } from "../errors";
import { randomId } from "../id";
import { asStored } from "../json";
import { againPath, livePath } from "../log/paths";
import type { Outcome } from "../log/records";
import { cancelQuestionsUnder } from "../log/runs";
import { INTERRUPTED, NOT_RUN } from "../log/shapes";
import type { Transaction } from "../log/transaction";
import { INTERRUPTED_TEXT } from "../question/default-text";
import { toSpec } from "../question/input";
import type { Ask, AskOptions, ClosedQuestion, QuestionInput, QuestionSpec } from "../question/types";
import { halt } from "../timers";
import { Activity, type Settled } from "./activity";
import { admit } from "./admit";
import { open, standingQuestion, untilClosed } from "./ask";
import { MAY_HAVE_HAPPENED } from "./history/sentences";
import { askLive } from "./live-ask";
import type { Scope } from "./scope";
import type { Effect, EffectResult, ShownTool } from "./steps";
import { createProgressLine, showToolEnd, showToolStart, toolEndingOf } from "./tool-item";

/** See `Steps.once`. A start with no outcome means that its process died. */
export async function once(scope: Scope, path: string, effect: Effect) {
  // A process that was only slow may store the outcome at any moment, so it is looked for after every wait.
  const outcome = () => scope.step(path)?.outcome;
  for (;;) {
    const starts = scope.step(path)?.starts ?? [];
    if (starts.length && !effect.readOnly && !outcome()) {
      const refusal = await askToStartAgain(scope, path, effect, starts.length);
      if (refusal && !outcome()) return { refusal };
    }
    if (!outcome()) {
      await scope.untilUnpaused();
      await start(scope, path, effect, starts);
    }
    if (!scope.isLive) return halt();
    const recorded = outcome();
    if (recorded) return recorded;
  }
}

/** Gives the question if the person did not say yes. */
async function askToStartAgain(
  scope: Scope,
  effectPath: string,
  { name, title, input, assignee }: Effect,
  starts: number,
): Promise<ClosedQuestion | undefined> {
  const path = againPath(effectPath, starts);
  const spec = asStored({
    kind: "approval",
    text: INTERRUPTED_TEXT,
    tool: name,
    title,
    input,
    assignee,
    editable: false,
    interrupted: true,
  }) as QuestionSpec;
  const id = await scope.write((tx) => {
    if (scope.step(effectPath)?.outcome) return undefined;
    return standingQuestion(scope, path, spec) ?? open(tx, scope, path, spec, { timeoutMs: null });
  });
  const question = id === undefined ? undefined : await untilClosed(scope, id);
  if (question?.status !== "answered") return question;
  // A checkpoint may have opened while the person decided.
  await admit(scope, effectPath);
  return undefined;
}

async function start(scope: Scope, path: string, effect: Effect, starts: string[]): Promise<void> {
  const { execution } = scope;
  const token = randomId(8);
  // Registered before the start is stored: a handover in between must let it run, or it would look interrupted.
  const activity = new Activity(scope, `"${effect.name}"`, effect.readOnly ? "read" : "call");
  const progressLine = createProgressLine(scope, path);
  const context = {
    signal: activity.signal,
    ask: createAsk(scope, path, activity),
    progress(text?: string) {
      activity.alive();
      if (text !== undefined && !activity.signal.aborted) progressLine.set(String(text));
    },
  };
  try {
    const hasStarted = await execution.write((tx) => {
      const step = scope.step(path);
      if (step?.starts?.includes(token)) return true;
      if (!scope.isLive || step?.outcome || tx.state.activeRun?.paused) return false;
      tx.step(path, { starts: [...starts, token], kind: effect.kind });
      if (effect.tool) showToolStart(tx, scope, path, effect.tool);
      return true;
    });
    const settled = hasStarted ? await activity.run(() => effect.execute(context)) : undefined;
    progressLine.stop();
    if (!settled) return;
    const outcome = toOutcome(scope, settled);
    await execution.writeLate((tx) => recordOutcome(tx, scope, path, effect, outcome));
  } finally {
    activity.close();
  }
}

function toOutcome(scope: Scope, settled: Settled<EffectResult>): Outcome {
  if ("value" in settled) return settled.value;
  scope.execution.session.report(settled.error, "tool");
  return { error: toRunError(settled.error) };
}

function recordOutcome(
  tx: Transaction,
  scope: Scope,
  path: string,
  { tool }: Effect,
  outcome: Outcome,
): void {
  if (scope.hasEnded || scope.step(path)?.outcome) return;
  tx.step(path, { outcome });
  if (tool) showToolEnd(tx, scope, path, tool, toolEndingOf(outcome));
  // A late result makes the question whether to run it again pointless.
  cancelQuestionsUnder(tx, path);
  scope.execution.saveTime(tx);
  tx.wake();
}

function createAsk(scope: Scope, path: string, activity: Activity): Ask {
  const { runId, unattended } = scope.run;
  const origin = { runId, unattended, path: livePath(path), ...scope.speaker };
  const ask = async (input: QuestionInput, options: AskOptions = {}) => {
    // The end of a run or of a call closes its questions; this keeps a tool that goes on from opening more.
    const hasEnded = !scope.isLive || scope.step(path)?.outcome;
    const signal = hasEnded ? AbortSignal.abort() : options.signal;
    const whileWaiting = (wait: Promise<void>) => activity.withoutClocks(wait);
    return askLive(scope.execution.session, toSpec(input), { ...options, signal }, origin, whileWaiting);
  };
  return ask as Ask;
}

/** See `Steps.refuse`. */
export function refuse(scope: Scope, path: string, error: RunError, tool?: ShownTool): Promise<void> {
  return scope.write((tx) => {
    const step = scope.step(path);
    if (step?.outcome) return;
    // An earlier process may have started it, and the model must not be told that nothing happened.
    const hadStarted = step?.starts !== undefined;
    const needsWarning = hadStarted && error.code !== INTERRUPTED;
    const message = needsWarning
      ? `${MAY_HAVE_HAPPENED} It was not run again. ${error.message}`
      : error.message;
    tx.step(path, { outcome: { error: { ...error, message } } });
    cancelQuestionsUnder(tx, path);
    if (!tool) return;
    const statusIfNotStarted = error.code === NOT_RUN ? "skipped" : "failed";
    showToolEnd(tx, scope, path, tool, {
      status: hadStarted ? "interrupted" : statusIfNotStarted,
      error: message,
    });
  });
}
