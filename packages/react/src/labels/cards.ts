import type { Assignee, Issue } from "askback";
import { approvalWording, type ApprovalWording } from "./approval-wording";

/** The strings that every card needs. */
export const cardLabels = {
  submit: "Submit",
  skip: "Skip",
  continue: "Continue",
  stop: "Stop",
  retry: "Try again",
  yourAnswer: "Your answer",
  otherAnswer: "Something else",
  recommended: "Recommended",
  timeLeft: "Time left",
  moreTime: "More time",
  expiresSoon: "The question expires soon. Choose More time to keep it open.",
  expiresWhilePaused: "The chat is paused, but this question still expires.",
  sendFailed: "That was not sent. Nothing is lost.",
  formUnavailable: "The form could not be loaded. Reload the page to answer.",
  forbidden: "Only the person who was asked can answer.",
  sendDraft: "Send as a message",
  moveDraft: "Edit as a message",
  decidedFirst: "Someone decided first, so your choice was not used.",
  unsentDraft: "Not sent",
  answered: "Answered",
  skipped: "Skipped",
  continued: "Continued",
  stopped: "Stopped",
  approved: "Approved",
  approvedWithEdits: "Approved with edits",
  alwaysAllowed: "Approved, and always allowed",
  rejected: "Rejected",
  changesRequested: "Changes requested",
  timedOut: "Timed out",
  superseded: "Replied in the chat instead",
  cancelled: "Cancelled",
  withdrawn: "Withdrawn",
  /** Joins a word such as `answered` to what it is about. */
  withDetail: (lead: string, detail: string) => `${lead}: ${detail}`,
  /** Spoken when a question arrives. */
  newQuestion: (text: string) => `New question: ${text}`,
  askedBy: (agentPath: string[]) => `${agentPath.join(" › ")} asks`,
  closedBy: (user: string) => `by ${user}`,
  waitingFor: (assignee: Assignee | undefined) =>
    `Waiting for ${assignee ? ("user" in assignee ? assignee.user : assignee.group) : "someone else"}`,
  /** Both arguments are already formatted for the locale. */
  checkpointUsage: (toolCalls: string, time: string) => `Tool calls: ${toolCalls} · Working time: ${time}`,
  /** Replaces a checkpoint's own text, which the server writes in English. */
  checkpointText: (question: { text: string; reason: "tool_calls" | "time" }) => question.text,
  /** An approval's text, in Markdown. It is the tool's own unless that gives none, so keep one that is not askback's. */
  approvalText: (question: ApprovalWording) => approvalWording(question, (name) => `Allow ${name}?`),
  /** Why an answer does not fit. Translate by `issue.code`. */
  issue: (issue: Issue) => issue.message,
};

export type CardLabels = typeof cardLabels;
