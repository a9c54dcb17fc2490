import { mapStrings } from "../json";
import { withMasks } from "../log/placeholder";
import type { Outcome } from "../log/records";
import type { Transaction } from "../log/transaction";
import type { ToolItem } from "../protocol/types";
import type { ShownTool } from "./effect";
import { toPublicError } from "./public-error";
import type { Scope } from "./scope";
import { endOf } from "./shorten";
import { createThrottle } from "./throttle";

export type ToolEnding = Pick<ToolItem, "status" | "output" | "error">;

export function showToolStart(tx: Transaction, scope: Scope, path: string, tool: ShownTool): void {
  tx.show({ type: "tool", id: scope.itemId(path), ...scope.speaker, ...tool, status: "running" });
}

export function showToolEnd(
  tx: Transaction,
  scope: Scope,
  path: string,
  tool: ShownTool,
  ending: ToolEnding,
) {
  const id = scope.itemId(path);
  if (tx.item(id)) tx.patch(id, ending);
  else tx.show({ type: "tool", id, ...scope.speaker, ...tool, ...ending });
}

/** The model is told the thrown message itself, since it may be able to act on it. The chat gets the public one. */
export function toolEndingOf(scope: Scope, outcome: Outcome, thrown: unknown): ToolEnding {
  if ("error" in outcome)
    return { status: "failed", error: toPublicError(scope.execution.session, thrown).message };
  if (outcome.value === undefined) return { status: "done" };
  const hasSecrets = scope.ledger.secrets.size > 0;
  return { status: "done", output: hasSecrets ? mapStrings(outcome.value, withMasks) : outcome.value };
}

/** The line under a running call. Only the latest text is stored, a few times a second. */
export function createProgressLine(scope: Scope, path: string) {
  const id = scope.itemId(path);
  let progress = "";
  const throttle = createThrottle(() =>
    scope.execution.write((tx) => {
      const item = tx.item(id);
      const isRunning = item?.type === "tool" && item.status === "running";
      if (isRunning && item.progress !== progress) tx.patch(id, { progress });
    }),
  );
  return {
    set(text: string) {
      // The end of a progress text is its newest part.
      progress = endOf(scope.redact.text(text), scope.runtime.limits.progressLength);
      throttle.changed();
    },
    stop: throttle.stop,
  };
}
