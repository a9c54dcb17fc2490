export const batchLabels = {
  steps: "Steps",
  back: "Back",
  next: "Next",
  /** Names the step of a question that has no `header`. */
  questionNumber: (number: string) => `Question ${number}`,
  /** Names the last step. */
  overview: "Review",
  overviewTitle: "Check your answers",
  unanswered: "Needs an answer",
  change: "Change",
  approvalsTitle: (count: number) =>
    count > 1 ? `${count} actions need your approval` : "One action needs your approval",
  details: "Details",
  edited: "Edited",
  rejectAll: "Reject all",
  /** The button of a list of approvals. */
  approveCount: (approved: number, rejected: number): string => {
    if (rejected === 0) return `Approve ${approved}`;
    return approved > 0 ? `Approve ${approved}, reject ${rejected}` : `Reject ${rejected}`;
  },
  /** The button of a batch that has questions too. It gets the text of `approveCount`. */
  submitWith: (decisions: string) => `Submit and ${decisions.toLowerCase()}`,
  someNotSent: "Not everything was sent. What is left is still here, so you can send it again.",
  /** Spoken when a batch arrives. */
  newQuestions: (count: number, first: string) => `${count} new questions. The first: ${first}`,
};

export type BatchLabels = typeof batchLabels;
