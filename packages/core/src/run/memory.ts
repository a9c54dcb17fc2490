import { parseJson, type Json } from "../json";
import { toDelta } from "../log/delta";
import type { Transaction } from "../log/transaction";
import type { Scope } from "./scope";

/** Opening a chat reads every change since the last whole version, so one is stored once they outweigh it this often. */
const MOST_STORED_SHARE = 4;

function memoryOf(scope: Scope) {
  return scope.ledger.memories.find(scope.path, (agentPath) => scope.isNamedBy(agentPath));
}

/** See `Steps.recall`. */
export const recall = (scope: Scope): Json | undefined =>
  scope.redact.restore(parseJson(memoryOf(scope)?.text ?? ""));

export function remember(tx: Transaction, scope: Scope, value: Json): void {
  // A renamed agent goes on with its memory under the name that it was first kept by.
  const { text: earlier = "", agentPath = scope.speaker.agentPath, storedSize = 0 } = memoryOf(scope) ?? {};
  const text = JSON.stringify(scope.redact.hide(value));
  if (text === earlier) return;
  const delta = storedSize > text.length * MOST_STORED_SHARE ? [text] : toDelta(earlier, text);
  tx.emit({ type: "_memory", path: scope.path, agentPath, delta });
}
