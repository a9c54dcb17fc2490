import type { RunError } from "../errors";
import type { Json } from "../json";
import type { RunInfo } from "../protocol/agent";
import type { Positioned, PublicEvent } from "../protocol/events";
import type { Usage } from "../protocol/types";
import type { Question } from "../question/types";
import type { Delta } from "./delta";
import type { Call } from "./shapes";

// Everything in this file is stored, so a change needs a new format.

/** A message that will start a run, with all that the run must remember of its sender. */
export interface RunRequest {
  runId: string;
  messageId: string;
  input: string;
  info: RunInfo;
  /** The sender's name, for `requestedBy`. */
  userName?: string;
  /** Takes the place of the agents' own, for a chat object that a job opened. */
  askUserTimeoutMs?: number | null;
  /** No message started this run: it follows up on a background approval that has closed. */
  background?: BackgroundCall;
  /** The chat had `onAskUser`. */
  canAsk?: boolean;
  /** `inferred`: it was not asked for, but nobody could answer. */
  unattended?: "given" | "inferred";
}

/** A call whose approval waits outside any run. */
export interface BackgroundCall {
  agent: string;
  call: Call;
  /** What `execute` gets as `callId`. */
  callId: string;
  /** The questions that were asked about the call, by their paths under it. */
  questions: Record<string, string>;
}

/** How a step ended. */
export type Outcome =
  /** `told` is what the model gets in place of the value. */
  | { value?: Json; told?: string }
  /** `paths` are the failed steps that the error came through, which a retry runs again. */
  | { error: RunError & { paths?: string[] } };

/** A warning about a text, which goes along with that text to whichever agent gets it next. */
export interface Caveat {
  about: string;
  warning: string;
}

/** What is known of one place in a run. Each `step` record is merged into it. */
export interface StepChange {
  /** What a workflow did here, so that a changed workflow is noticed. */
  kind?: string;
  /** For a step that runs an agent: what the history calls its work. */
  label?: string;
  caveat?: Caveat;
  /** For a call of an `agentTool` that has started: what its agent was given. */
  agentInput?: string;
  /** The checkpoints that held it, oldest first. */
  heldBy?: string[];
  /** It has been counted against the budgets. */
  admitted?: boolean;
  /** One token for each time that it started. */
  starts?: string[];
  /** The questions asked here, oldest first. There is more than one when what was shown changed. */
  questions?: string[];
  /** It followed a failure that is being retried, so the workflow need not come by it again. */
  optional?: boolean;
  outcome?: Outcome;
}

export interface QuestionOrigin {
  timeoutMs: number | null;
  /** The deadline is never later than this, however often it is extended. */
  notAfter?: number;
  /** Absent when outside code asks. */
  runId?: string;
  path?: string;
  /** For a background approval: the run to start when it closes. */
  followUp?: Omit<RunRequest, "runId" | "messageId">;
  /** For a checkpoint: the path of the budget that raised it. */
  budget?: string;
}

/** What was typed into a password field: `sealed` under a `secretKey`, and without one its plain `value`. */
export type StoredSecret = { handle: string; questionId: string; field: string } & (
  { sealed: string } | { value: string }
);

/** The part of the log that only resuming needs. It never leaves the server. */
export type PrivateRecord =
  | { type: "_request"; request: RunRequest }
  | { type: "_step"; path: string; change: StepChange }
  | { type: "_forget"; path: string }
  | { type: "_origin"; id: string; origin: QuestionOrigin }
  | { type: "_budget"; path: string; change: { calls?: number; activeMs?: number } }
  | { type: "_usage"; usage: Usage }
  | { type: "_title"; title: string }
  | { type: "_memory"; path: string; agentPath: string[]; delta: Delta }
  | { type: "_secret"; secret: StoredSecret };

export type LogEvent = PublicEvent | PrivateRecord;

export const isPublic = (event: Positioned<LogEvent>): event is Positioned<PublicEvent> =>
  !event.type.startsWith("_");

export interface Delivery {
  /** `null` for an update from a process that does not know the channels, until a server addresses it. */
  channel: string | null;
  type: "opened" | "vote" | "reminder" | "escalation" | "closed";
  /** For a vote: which one it was, counted from 1. */
  vote?: number;
  /** Its position in the log. Format 1 did not store that. */
  seq?: number;
  /** Only its id, since the ledger has the rest. Once the chat is erased, the question without its content. */
  question: Pick<Question, "id"> | Question;
  attempts: number;
  /** While it has no channel: when it happened. */
  dueAt: number;
}

/** Says that a process takes care of something, until a time that it keeps moving. */
export interface Lease {
  holder: string;
  until: number;
}

/** The run needs an agent or a tool that these hosts lack, so they leave it to another. */
export interface PassedOver {
  since: number;
  hosts: string[];
}

/** Kept beside the log, so that renewing a lease for days adds nothing to it. */
export interface Work {
  /** Keyed by `RUN_LEASE`, or by the id of a question that needs its process. */
  leases: Record<string, Lease>;
  outbox: Delivery[];
  /** What a channel returned for an opened question, until it has been told of the close. */
  refs: Record<string, Json>;
  /** Present while `outbox` and `refs` are stored in this many pages of the index (log/outbox-pages.ts). */
  outboxPages?: number;
  /** From this position on, questions opened or closed in a process that does not know the server's channels. */
  untoldFrom?: number;
  passedOver?: PassedOver;
  /** How often the run's process has died since the run last made progress, at the position `at`. */
  deaths?: { at: number; count: number };
}

export type OutboxPage = Pick<Work, "outbox" | "refs">;

export const RUN_LEASE = "run";

export const parseWork = (text: string): Work =>
  text ? (JSON.parse(text) as Work) : { leases: {}, outbox: [], refs: {} };
