// The part of the AI SDK's provider specification that we use. Its versions 3 (AI SDK 6) and 4 (AI SDK 7)
// agree on all of it, and types of our own fit whichever of the two is installed.

export interface LanguageModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: ReadableStream<unknown> }>;
}

/** By provider. It arrives as `providerMetadata`, and goes back as `providerOptions`. */
export type ProviderOptions = Record<string, Record<string, unknown>>;

type WithMetadata = { providerMetadata?: ProviderOptions };

export type StreamPart = WithMetadata &
  (
    | { type: "stream-start"; warnings: { type: string; feature?: string; details?: string }[] }
    | { type: `${"text" | "reasoning"}-${"start" | "delta" | "end"}`; id: string; delta?: string }
    | { type: "tool-input-start"; id: string; toolName: string; providerExecuted?: boolean }
    | { type: "tool-input-delta"; id: string; delta: string }
    | { type: "tool-call"; toolCallId: string; toolName: string; input: string; providerExecuted?: boolean }
    | {
        type: "tool-result";
        toolCallId: string;
        toolName: string;
        result: unknown;
        isError?: boolean;
        preliminary?: boolean;
      }
    | { type: "tool-approval-request" }
    | { type: "custom"; kind: string }
    | { type: "error"; error: unknown }
    | FinishPart
  );

/** Version 2, whose providers both SDKs still take, has the plain string and numbers. */
export interface FinishPart {
  type: "finish";
  finishReason: string | { unified: string; raw?: string };
  usage: Partial<Record<"inputTokens" | "outputTokens", number | { total?: number }>>;
}

export type PromptPart = { providerOptions?: ProviderOptions } & (
  | { type: "text" | "reasoning"; text: string }
  | { type: "tool-call"; toolCallId: string; toolName: string; input: unknown; providerExecuted?: boolean }
  | { type: "tool-result"; toolCallId: string; toolName: string; output: { type: string; value: unknown } }
  | { type: "custom"; kind: string }
);

export type PromptMessage =
  { role: "system"; content: string } | { role: "user" | "assistant" | "tool"; content: PromptPart[] };

/**
 * One part of a reply, as stored. The text and the calls are in the history already, so only their places are
 * kept. Every other part is kept as it must go back.
 */
export type StoredPart =
  | { type: "text-place"; length: number; providerOptions?: ProviderOptions }
  | { type: "call-place" }
  | PromptPart;
