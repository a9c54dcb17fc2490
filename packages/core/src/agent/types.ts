import type { Json } from "../json";
import type { Model } from "../models/types";
import type { AgentSettings, RunInfo } from "../protocol/agent";
import type { Schema } from "../question/schema";
import type { ApproverOptions, Ask, GateAppearance } from "../question/types";

export interface ToolContext extends RunInfo {
  signal: AbortSignal;
  /** Unique, and the same if the call runs again: fit for an idempotency key. */
  callId: string;
  /** No clock runs while the person decides. The question needs this process, and is cancelled if it dies. */
  ask: Ask;
  /** Shows a line under the call, and counts as a sign of life. */
  progress: (text?: string) => void;
  /** The ids of those who approved this call. Empty if nobody had to. */
  approvedBy?: string[];
  /** Gives the secret behind a handle, such as `secret:…`, that the model was told in this chat. */
  reveal?: (handle: string) => Promise<string>;
}

export interface ApprovalOptions extends GateAppearance, ApproverOptions {
  text?: string;
  /** Waits for ever unless given. Expiry refuses. */
  timeoutMs?: number | null;
  /** @default true */
  editable?: boolean;
  /** The chat goes on while it waits, and the call is made once it is approved. Only for an outermost agent. */
  background?: boolean;
  /** Offers "Always allow". A string narrows it, such as to a domain, and is shown. */
  remember?: boolean | string;
  /** Any JSON, for `renderQuestion` and channels. The model never gets it. */
  meta?: unknown;
}

type Approval = boolean | ApprovalOptions;

/** Written as a method, so that a `Tool<X>` fits where a `Tool<unknown>` is wanted. */
type ApprovalRule<Input> = { decide(input: Input, run: RunInfo): Approval | Promise<Approval> }["decide"];

export interface Tool<Input = unknown, Output = unknown> {
  /** What people read in place of the tool's name. */
  title?: string;
  description: string;
  input: Schema<Input>;
  /** A throw becomes an error result that the model sees. */
  execute(input: Input, context: ToolContext): Output;
  /** What the model is told in place of the output. The chat still shows the output. */
  toModelOutput?(output: Json, call: { input: Input; callId: string }): string | Promise<string>;
  /** If a function throws, the call is refused and the error is reported. */
  needsApproval?: Approval | ApprovalRule<Input>;
  /** Safe to run twice, and to run beside an unanswered `ask_user`. */
  readOnly?: boolean;
}

/** A tool as `tool()` takes it. askback always fills in the whole context, so its `execute` needs no `?.`. */
export interface ToolDefinition<Input, Output> extends Omit<Tool<Input, Output>, "execute"> {
  execute(input: Input, context: ToolContext & Required<Pick<ToolContext, "reveal" | "approvedBy">>): Output;
}

export interface AgentOptions extends AgentSettings {
  model: Model;
  instructions: string | ((run: RunInfo) => string | Promise<string>);
  tools?: Record<string, Tool>;
  /** Offers `ask_user`. Unset, it is offered when the chat has `onAskUser`. */
  humanInput?: boolean;
  /** Shows the model's reasoning in the chat. Otherwise it stays on the server. @default false */
  showReasoning?: boolean;
  /**
   * Lets a chat go on when it outgrows the model. The oldest exchanges are left out of a request past `maxTokens`,
   * which is an estimate, or once the model has refused one as too long. The transcript keeps everything.
   */
  history?: { maxTokens?: number };
}

/** The thing itself, or a function that gives it for a run. */
export type PerRun<T> = T | ((run: RunInfo) => T | Promise<T>);

/** What `defineAgent` takes: `AgentOptions`, in which the model and the tools may also depend on the run. */
export interface AgentDefinition extends Omit<AgentOptions, "model" | "tools"> {
  model: PerRun<Model>;
  /** A tool that the function leaves out does not exist for that run. */
  tools?: PerRun<Record<string, Tool>>;
}
