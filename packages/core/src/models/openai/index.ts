import type { ChatCompletionCreateParamsStreaming } from "openai/resources/chat/completions";
import type { ResponseCreateParamsStreaming } from "openai/resources/responses/responses";
import { ProviderError, toProviderError } from "../provider/errors";
import { alternating } from "../provider/messages";
import { withRetries } from "../provider/retry";
import type { Model } from "../types";
import type { Api, Workaround } from "./api";
import { chatReader } from "./chat-reply";
import { chatBody } from "./chat-request";
import { describe, recordErrorBodies, secretsOf } from "./client";
import { responsesReader } from "./responses-reply";
import { responsesBody } from "./responses-request";
import { readEvents, readResponse } from "./stream";
import { workaroundFor } from "./workarounds";

interface Endpoint {
  create(
    body: never,
    options: { signal: AbortSignal; maxRetries?: number },
  ): Promise<unknown> & { asResponse?(): Promise<Response> };
}

/** askback writes these itself, or cannot work with them. */
const RESERVED = ["messages", "input", "instructions", "previous_response_id", "conversation"] as const;

type Params<All> = Omit<All, (typeof RESERVED)[number] | "model" | "stream" | "n"> & Record<string, unknown>;

/** Everything but `client` and `api` is sent with each request, also what only your provider knows. */
export type OpenAIModelOptions = { model: string } & (
  | ({
      /** An `OpenAI` or `AzureOpenAI` from the `openai` package, version 6 or 7. */
      client: { chat: { completions: Endpoint } };
      /** @default "chat" */
      api?: "chat";
    } & Params<ChatCompletionCreateParamsStreaming>)
  | ({ client: { responses: Endpoint }; api: "responses" } & Params<ResponseCreateParamsStreaming>)
);

const APIS: Record<"chat" | "responses", Api> = {
  chat: { body: chatBody, reader: chatReader },
  responses: { body: responsesBody, reader: responsesReader },
};

/** A model behind OpenAI's API or a compatible one. */
export function openaiModel(options: OpenAIModelOptions): Model {
  const { client, model, api = "chat", ...params } = options;
  const endpoint = checkedEndpoint(options);
  const source = `${api}:${model}`;
  const learned = new Set<Workaround>();
  recordErrorBodies(client);

  /** Resolves once the provider has accepted the request. */
  function send(body: object, signal: AbortSignal, alive: () => void) {
    // Version 6 of the client waits as long as a provider asks, even for hours, so we make its retries for it.
    // A wrapper that hides their number is left to make them itself.
    const { maxRetries } = client as { maxRetries?: number };
    const requestOptions = maxRetries === undefined ? { signal } : { signal, maxRetries: 0 };
    const attempt = async () => {
      const pending = endpoint.create(body as never, requestOptions);
      if (pending.asResponse) return { response: await pending.asResponse() };
      return { events: (await pending) as AsyncIterable<unknown> };
    };
    return withRetries(attempt, { maxRetries: maxRetries ?? 0, signal, alive, describe });
  }

  return {
    async generate(given, { signal, onText, onReasoning, onArguments }) {
      const request = { ...given, messages: alternating(given.messages) };
      const workarounds = new Set(learned);
      const alive = () => onText("");
      for (;;) {
        const body = APIS[api].body(request, { model, source, params, workarounds });
        let accepted = false;
        try {
          const { response, events } = await send(body, signal, alive);
          accepted = true;
          // Reasoning that cannot be decrypted is a fault of this chat, not a trait of the server.
          for (const workaround of workarounds) if (workaround !== "noEncrypted") learned.add(workaround);
          const reader = APIS[api].reader(request, source, { onText, onReasoning, onArguments });
          return await (response ? readResponse(response, reader, alive) : readEvents(events, reader, alive));
        } catch (error) {
          signal.throwIfAborted();
          if (error instanceof ProviderError) throw error;
          const failure = describe(error);
          const next = accepted ? undefined : workaroundFor(failure, body);
          if (!next || workarounds.has(next)) throw toProviderError(failure, secretsOf(client));
          workarounds.add(next);
        }
      }
    },
  };
}

function checkedEndpoint(options: OpenAIModelOptions): Endpoint {
  const refuse = (message: string) => new TypeError(`openaiModel: ${message}`);
  if (!Object.hasOwn(APIS, options.api ?? "chat")) {
    throw refuse(`api is "${options.api}", which is unknown. Use "chat" or "responses".`);
  }
  const endpoint =
    options.api === "responses" ? options.client?.responses : options.client?.chat?.completions;
  if (typeof endpoint?.create !== "function") {
    throw refuse('client is not an OpenAI client. Install the "openai" package and pass `new OpenAI()`.');
  }
  if (typeof options.model !== "string" || !options.model.trim()) {
    throw refuse("model is missing, so no request can be made. Pass the name that your provider uses.");
  }
  const reserved = Number(options.n) > 1 ? "n" : RESERVED.find((name) => options[name] !== undefined);
  if (reserved) {
    throw refuse(`${reserved} cannot be set: askback sends the history and reads one reply. Remove it.`);
  }
  return endpoint;
}
