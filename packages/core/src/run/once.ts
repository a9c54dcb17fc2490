import { toRunError, type RunError } from "../errors";
import { randomId } from "../id";
import { asStored } from "../json";
import { againPath } from "../log/paths";
import { cancelQuestionsUnder } from "../log/runs";
import { INTERRUPTED, NOT_RUN } from "../log/shapes";
import type { Transaction } from "../log/transaction";
import { INTERRUPTED_TEXT } from "../question/default-text";
import type { QuestionSpec } from "../question/types";
import { halt } from "../timers";
import { Activity, type Settled } from "./activity";
import { admit } from "./admit";
import { open, standingQuestion, untilClosed } from "./ask";
import type { Effect, EffectContext, EffectEnd, EffectResult, ShownTool } from "./effect";
import { createEffectContext } from "./effect-context";
import { MAY_HAVE_HAPPENED } from "./history/sentences";
import { remember } from "./memory";
import { approversForRepeat } from "./repeat-approvers";
import type { Scope } from "./scope";
import { showToolEnd, showToolStart, toolEndingOf } from "./tool-item";
import { checkResultLength, cutOutcome, noticeCutResult } from "./too-long";
import { traceTool } from "./trace";

/** See `Steps.once`. */
export async function onceForCode(scope: Scope, path: string, effect: Effect): Promise<EffectEnd> {
  const end = await once(scope, path, effect);
  return "refusal" in end ? end : scope.redact.restore(end);
}

/** A start with no outcome means that its process died. */
async function once(scope: Scope, path: string, effect: Effect): Promise<EffectEnd> {
  // A process that was only slow may store the outcome at any moment, so it is looked for after every wait.
  const outcome = () => scope.step(path)?.outcome;
  for (;;) {
    const starts = scope.step(path)?.starts ?? [];
    // A checkpoint that came while it ran is still open after a restart, and is decided first.
    const checkpoint = starts.length && scope.step(path)?.heldBy?.at(-1);
    if (checkpoint && !outcome()) await untilClosed(scope, checkpoint);
    if (starts.length && !effect.readOnly && !effect.repeatable && !outcome()) {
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

/** Gives the question at which someone did not say yes. */
async function askToStartAgain(scope: Scope, effectPath: string, effect: Effect, starts: number) {
  const { name, title, input } = effect;
  const asked = {
    kind: "approval",
    text: INTERRUPTED_TEXT,
    tool: name,
    title,
    input,
    editable: false,
    interrupted: true,
  };
  for (const [index, approvers] of approversForRepeat(scope, effectPath, effect.approvers).entries()) {
    const path = againPath(effectPath, starts, index);
    const spec = asStored({ ...asked, ...approvers }) as QuestionSpec;
    const id = await scope.write((tx) => {
      if (scope.step(effectPath)?.outcome) return undefined;
      return standingQuestion(scope, path, spec) ?? open(tx, scope, path, spec, { timeoutMs: null });
    });
    const question = id === undefined ? undefined : await untilClosed(scope, id);
    if (question?.status !== "answered") return question;
  }
  // A checkpoint may have opened while they decided.
  await admit(scope, effectPath);
  return undefined;
}

async function start(scope: Scope, path: string, effect: Effect, starts: string[]): Promise<void> {
  const { execution } = scope;
  const token = randomId(8);
  // Registered before the start is stored: a handover in between must let it run, or it would look interrupted.
  const activity = new Activity(scope, `"${effect.name}"`, effect.readOnly ? "read" : "call");
  const { context, stopProgress } = createEffectContext(scope, path, effect, activity, onceForCode);
  try {
    const hasStarted = await execution.write((tx) => {
      const step = scope.step(path);
      if (step?.starts?.includes(token)) return true;
      if (!scope.isLive || step?.outcome || tx.state.activeRun?.paused) return false;
      tx.step(path, { starts: [...starts, token], kind: effect.kind });
      if (effect.tool) showToolStart(tx, scope, path, effect.tool);
      return true;
    });
    if (!hasStarted) return;
    const run = () => activity.run(() => execute(scope, effect, context));
    const settled = await (effect.tool ? traceTool(scope, path, effect.name, run) : run());
    stopProgress();
    if (!settled) return;
    if ("error" in settled && effect.rethrows) {
      // The error may end the run, which drops unwritten changes. Appends keep their order, so this waits for them.
      await execution.write(() => {});
      if (scope.isLive) throw settled.error;
      return;
    }
    if ("error" in settled) execution.session.report(settled.error, "tool");
    await execution.writeLate((tx) => record(tx, scope, path, effect, settled));
  } finally {
    activity.close();
  }
}

async function execute(scope: Scope, effect: Effect, context: EffectContext): Promise<EffectResult> {
  const result = await effect.execute(context);
  if (!effect.tool && !effect.isReply) checkResultLength(result.value, scope.runtime.limits);
  return result;
}

function record(
  tx: Transaction,
  scope: Scope,
  path: string,
  { tool, isReply }: Effect,
  settled: Settled<EffectResult>,
): void {
  if (scope.hasEnded || scope.step(path)?.outcome) return;
  const { usage, memory, ...result } = "value" in settled ? settled.value : {};
  const whole = scope.redact.hideOutcome("error" in settled ? { error: toRunError(settled.error) } : result);
  const outcome = isReply ? whole : cutOutcome(whole, scope.runtime.limits);
  tx.step(path, { outcome });
  if (usage) tx.emit({ type: "_usage", usage });
  if (memory !== undefined) remember(tx, scope, memory);
  if (tool)
    showToolEnd(
      tx,
      scope,
      path,
      tool,
      toolEndingOf(scope, outcome, "error" in settled ? settled.error : undefined),
    );
  if (tool && outcome !== whole) noticeCutResult(tx, scope.itemId(path));
  // A late result makes the question whether to run it again pointless.
  cancelQuestionsUnder(tx, path);
  scope.execution.saveTime(tx);
  tx.wake();
}

/** See `Steps.refuse`. */
export function refuse(scope: Scope, path: string, error: RunError, tool?: ShownTool): Promise<void> {
  return scope.write((tx) => {
    const step = scope.step(path);
    if (step?.outcome) return;
    // An earlier process may have started it, and the model must not be told that nothing happened.
    const hadStarted = step?.starts !== undefined || step?.agentInput !== undefined;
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
