import type { Json } from "../json";
import type { Outcome } from "../log/records";
import type { ToolItem, Usage } from "../protocol/types";
import type { Approvers, Ask, ClosedQuestion } from "../question/types";

export type ShownTool = Pick<ToolItem, "name" | "title" | "input" | "grant">;

/** Something that may change the world: a tool call, a workflow's step, or an external agent's turn. */
export interface Effect {
  /** With `input`, what a person is shown when they decide whether it may start again. */
  name: string;
  title?: string;
  input: Json;
  /** It may start again unasked, and need not finish before its process shuts down. */
  readOnly?: boolean;
  /** It may start again unasked. */
  repeatable?: boolean;
  /** Each of these must agree before it starts again. By default that is the chat's owner. */
  approvers?: Approvers[];
  /** A throw goes on to the agent and is not recorded, so that a retry takes the effect up again. */
  rethrows?: boolean;
  /** Its value is made of replies, which have a limit of their own, so `limits.resultLength` does not apply. */
  isReply?: boolean;
  /** Stored with a workflow's step, so that a changed workflow is noticed. */
  kind?: string;
  /** Shows it in the chat as a tool call. */
  tool?: ShownTool;
  execute(context: EffectContext): Promise<EffectResult>;
}

/** `refusal` is the question at which a person did not let it start again. */
export type EffectEnd = Outcome | { refusal: ClosedQuestion };

export interface EffectContext {
  signal: AbortSignal;
  /** A sign of life. With text, it also shows a line under the call. */
  progress(text?: string): void;
  /** Asks a question that needs this process. No clock runs while the person decides. */
  ask: Ask;
  /** Gives the secret that a handle of this chat stands for. */
  reveal(handle: string): Promise<string>;
  /** The text within `limits.replyLength`, cut in a way that leaves no part of a secret. */
  cutReply(text: string): string;
  /** As `Steps.once`, for an effect inside this one. */
  once(path: string, effect: Effect): Promise<EffectEnd>;
}

/** All of it is stored in one append. */
export interface EffectResult {
  value?: Json;
  /** What the model is told in place of the value. */
  told?: string;
  usage?: Usage;
  /** What `Steps.recall` gives from now on. */
  memory?: Json;
}
