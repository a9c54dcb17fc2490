export const approvalLabels = {
  approve: "Approve",
  reject: "Reject",
  edit: "Edit",
  discardEdits: "Discard edits",
  addReason: "Add a reason",
  rejectReason: "Reason, if you reject (optional)",
  inputAsJson: "Input as JSON",
  invalidJson: "This is not valid JSON. Check the quotes, commas and brackets.",
  repeatedKey: "A key appears twice in one object. Remove one.",
  inexactNumber: (number: string) =>
    `${number} is too large to be kept exactly. Put it in quotes if it is an id.`,
  noInput: "No input",
  interrupted: "This call started before. It may have happened, or may still be running.",
  danger: "High risk",
  before: "Before",
  after: "After",
  /** Stands between a value and what an edit made of it. */
  changedTo: "changed to",
  alwaysAllow: "Always allow",
  /** What "Always allow" would allow. `agent` is empty when none is named, and `scope` absent when nothing narrows it. */
  grantText: ({ agent, tool, scope }: { agent: string; tool: string; scope?: string }) =>
    `Always allow lets ${agent || "the agent"} use “${tool}” ${scope ? `for ${scope}` : "with any input"} without asking, in all your chats, until you revoke it.`,
};

export type ApprovalLabels = typeof approvalLabels;
