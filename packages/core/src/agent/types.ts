import type { Model } from "../models/types";
import type { AgentSettings, RunInfo } from "../protocol/agent";
import type { Schema } from "../question/schema";
import type { Ask, Assignee } from "../question/types";

export interface ToolContext extends RunInfo {
  signal: AbortSignal;
  /** Unique, and the same if the call runs again: fit for an idempotency key. */
  callId: string;
  /** No clock runs while the person decides. The question needs this process, and is cancelled if it dies. */
  ask: Ask;
  /** Shows a line under the call, and counts as a sign of life. */
  progress: (text?: string) => void;
}

export interface ApprovalOptions {
  text?: string;
  assignee?: Assignee;
  /** Waits for ever unless given. Expiry refuses. */
  timeoutMs?: number | null;
  /** @default true */
  editable?: boolean;
}

type Approval = boolean | ApprovalOptions;

export interface Tool<Input = unknown> {
  description: string;
  input: Schema<Input>;
  /** A throw becomes an error result that the model sees. */
  execute(input: Input, context: ToolContext): unknown;
  /** If a function throws, the person is asked. */
  needsApproval?: Approval | { decide(input: Input, run: RunInfo): Approval | Promise<Approval> }["decide"];
  /** Safe to run twice, and to run beside an unanswered `ask_user`. */
  readOnly?: boolean;
}

export interface AgentOptions extends AgentSettings {
  model: Model;
  instructions: string | ((run: RunInfo) => string | Promise<string>);
  tools?: Record<string, Tool>;
  /** Offers `ask_user`. Unset, it is offered when the chat has `onAskUser`. */
  humanInput?: boolean;
}
