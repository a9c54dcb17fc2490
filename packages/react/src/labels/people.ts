import type { Assignee } from "askback";

export const nameOfAssignee = (assignee: Assignee) => ("user" in assignee ? assignee.user : assignee.group);

/** For a question that other people decide too. `names` and `time` are already formatted for the locale. */
export const peopleLabels = {
  requestedBy: (name: string) => `Requested by ${name}`,
  /** Before anyone has approved, so `needed` is at least 2. */
  approvalsNeeded: (needed: number) => `${needed} people must approve`,
  approvedSoFar: (names: string, missing: number) =>
    `${names} approved; ${missing} more ${missing === 1 ? "is" : "are"} needed`,
  youApproved: (missing: number) => `You approved; ${missing} more ${missing === 1 ? "is" : "are"} needed`,
  ownRequest: "You cannot approve your own request.",
  notYours: "This is not yours to decide.",
  escalatesAt: (to: Assignee, time: string) => `If still open at ${time}, it goes to ${nameOfAssignee(to)}.`,
  escalated: (to: Assignee) => `Passed on to ${nameOfAssignee(to)}, as it was not decided in time`,
  chatGoesOn: "The chat goes on while this waits.",
  withdraw: "Withdraw",
  /** For someone who has approved, while others have yet to. */
  rejectInstead: "Reject instead",
};

export type PeopleLabels = typeof peopleLabels;
