import { parseJson, toJson } from "../../json";
import { brokenStream, providerAwaitsApproval } from "../../models/provider/errors";
import { CUT_OFF, type Listeners } from "../../models/provider/messages";
import { keep, usageOf, type Fields } from "../../models/provider/read";
import type { ModelReply } from "../../models/types";
import { StreamFailure } from "./errors";
import type { FinishPart, PromptPart, ProviderOptions, StoredPart, StreamPart } from "./spec";

interface Block {
  type: "text" | "reasoning";
  text: string;
  providerOptions?: ProviderOptions;
}

interface Call {
  type: "call";
  id: string;
  name: string;
  /** Missing until the call is whole. */
  input?: string;
  providerOptions?: ProviderOptions;
}

type Part = Block | Call | PromptPart;

/** Gathers the parts of one stream, in the order in which they began. */
export class ReplyReader {
  readonly #listeners: Listeners;
  readonly #parts: Part[] = [];
  readonly #openBlocks = new Map<string, Block>();
  readonly #openCalls = new Map<string, Call>();
  #lastReasoning?: Block;
  #finish?: FinishPart;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  read(part: StreamPart): void {
    const providerOptions = part.providerMetadata;
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        return this.#readBlock(part);
      case "tool-input-start":
        if (!part.providerExecuted) this.#callFor(part.id, part.toolName);
        return;
      case "tool-input-delta":
        return this.#listeners.onArguments?.(part.delta);
      case "tool-call":
        return this.#readCall(part);
      case "tool-result": {
        if (part.preliminary) return;
        const { toolCallId, toolName } = part;
        const output = { type: part.isError ? "error-json" : "json", value: part.result };
        this.#parts.push({ type: "tool-result", toolCallId, toolName, output, providerOptions });
        return;
      }
      case "custom":
        this.#parts.push({ type: "custom", kind: part.kind, providerOptions });
        return;
      case "tool-approval-request":
        throw providerAwaitsApproval();
      case "error":
        throw new StreamFailure(part.error);
      case "finish":
        this.#finish = part;
        return;
    }
  }

  /** Throws if the reply is not whole. */
  finish(source: string): ModelReply {
    if (!this.#finish) throw brokenStream();
    const truncated = isTruncated(this.#finish);
    // A call that began and never ended stays only after a cut, so that the model is told of it.
    const parts = this.#parts.filter((part) => part.type !== "call" || part.input !== undefined || truncated);
    const usage = usageOf({
      input_tokens: totalOf(this.#finish.usage.inputTokens),
      output_tokens: totalOf(this.#finish.usage.outputTokens),
    });
    const store = (data: Fields) => toJson(keep(source, data));
    const calls = parts.filter((part) => part.type === "call");
    const isPlain = parts.every(
      (part) => part.type === "call" || (part.type === "text" && !part.providerOptions),
    );
    // Reasoning and signatures may refer to a call by the provider's id. Otherwise ours will do.
    const hasMetadata = !isPlain || calls.some((call) => call.providerOptions);

    return {
      text: parts.map((part) => (part.type === "text" ? part.text : "")).join(""),
      toolCalls: calls.map((call) => ({
        name: call.name,
        arguments: argumentsOf(call, truncated && call === calls.at(-1)),
        ...(hasMetadata && { providerData: store({ id: call.id, providerOptions: call.providerOptions }) }),
      })),
      ...(usage && { usage }),
      ...(truncated && { truncated }),
      ...(!isPlain && { providerData: store({ parts: parts.map(toStored) }) }),
    };
  }

  #readBlock(part: Extract<StreamPart, { type: `${"text" | "reasoning"}-${string}` }>): void {
    const type = part.type.startsWith("text") ? "text" : "reasoning";
    const key = `${type}:${part.id}`;
    let block = this.#openBlocks.get(key);
    if (!block || part.type.endsWith("-start")) {
      block = { type, text: "" };
      this.#openBlocks.set(key, block);
      this.#parts.push(block);
    }
    // Anthropic's signature comes on a delta with no text.
    block.providerOptions = part.providerMetadata ?? block.providerOptions;
    if (!part.delta) return;

    block.text += part.delta;
    if (type === "text") return this.#listeners.onText(part.delta);
    const startsParagraph = this.#lastReasoning !== undefined && this.#lastReasoning !== block;
    this.#lastReasoning = block;
    this.#listeners.onReasoning?.(startsParagraph ? `\n\n${part.delta}` : part.delta);
  }

  #readCall(part: Extract<StreamPart, { type: "tool-call" }>): void {
    const { toolCallId, toolName, providerExecuted, providerMetadata: providerOptions } = part;
    if (providerExecuted) {
      const input = parseJson(part.input) ?? {};
      this.#parts.push({ type: "tool-call", toolCallId, toolName, input, providerExecuted, providerOptions });
      return;
    }
    Object.assign(this.#callFor(toolCallId, toolName), {
      name: toolName,
      input: part.input,
      providerOptions,
    });
    this.#openCalls.delete(toolCallId);
  }

  #callFor(id: string, name: string): Call {
    let call = this.#openCalls.get(id);
    if (!call) {
      call = { type: "call", id, name };
      this.#openCalls.set(id, call);
      this.#parts.push(call);
    }
    return call;
  }
}

/** Throws if the reply failed or broke off. */
function isTruncated({ finishReason }: FinishPart): boolean {
  const { unified, raw } =
    typeof finishReason === "string" ? { unified: finishReason, raw: finishReason } : finishReason;
  if (unified === "error") throw new StreamFailure(`The reply ended with "${raw ?? unified}".`);
  // Providers report a finish even where the stream ended without one.
  const isMadeUp = unified === "interrupted" || unified === "unknown" || (unified === "other" && !raw);
  if (isMadeUp) throw brokenStream();
  return unified === "length" || unified === "content-filter";
}

/** Providers fill in `{}` for arguments that never began, which must not run if the reply was cut there. */
function argumentsOf({ input }: Call, mayBeCut: boolean): string {
  if (input === undefined) return CUT_OFF;
  const whole = input.trim() ? input : "{}";
  return mayBeCut && whole === "{}" ? CUT_OFF : whole;
}

function totalOf(tokens: FinishPart["usage"]["inputTokens"]): number | undefined {
  return typeof tokens === "object" ? tokens.total : tokens;
}

function toStored(part: Part): StoredPart {
  if (part.type === "call") return { type: "call-place" };
  if (part.type !== "text") return part;
  return { type: "text-place", length: part.text.length, providerOptions: part.providerOptions };
}
