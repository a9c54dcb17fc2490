import type { Json } from "../json";
import type { ModelToolCall } from "../models/types";
import type { QuestionSpec } from "../question/types";

// What the outcomes of steps hold. All of it is stored, so a change needs a new format.

/** A tool call that a model made. */
export interface Call extends ModelToolCall {
  /** Why the arguments could not be read. */
  fault?: string;
  /** For `ask_user`: what the arguments came to, stored so that no deploy can change it. */
  questions?: QuestionSpec<"ask" | "form">[];
  /** It is an `ask_user` call, readable or not. */
  asks?: boolean;
}

/** The outcome of one call to a model. */
export interface Turn {
  text: string;
  calls: Call[];
  providerData?: Json;
  /** The time limit ended it. */
  cut?: boolean;
  /** The reply cannot stand, and this is what the model is told about it. */
  correction?: string;
}

/** The error code of a call that was refused. Its message is a sentence of ours, not a tool's error. */
export const NOT_RUN = "not_run";
/** The error code of a call whose name or arguments were wrong. */
export const MALFORMED = "malformed_call";
/** The error code of an effect that started, and that a person chose not to start again. */
export const INTERRUPTED = "interrupted";
/** The error code of an effect that ran, but whose result could not be stored. */
export const NOT_JSON = "not_json";

/** The `kind` of a step that ran the agent of this name. */
export const agentStepKind = (name: string) => `a run of "${name}"`;

/** Something that an external agent needs a person for. */
export interface Interrupt {
  id: string;
  data?: Json;
  /** Absent means the default for each question's kind. */
  timeoutMs?: number | null;
  notAfter?: number;
  questions: QuestionSpec[];
  /** Why a model's `ask_user` arguments could not be read. */
  fault?: string;
  /** The schema was no flat object, so the form has one field for the whole value: as it is, or as JSON text. */
  wrapped?: "plain" | "json";
}

/** The outcome of one turn of an external agent. */
export interface ExternalOutcome {
  text: string;
  interrupts: Interrupt[];
  /** The calls that had not ended: each one's id, and the path of its item. */
  openCalls: [id: string, path: string][];
  stop?: boolean;
}

/** What an external agent keeps from run to run. */
export interface ExternalMemory {
  threadId: string;
  state?: Json;
  /** The interrupts that no turn has finished delivering. */
  open?: Interrupt[];
  /** The ids of those whose yes a turn began to deliver. */
  started?: string[];
}
