import { canonicalJson } from "../json";
import { isUnder, parentOf } from "../log/paths";
import { approversOf, hasPolicy } from "../question/approvers";
import { isGate } from "../question/kinds";
import type { Approvers } from "../question/types";
import type { Scope } from "./scope";

/**
 * Who must agree before an interrupted effect starts again: those who approved it, and those whose yes led to it,
 * as at a workflow's `confirm` or at the approval of an `agentTool`. With none of these, it is the chat's owner.
 */
export function approversForRepeat(scope: Scope, effectPath: string, own: Approvers[] = [{}]): Approvers[] {
  const { run, ledger } = scope;
  const startedAt = scope.step(effectPath)?.firstSeq ?? Infinity;
  const inherited: Approvers[] = [];
  for (const path of run.steps.keys()) {
    const record = isUnder(effectPath, parentOf(path)) ? ledger.questionAt(run, path) : undefined;
    if (!record || (record.closedSeq ?? Infinity) > startedAt) continue;
    const { question, asked } = record;
    if (question.status === "answered" && isGate(question) && hasPolicy(asked))
      inherited.push(approversOf(asked));
  }
  if (!inherited.length) return own;
  const all = [...own.filter(hasPolicy), ...inherited];
  return [...new Map(all.map((approvers) => [canonicalJson(approvers), approvers])).values()];
}
