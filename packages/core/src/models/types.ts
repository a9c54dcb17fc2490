import type { Json, JsonObject } from "../json";
import type { RunInfo } from "../protocol/agent";
import type { Usage } from "../protocol/types";

export interface ModelToolCall {
  /** Nine letters and digits, unique in the conversation: the form that every provider accepts. */
  id: string;
  /** Up to 64 letters, digits, `_` and `-`, even where the model made up another. */
  name: string;
  /** Always the text of a JSON object. */
  arguments: string;
  providerData?: Json;
}

export type ModelMessage =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; toolCalls: ModelToolCall[]; providerData?: Json }
  | { role: "tool"; callId: string; name: string; text: string };

export interface ModelTool {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: JsonObject;
}

/** Always valid: one result for each call, no empty assistant message, no user message right after a result. */
export interface ModelRequest {
  instructions: string;
  messages: ModelMessage[];
  tools: ModelTool[];
}

export interface ModelReply {
  text: string;
  /** `arguments` is the text as it came; askback deals with what is not JSON. */
  toolCalls: { name: string; arguments: string; providerData?: Json }[];
  usage?: Usage;
  /** The provider cut the reply short, at a token limit or a filter. */
  truncated?: boolean;
  /** Stored, never shown, and given back on this message in later requests: reasoning, signatures. */
  providerData?: Json;
}

export interface Model {
  /**
   * A rejection fails the run. The error's `message` is stored and shown to the person, and its `code`
   * (a string) and `retryable` (a boolean) are kept where it has them. `contextOverflow: true` on it means
   * that the request was too long for the model.
   */
  generate(
    request: ModelRequest,
    stream: {
      signal: AbortSignal;
      /** Call with each piece of text, and with `""` for any other sign of life. */
      onText: (delta: string) => void;
      /** Call with each piece of the model's reasoning. It is shown only if the agent has `showReasoning`. */
      onReasoning?: (delta: string) => void;
      /** Call with each piece of a call's arguments, so that `limits.replyLength` can end a call that never does. */
      onArguments?: (delta: string) => void;
      /** The run that asks, such as for counting a user's tokens. */
      run?: RunInfo;
    },
  ): Promise<ModelReply>;
}
