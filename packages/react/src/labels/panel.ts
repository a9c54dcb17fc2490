import type { RunError } from "#core/errors";
import type { AgentItem, NoticeItem, ToolItem } from "#core/protocol/types";

export const panelLabels = {
  transcript: "Conversation",
  you: "You",
  assistant: "Assistant",
  emptyChat: "Send a message to start.",
  loading: "Loading…",
  showEarlier: "Show earlier messages",
  earlierFailed: "Earlier messages could not be loaded.",
  jumpToLatest: "Jump to latest",
  questionBelow: "A question waits below",
  questionAbove: "A question waits above",
  /** Above a question that is older than the messages around it. */
  askedEarlier: "Asked earlier in this chat",
  openQuestion: "Open question",
  /** Below the first question of a batch that a modal draws. */
  moreQuestions: (count: number) => `And ${count} more`,
  message: "Message",
  messagePlaceholder: "Write a message",
  /** Replaces `messagePlaceholder` while a message would close a question. */
  replyPlaceholder: "Or write a reply",
  send: "Send",
  queued: "Queued",
  messageNotSent: "Not sent.",
  editMessage: "Edit",
  pause: "Pause",
  resume: "Resume",
  cancel: "Cancel",
  retryFailed: "Retry",
  working: "Working…",
  paused: "Paused",
  waitingForAnswer: "Waiting for an answer",
  /** Spoken when a run completes. */
  replied: "The reply is complete.",
  reconnecting: "Connection lost. Reconnecting…",
  /** The button in the composer. It does what Cancel does. */
  stopRun: "Stop",
  /** Replaces `queued` while a checkpoint or a review offers Stop. */
  queuedPastStop: "Queued. It starts even after Stop. Cancel takes it back.",
  cancelledWhileQueued: "The run was cancelled first.",
  pausing: "Pausing after this step…",
  stopping: "Stopping after this step…",
  /** Of a task or a call that waits for a person. */
  waiting: "Waiting",
  thinking: "Thinking…",
  reasoning: "Reasoning",
  copy: "Copy",
  copyCode: "Copy code",
  copied: "Copied",
  copyFailed: "The browser did not allow copying.",
  secretWaits: "Messages are off while a form asks for a secret, so that it cannot end up in the chat.",
  /** Above the field, while the run waits for a request that other people decide. */
  messageWaits: "Your request waits for a decision, and a message will wait too.",
  withdrawRequests: (count: number) => (count > 1 ? `Withdraw ${count} requests` : "Withdraw request"),
  allowedByGrant: "Always allowed",
  revokeCall: "Revoke",
  grantRevoked: "Revoked. You will be asked next time.",
  /** Of a folded run, so at least 2. `count` is already formatted for the locale. */
  callCount: (count: string) => `${count} steps`,
  toolInput: "Input",
  toolOutput: "Output",
  /** `names` is already joined for the locale. */
  agentsWorking: (names: string) => `Working: ${names}`,
  /** Both arguments are already formatted for the locale. */
  planProgress: (done: string, total: string) => `${done} of ${total} tasks done`,
  /** Of a tool call, a task or an agent. */
  activityStatus: (status: ToolItem["status"] | AgentItem["status"] | "todo"): string =>
    ({
      todo: "Not started",
      running: "Running",
      done: "Done",
      failed: "Failed",
      skipped: "Not run",
      interrupted: "Interrupted",
      cancelled: "Cancelled",
    })[status],
  /** Translate by `notice.code`. */
  notice: (notice: Pick<NoticeItem, "code" | "text">) => notice.text,
  /** Why a run failed. Translate by `error.code`. */
  runError: (error: RunError) => error.message,
  /** Why a request failed. A refusal by the server has `status` and `code`. */
  requestError: (error: Error & { status?: number; code?: string }) =>
    error.name === "TypeError" ? "The server could not be reached." : error.message,
};

export type PanelLabels = typeof panelLabels;
