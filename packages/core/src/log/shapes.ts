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
