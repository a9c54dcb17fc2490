import type { Run, Step } from "./ledger";
import { againPath, itemId, parentOf } from "./paths";
import { INTERRUPTED, NOT_JSON } from "./shapes";
import type { Transaction } from "./transaction";

function errorCodeOf({ outcome }: Step): string | undefined {
  return outcome && "error" in outcome ? outcome.error.code : undefined;
}

/**
 * A retry runs again the failed steps that the error came through, and those that their workflow never moved
 * on from. A failure that was caught and acted upon stays, or the workflow would no longer match its log.
 */
export function prepareRetry(tx: Transaction, run: Run, failedPaths: string[]): void {
  const workflowSteps = [...run.steps].filter(([, step]) => step.kind);
  const toRunAgain: [string, Step][] = [];
  const followers = new Set<string>();
  for (const [path, step] of workflowSteps) {
    if (errorCodeOf(step) === undefined) continue;
    const later = workflowSteps.filter(
      ([other, { firstSeq }]) => firstSeq > (step.outcomeSeq ?? 0) && parentOf(other) === parentOf(path),
    );
    if (later.length && !failedPaths.includes(path)) continue;
    for (const [other] of later) followers.add(other);
    toRunAgain.push([path, step]);
  }
  for (const path of followers) releaseFollower(tx, run, path);
  for (const [path, step] of toRunAgain) forgetFailure(tx, path, step);
}

/** A step that came after the failure may not be reached once the failed step succeeds. */
function releaseFollower(tx: Transaction, run: Run, path: string): void {
  const item = tx.item(itemId(run.runId, path));
  if (item?.type === "agent" && item.skipped) {
    // This task gets its chance again, so it must no longer read as skipped.
    tx.emit({ type: "drop", id: item.id });
    tx.emit({ type: "_forget", path });
  } else tx.step(path, { optional: true });
}

function forgetFailure(tx: Transaction, path: string, step: Step): void {
  const { kind, starts } = step;
  const code = errorCodeOf(step);
  tx.emit({ type: "_forget", path });
  if (!starts || (code !== INTERRUPTED && code !== NOT_JSON)) return;
  // It did not throw, so it may have taken effect: the person is asked before it starts again.
  tx.step(path, { kind, starts });
  tx.emit({ type: "_forget", path: againPath(path, starts.length) });
}
