import { parseJson, type Json } from "../json";
import type { Outcome } from "../log/records";
import { cancelQuestionsUnder } from "../log/runs";
import type { Transaction } from "../log/transaction";
import type { ToolItem } from "../protocol/types";
import { toSpec } from "../question/input";
import type { Ask, AskOptions, QuestionInput, QuestionSpec } from "../question/types";
import type { Activity } from "../run/activity";
import { passGate } from "../run/gate";
import { askLive } from "../run/live-ask";
import { createMerger } from "../run/merge";
import { runOnce } from "../run/once";
import { askRecorded, showsSame } from "../run/recorded-ask";
import type { Scope } from "../run/scope";
import { approve, readInput } from "./approval";
import { MALFORMED, MAY_HAVE_HAPPENED, NOT_RUN, questionPath, refusalText, type Call } from "./turns";
import type { Tool } from "./types";

const DROPPED = "Not run: the user wrote a message instead of continuing.";
const GUESSED =
  "Not run: this call was chosen before the user had answered. Call it again if it is still right.";
const SKIPPED = "User declined to answer. They have just skipped this same question, so do not repeat it.";

interface Batch {
  /** The position of the model's reply. */
  madeAt: number;
  tools: Record<string, Tool>;
  /** The same step asks the user, so its other calls are guesses. */
  asks: boolean;
  /** Tools that only carry a structured reply, and are not shown. */
  hidden?: string;
}

/** Takes one call of a model to its recorded end, whatever that is. Only a fault of the run itself throws. */
export async function handleCall(scope: Scope, path: string, call: Call, batch: Batch): Promise<void> {
  if (scope.step(path)?.outcome) return;
  const { name } = call;
  const display = createDisplay(scope, path, call, call.asks || name === batch.hidden);
  const refuse = (code: string, message: string) =>
    scope.write((tx) => {
      const step = scope.step(path);
      if (step?.outcome) return;
      // A deploy can take away a tool whose call had started.
      const text = step?.starts ? `${MAY_HAVE_HAPPENED} It was not run again. ${message}` : message;
      tx.step(path, { outcome: { error: { code, message: text, retryable: false } } });
      cancelQuestionsUnder(tx, path);
      display.end(tx, {
        status: step?.starts ? "interrupted" : code === NOT_RUN ? "skipped" : "failed",
        error: text,
      });
    });

  const passage = { madeAt: batch.madeAt, timed: () => true, droppable: true };
  if (!scope.step(path)?.admitted && !(await passGate(scope, path, passage))) return refuse(NOT_RUN, DROPPED);
  if (call.fault) return refuse(MALFORMED, call.fault);
  if (call.questions) {
    if (call.questions.every((spec) => wasJustSkipped(scope, spec, batch.madeAt)))
      return refuse(NOT_RUN, SKIPPED);
    const options = { timeoutMs: scope.timeouts.askUserTimeoutMs };
    await Promise.all(
      call.questions.map((spec, i) => askRecorded(scope, questionPath(path, i), spec, options)),
    );
    return;
  }

  const tool = Object.hasOwn(batch.tools, name) ? batch.tools[name] : undefined;
  if (!tool) {
    const known = Object.keys(batch.tools).join(", ") || "none";
    return refuse(MALFORMED, `There is no tool named "${name}". The tools are: ${known}.`);
  }
  if (batch.asks && (!tool.readOnly || name === batch.hidden)) return refuse(NOT_RUN, GUESSED);
  const proposed = await readInput(scope, name, tool, call.arguments);
  if ("fault" in proposed) return refuse(MALFORMED, `The arguments are not valid. ${proposed.fault}`);

  const verdict = await approve(scope, path, { name, tool, raw: call.arguments, input: proposed });
  if ("refusal" in verdict) return refuse(NOT_RUN, verdict.refusal);
  // A checkpoint may have opened while the person decided.
  if (verdict.asked && !(await passGate(scope, path, { droppable: true }))) return refuse(NOT_RUN, DROPPED);

  const input = verdict.input.shown;
  const result = await runOnce(scope, path, {
    name,
    input,
    readOnly: tool.readOnly,
    assignee: verdict.assignee,
    onStart: (tx) => display.start(tx, input),
    onOutcome: (tx, outcome) => display.end(tx, endOf(outcome)),
    async execute(activity) {
      const progress = createProgress(scope, path, activity);
      const callId = `${scope.run.runId}_${call.id}`;
      const context = { ...scope.info, signal: activity.signal, callId, ask: toolAsk(scope, path, activity) };
      try {
        return await tool.execute(verdict.input.value, { ...context, progress: progress.report });
      } finally {
        progress.stop();
      }
    },
  });
  if ("refusal" in result) await refuse(NOT_RUN, refusalText(result.refusal));
}

/** Whether this agent's own question was declined after the person last wrote, and before the model made this call. */
function wasJustSkipped({ run, path }: Scope, spec: QuestionSpec, madeAt: number): boolean {
  return run.questions.some(
    ({ question, origin, closedSeq = Infinity }) =>
      question.status === "declined" &&
      closedSeq < madeAt &&
      closedSeq > run.messageSeq &&
      origin.path?.startsWith(`${path}/`) &&
      showsSame(question, spec),
  );
}

function endOf(outcome: Outcome): Partial<ToolItem> {
  if ("error" in outcome) return { status: "failed", error: outcome.error.message };
  return { status: "done", ...(outcome.value !== undefined && { output: outcome.value }) };
}

function createDisplay(scope: Scope, path: string, call: Call, hidden: boolean) {
  const base = { type: "tool", id: scope.itemId(path), name: call.name, agentPath: scope.agentPath } as const;
  return {
    start(tx: Transaction, input: Json) {
      if (!hidden) tx.show({ ...base, input, status: "running" });
    },
    end(tx: Transaction, patch: Partial<ToolItem>) {
      if (hidden) return;
      if (tx.item(base.id)) tx.patch(base.id, patch);
      else tx.show({ ...base, input: parseJson(call.arguments) ?? null, status: "skipped", ...patch });
    },
  };
}

function createProgress(scope: Scope, path: string, activity: Activity) {
  const id = scope.itemId(path);
  let progress = "";
  const merger = createMerger(() =>
    scope.execution.write((tx) => {
      const item = tx.item(id);
      if (item?.type === "tool" && item.status === "running" && item.progress !== progress)
        tx.patch(id, { progress });
    }),
  );
  return {
    stop: merger.stop,
    report(text?: string) {
      activity.alive();
      if (text === undefined || activity.signal.aborted) return;
      progress = String(text);
      merger.changed();
    },
  };
}

function toolAsk(scope: Scope, path: string, activity: Activity): Ask {
  const { runId, unattended } = scope.run;
  const origin = { runId, unattended, path: `${path}/live`, agentPath: scope.agentPath };
  const ask = async (input: QuestionInput, options: AskOptions = {}) => {
    // The end of a run or of a call closes its questions; this keeps a tool that goes on from opening more.
    const signal = !scope.isLive || scope.step(path)?.outcome ? AbortSignal.abort() : options.signal;
    const { session } = scope.execution;
    return askLive(session, toSpec(input), { ...options, signal }, origin, (wait) => activity.waitFor(wait));
  };
  return ask as Ask;
}
