import { AskbackError } from "../errors";
import { livePath } from "../log/paths";
import { INTERRUPTED } from "../log/shapes";
import { toSpec } from "../question/input";
import type { Ask, AskOptions, QuestionInput } from "../question/types";
import type { Activity } from "./activity";
import { createTimeCheck } from "./admit";
import type { Effect, EffectContext, EffectEnd } from "./effect";
import { askLive } from "./live-ask";
import type { Scope } from "./scope";
import { CUT_MARK, startOf } from "./shorten";
import { createProgressLine } from "./tool-item";

type Once = (scope: Scope, path: string, effect: Effect) => Promise<EffectEnd>;

/** What a running effect can do. */
export function createEffectContext(
  scope: Scope,
  path: string,
  effect: Effect,
  activity: Activity,
  once: Once,
) {
  const { replyLength } = scope.runtime.limits;
  // A workflow's step and an external agent's turn may be a run's last act, which a checkpoint must not undo.
  const checkTime = effect.tool && createTimeCheck(scope, path);
  const progressLine = createProgressLine(scope, path);
  const context: EffectContext = {
    signal: activity.signal,
    progress(text) {
      activity.alive();
      if (activity.signal.aborted) return;
      checkTime?.();
      if (text !== undefined) progressLine.set(String(text));
    },
    cutReply(text) {
      if (text.length <= replyLength) return text;
      const masked = scope.redact.text(text);
      // A stream that was given up may end in the middle of a secret.
      return startOf(masked, Math.min(replyLength, masked.length - scope.redact.longest)) + CUT_MARK;
    },
    ask: createAsk(scope, path, activity),
    reveal: (handle) => scope.execution.session.secrets.reveal(handle),
    once: createInnerOnce(scope, activity, once),
  };
  return { context, stopProgress: progressLine.stop };
}

function createAsk(scope: Scope, path: string, activity: Activity): Ask {
  const { runId, unattended, userName } = scope.run;
  const origin = { runId, unattended, requesterName: userName, path: livePath(path), ...scope.speaker };
  const ask = async (input: QuestionInput, options: AskOptions = {}) => {
    // The end of a run or of a call closes its questions; this keeps a tool that goes on from opening more.
    const hasEnded = !scope.isLive || scope.step(path)?.outcome;
    const signal = hasEnded ? AbortSignal.abort() : options.signal;
    const whileWaiting = (wait: Promise<void>) => activity.withoutClocks(wait);
    const question = await askLive(
      scope.execution.session,
      toSpec(input),
      { ...options, signal },
      origin,
      whileWaiting,
    );
    const isShutDown = question.status === "cancelled" && !question.withdrawn && !options.signal?.aborted;
    if (!isShutDown || !scope.execution.isChangingHands) return question;
    // Nobody refused anything, so the tool must not act as if they had. With no result, its call is interrupted.
    activity.abort();
    throw new AskbackError(
      INTERRUPTED,
      "The process is shutting down, so this call was interrupted while it asked.",
    );
  };
  return ask as Ask;
}

/**
 * Once the run is stopping or changing hands, an inner effect never settles, so the outer one could never finish.
 * It is aborted instead, as soon as no inner effect is running.
 */
function createInnerOnce(scope: Scope, outer: Activity, once: Once): EffectContext["once"] {
  let runningCount = 0;
  const abortIfStuck = () => {
    if (!scope.isLive && runningCount === 0) outer.abort();
  };
  return async (path, effect) => {
    const execute: Effect["execute"] = async (context) => {
      runningCount++;
      try {
        return await effect.execute(context);
      } finally {
        runningCount--;
        abortIfStuck();
      }
    };
    const unregister = scope.execution.register({ scope, role: "disposable", abort: abortIfStuck });
    abortIfStuck();
    try {
      return await outer.withoutClocks(once(scope, path, { ...effect, execute }));
    } finally {
      unregister();
    }
  };
}
