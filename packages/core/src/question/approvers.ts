import { asStored, isRecord } from "../json";
import { isGate } from "./kinds";
import type { ApproverOptions, Approvers, Assignee } from "./types";
import { isText } from "./values";

/** Who decides, checked and with its defaults. Throws a TypeError for options that mean nothing. */
export function readApprovers(
  options: Omit<ApproverOptions, "approvals"> & { approvals?: number | { needed: number } },
  kind: string,
): Approvers {
  const approvals = neededOf(options);
  const { selfApproval = approvals === 1, remindAfterMs, escalate } = options;
  if (!Number.isInteger(approvals) || approvals < 1)
    throw notAsked("approvals must be a whole number, 1 or more");
  if (typeof selfApproval !== "boolean") throw notAsked("selfApproval must be true or false");
  if (!isGate({ kind }) && (approvals > 1 || !selfApproval)) {
    throw notAsked("approvals and selfApproval apply only to what needs a yes");
  }
  return asStored({
    assignee: options.assignee === undefined ? undefined : readAssignee("assignee", options.assignee),
    approvals: approvals > 1 ? { needed: approvals, by: [] } : undefined,
    selfApproval: selfApproval ? undefined : false,
    remindAfterMs: remindAfterMs === undefined ? undefined : readDelay("remindAfterMs", remindAfterMs),
    escalate: escalate
      ? {
          afterMs: readDelay("escalate.afterMs", escalate.afterMs),
          to: readAssignee("escalate.to", escalate.to),
        }
      : undefined,
  });
}

export function neededOf({ approvals = 1 }: { approvals?: number | { needed: number } }): number {
  return typeof approvals === "object" && approvals !== null ? approvals.needed : approvals;
}

const notAsked = (fault: string, remedy = "") => new TypeError(`${fault}, so nothing was asked.${remedy}`);

function readAssignee(name: string, assignee: unknown): Assignee {
  if (isRecord(assignee)) {
    const { user, group } = assignee;
    if (isText(user) && group === undefined) return { user };
    if (isText(group) && user === undefined) return { group };
  }
  throw notAsked(`${name} names nobody`, " Pass either { user } or { group }.");
}

function readDelay(name: string, ms: unknown): number {
  if (typeof ms === "number" && Number.isFinite(ms) && ms > 0) return Math.ceil(ms);
  throw notAsked(`${name} must be a number of milliseconds above 0`);
}

/** The options that would ask the same people again, with no votes. */
export function toApproverOptions(approvers: Approvers) {
  const { assignee, approvals, selfApproval = true, remindAfterMs, escalate } = approvers;
  return { assignee, approvals: approvals?.needed ?? 1, selfApproval, remindAfterMs, escalate };
}

/** The same people as for this question, with no votes. */
export const approversOf = (question: Approvers): Approvers =>
  readApprovers(toApproverOptions(question), "approval");

/** A question's policy: what decides whose yes counts. */
export function policyOf({ assignee, approvals, selfApproval = true }: Approvers) {
  return { assignee, needed: approvals?.needed ?? 1, selfApproval };
}

/** Whether anything but the owner's own yes is needed. */
export function hasPolicy(approvers: Approvers): boolean {
  const { assignee, needed, selfApproval } = policyOf(approvers);
  return assignee !== undefined || needed > 1 || !selfApproval || approvers.escalate !== undefined;
}

/** Says so if there are too few people who may say yes. A group may have any number. */
export function whyNobodyCanApprove(approvers: Approvers, ownerId: string): string | undefined {
  const { assignee = { user: ownerId }, needed, selfApproval } = policyOf(approvers);
  const people = new Set<string>();
  for (const asked of [assignee, approvers.escalate?.to ?? assignee]) {
    if ("group" in asked) return undefined;
    if (selfApproval || asked.user !== ownerId) people.add(asked.user);
  }
  if (people.size >= needed) return undefined;
  if (people.size === 0)
    return "Only the requester could approve this, and selfApproval is false. Name another assignee.";
  return `This needs ${needed} approvals, and fewer people may give one. Assign it to a group.`;
}
