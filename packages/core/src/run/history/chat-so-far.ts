import type { Ledger, Run } from "../../log/ledger";
import { turnPath } from "../../log/paths";
import type { ModelMessage } from "../../models/types";
import { recap } from "./recap";
import { followUpText, messagesOf, turnAt } from "./turns";

/**
 * The runs before `current`, for every kind of agent. With `withToolCalls`, a run of a plain agent is given turn by
 * turn. Any other run is one reply, which tells of its questions, answers and reviews.
 */
export function chatSoFar(ledger: Ledger, current: Run, { withToolCalls }: { withToolCalls: boolean }) {
  const messages: ModelMessage[] = [];
  for (const run of ledger.runs) {
    if (run === current) break;
    messages.push({ role: "user", text: followUpText(ledger, run) ?? run.input });
    if (withToolCalls && isPlainAgents(run)) {
      messages.push(...turnByTurn(ledger, run));
      continue;
    }
    const text = recap(run);
    if (text.trim()) messages.push({ role: "assistant", text, toolCalls: [] });
  }
  return messages;
}

/** A run that ended before its first step counts too, since there is nothing to tell of it. */
function isPlainAgents(run: Run): boolean {
  const endedAtOnce = run.steps.size === 0 && run.result?.status !== "completed";
  return endedAtOnce || run.background !== undefined || run.steps.has(turnPath("", 0));
}

function turnByTurn(ledger: Ledger, run: Run): ModelMessage[] {
  const messages: ModelMessage[] = [];
  // The turn after the last has no reply, but the person may have said something before it.
  for (let turn = 0; ; turn++) {
    messages.push(...messagesOf({ ledger, run, path: "" }, turn));
    if (!turnAt(run, turnPath("", turn))) return messages;
  }
}
