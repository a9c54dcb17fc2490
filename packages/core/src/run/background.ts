import { randomId } from "../id";
import { isSameJson } from "../json";
import { approvalPath, editPath, parentOf } from "../log/paths";
import type { QuestionOrigin } from "../log/records";
import type { Transaction } from "../log/transaction";
import type { QuestionSpec } from "../question/types";
import { ask, open, standingQuestion } from "./ask";
import { WAITS_IN_BACKGROUND } from "./history/sentences";
import type { Scope } from "./scope";
import type { BackgroundOptions } from "./steps";

/** See `Steps.askInBackground`. */
export async function askInBackground(
  scope: Scope,
  path: string,
  spec: QuestionSpec<"approval">,
  options: BackgroundOptions,
) {
  if (!scope.isOutermost || scope.run.unattended || standingQuestion(scope, path, spec)) {
    return ask(scope, path, spec, options);
  }
  const callPath = parentOf(path);
  await scope.write((tx) => {
    if (scope.step(callPath)?.outcome) return;
    // A model that is asked about its progress tends to make the call again, which could then be approved twice.
    if (!isAlreadyWaiting(tx, scope, spec)) {
      const id = randomId();
      const followUp = followUpFor(scope, callPath, { [path.slice(callPath.length)]: id }, options);
      open(tx, scope, path, { ...spec, background: true }, options, { id, runId: undefined, followUp });
    }
    tx.step(callPath, { outcome: { told: WAITS_IN_BACKGROUND } });
  });
  return undefined;
}

/** Whether the same call waits for its approval, or has it and waits for its run. */
function isAlreadyWaiting(
  { state, ledger }: Transaction,
  scope: Scope,
  spec: QuestionSpec<"approval">,
): boolean {
  const queued = ledger.queue.flatMap(({ background }) => Object.values(background?.questions ?? {}));
  // Not the whole question, since its reason may quote the latest message.
  const call = ({ tool, input }: QuestionSpec<"approval">) => [tool, scope.redact.json(input)];
  return [...state.pending.map(({ id }) => id), ...queued].some((id) => {
    const record = ledger.questions.get(id);
    const isAlive = record?.question.status === "pending" || record?.question.status === "answered";
    if (!isAlive || !record.origin.followUp || record.asked.kind !== "approval") return false;
    return isSameJson(call(record.asked), call(spec));
  });
}

function followUpFor(
  { run, ledger }: Scope,
  callPath: string,
  asking: Record<string, string>,
  { call, callId }: BackgroundOptions,
): QuestionOrigin["followUp"] {
  // If this is the question about an edit, the follow-up needs the one that was edited too.
  const questions: Record<string, string> = {};
  for (const pathUnder of [approvalPath, editPath]) {
    const id = ledger.questionAt(run, pathUnder(callPath))?.question.id;
    if (id) questions[pathUnder("")] = id;
  }
  const { input, info, userName, canAsk, askUserTimeoutMs, agent } = run;
  const background = { agent, call, callId, questions: { ...questions, ...asking } };
  return { input, info, userName, canAsk, askUserTimeoutMs, background };
}
