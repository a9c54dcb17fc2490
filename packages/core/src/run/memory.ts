import { parseJson, type Json } from "../json";
import { toDelta } from "../log/delta";
import type { Transaction } from "../log/transaction";
import type { Scope } from "./scope";

function memoryOf(scope: Scope) {
  return scope.ledger.memories.find(scope.path, (agentPath) => scope.isNamedBy(agentPath));
}

/** See `Steps.recall`. */
export const recall = (scope: Scope): Json | undefined =>
  scope.redact.restore(parseJson(memoryOf(scope)?.text ?? ""));

export function remember(tx: Transaction, scope: Scope, value: Json): void {
  // A renamed agent goes on with its memory under the name that it was first kept by.
  const { text: earlier = "", agentPath = scope.speaker.agentPath } = memoryOf(scope) ?? {};
  const text = JSON.stringify(scope.redact.hide(value));
  if (text !== earlier)
    tx.emit({ type: "_memory", path: scope.path, agentPath, delta: toDelta(earlier, text) });
}
