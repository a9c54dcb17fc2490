import { brokenStream } from "../../models/provider/errors";
import type { Listeners } from "../../models/provider/messages";
import { fieldsOf } from "../../models/provider/read";
import { withRetries } from "../../models/provider/retry";
import { providerSchema } from "../../models/provider/tool-schema";
import type { Model, ModelReply, ModelRequest } from "../../models/types";
import { describe, explain } from "./errors";
import { promptOf } from "./prompt";
import { ReplyReader } from "./reply";
import type { LanguageModel, ProviderOptions, StreamPart } from "./spec";
import { warnOnce } from "./warn";

/** The AI SDK's call settings, as `streamText` takes them. */
export interface AiSdkModelSettings {
  maxOutputTokens?: number;
  temperature?: number;
  topP?: number;
  topK?: number;
  presencePenalty?: number;
  frequencyPenalty?: number;
  stopSequences?: string[];
  seed?: number;
  /** How hard the model thinks, such as `"low"`. It needs AI SDK 7. */
  reasoning?: string;
  headers?: Record<string, string | undefined>;
  providerOptions?: ProviderOptions;
  /** How often a request is sent again after a rate limit or another passing fault. @default 2 */
  maxRetries?: number;
  /** Tools that the provider runs itself, such as its web search. They run without approval. */
  tools?: Record<string, { type?: string; id?: string; args?: unknown }>;
}

/** What `streamText` also takes, but the agent decides. A provider would ignore most of these without a word. */
const AGENT_SETTINGS = [
  "prompt",
  "messages",
  "system",
  "instructions",
  "abortSignal",
  "stopWhen",
  "toolChoice",
  "toolApproval",
];

/** A language model of any provider for the Vercel AI SDK, version 6 or 7. */
export function aiSdkModel(model: LanguageModel, settings: AiSdkModelSettings = {}): Model {
  checkModel(model);
  checkSettings(settings);
  const { maxRetries = 2, tools: providerTools = {}, ...callSettings } = settings;
  const source = `ai-sdk:${model.provider}:${model.modelId}`;
  const usesResponsesApi = model.provider.endsWith(".responses");

  function callOptions(request: ModelRequest, abortSignal: AbortSignal) {
    const tools = [
      ...request.tools.map(({ name, description, parameters }) => ({
        type: "function",
        name,
        description,
        inputSchema: providerSchema(parameters),
        // That API is strict unless told otherwise, and would have the model fill in every optional argument.
        ...(usesResponsesApi && { strict: false }),
      })),
      ...Object.entries(providerTools).map(([name, { id, args }]) => ({ type: "provider", name, id, args })),
    ];
    return {
      ...callSettings,
      ...(usesResponsesApi && { providerOptions: withoutStoring(settings.providerOptions) }),
      ...(tools.length > 0 && { tools, toolChoice: { type: "auto" } }),
      prompt: promptOf(request, source),
      abortSignal,
      // Events that the provider would swallow, such as pings, are signs of life.
      includeRawChunks: true,
    };
  }

  return {
    async generate(request, { signal, onText, onReasoning, onArguments }) {
      try {
        const send = () => model.doStream(callOptions(request, signal) as never);
        const { stream } = await withRetries(send, { maxRetries, signal, alive: () => onText(""), describe });
        return await readReply(stream as ReadableStream<StreamPart>, source, {
          onText,
          onReasoning,
          onArguments,
        });
      } catch (error) {
        signal.throwIfAborted();
        throw await explain(error, model, settings.headers);
      }
    },
  };
}

/**
 * By default, OpenAI's provider sends earlier replies as references to stored items. Those expire, and a question
 * may wait longer than that.
 */
function withoutStoring(options: ProviderOptions = {}): ProviderOptions {
  // Azure's provider reads `openai` only when there is no `azure`.
  const name = options.azure ? "azure" : "openai";
  return { ...options, [name]: { store: false, ...options[name] } };
}

async function readReply(
  stream: ReadableStream<StreamPart>,
  source: string,
  listeners: Listeners,
): Promise<ModelReply> {
  const reply = new ReplyReader(listeners);
  const parts = stream.getReader();
  try {
    for (;;) {
      const { done, value: part } = await parts.read().catch(() => Promise.reject(brokenStream()));
      if (done) return reply.finish(source);
      listeners.onText("");
      if (part.type === "stream-start") warnOfUnsupported(part, source);
      reply.read(part);
    }
  } catch (error) {
    // Closes the connection. A stream that has failed refuses this, which changes nothing.
    parts.cancel().catch(() => {});
    throw error;
  }
}

function warnOfUnsupported({ warnings }: Extract<StreamPart, { type: "stream-start" }>, source: string) {
  for (const { type, feature } of warnings) {
    if (type === "unsupported") warnOnce(`${source} does not support ${feature}, so that is ignored.`);
  }
}

function checkModel(model: LanguageModel) {
  if (typeof model === "string") {
    throw refusal(
      `a name is not a model. Pass what a provider makes, such as gateway(${JSON.stringify(model)}).`,
    );
  }
  if (typeof model?.doStream !== "function") {
    throw refusal('the first argument is not a language model. Pass one such as anthropic("<model name>").');
  }
  if (model.specificationVersion === "v1") {
    throw refusal("this model is for AI SDK 4. Update its provider's package to one for AI SDK 6 or 7.");
  }
}

function checkSettings(settings: AiSdkModelSettings) {
  const reserved = AGENT_SETTINGS.find((name) => fieldsOf(settings)[name] !== undefined);
  if (reserved) {
    throw refusal(`${reserved} cannot be set here, since the agent and its tools decide that. Remove it.`);
  }
  const { maxRetries = 0, tools = {} } = settings;
  if (!Number.isInteger(maxRetries) || maxRetries < 0) {
    throw refusal("maxRetries must be a whole number, 0 or more.");
  }
  for (const [name, tool] of Object.entries(tools)) {
    const { type, execute, needsApproval, isProviderExecuted } = fieldsOf(tool);
    if (type !== "provider" || execute || isProviderExecuted === false) {
      throw refusal(
        `the provider does not run the tool "${name}". Give it to the agent, through aiSdkTools.`,
      );
    }
    if (needsApproval) {
      throw refusal(
        `the provider runs the tool "${name}", so nobody can be asked to approve it. Remove the tool.`,
      );
    }
  }
}

function refusal(message: string): TypeError {
  return new TypeError(`aiSdkModel: ${message}`);
}
