import { retryAfterMs, type Failure } from "./failure";

/** What a failure means, and what to do about it. */
export interface Diagnosis {
  code: string;
  fault: string;
  remedy: string;
  retryable?: boolean;
  contextOverflow?: boolean;
  /** The provider's words are left out of the message. */
  unquoted?: boolean;
}

// Few providers have codes for these faults, so their wording has to tell.

/** Gemini and xAI refuse a key with a 400. */
const BAD_KEY = /api key (not valid|expired)|pass a valid api key|(incorrect|invalid) api key/i;
const NO_CREDIT = /insufficient_quota|credit balance is too low/i;
/** It comes as a rate limit, but the request is larger than a whole minute allows, so waiting cannot help. */
const ABOVE_MINUTE_LIMIT = /request too large.*tokens per min/i;
const TOO_LONG = [
  /context_length|context_size|request_too_large/, // Codes of OpenAI, llama.cpp and Anthropic
  /maximum (context|prompt) length/i, // DeepSeek, Mistral, OpenRouter, vLLM, xAI
  /exceeds? the (available )?context|exceed context limit/i, // OpenAI, llama.cpp, Anthropic
  /(prompt|input) is too long/i, // Anthropic, Bedrock
  /input token count.*exceeds the maximum/i, // Gemini
  /reduce the length of the messages/i, // Groq
];
const FILTERED = /content_filter|content_policy_violation|content management policy|content exists risk/i;
const TOO_MANY_TOOLS =
  /\btools'?:? (array too long|maximum number)|too many tools|(at most|maximum of) \d+ (tools|function)/i;
const NEEDS_RESPONSES = /(use|only supported in) \/?v1\/responses/i;

export function diagnose(failure: Failure): Diagnosis {
  const { answered, status, kind, detail } = failure;
  const said = `${kind} ${detail.slice(0, 4000)}`;

  if (!answered) {
    return {
      code: "provider_unreachable",
      fault: "The model provider could not be reached",
      remedy: "Check the connection and try again.",
      retryable: true,
    };
  }
  if (status === 401 || /invalid_api_key|authentication/.test(kind) || BAD_KEY.test(said)) {
    return {
      code: "provider_auth",
      fault: "The model provider did not accept the API key",
      remedy: "Check the key.",
      // These quote the key most often, and it may be one that the client does not show us.
      unquoted: true,
    };
  }
  if (status === 403) {
    return {
      code: "provider_auth",
      fault: "The model provider denied access",
      remedy: "Check what the key may use.",
    };
  }
  if (status === 402 || NO_CREDIT.test(said)) {
    return {
      code: "provider_quota",
      fault: "The model provider's quota is used up",
      remedy: "Check the account's plan.",
    };
  }
  if (ABOVE_MINUTE_LIMIT.test(said)) {
    const fault = "The chat is too long for the account's limit of tokens a minute";
    return { ...refusal(fault, "Start a new chat, or have the limit raised."), contextOverflow: true };
  }
  if (status === 429 || kind.includes("rate_limit")) {
    return {
      code: "provider_rate_limit",
      fault: "The model provider's rate limit was reached",
      remedy: `${waitFor(retryAfterMs(failure))}, then try again.`,
      retryable: true,
    };
  }
  if (status === 413 || TOO_LONG.some((pattern) => pattern.test(said))) {
    return { ...refusal("The chat is too long for this model", "Start a new chat."), contextOverflow: true };
  }
  if (isRefusal(failure)) return diagnoseRefusal(said);
  return {
    code: "provider_error",
    fault: "The model provider failed",
    remedy: "Try again.",
    retryable: true,
  };
}

function isRefusal({ status, kind }: Failure): boolean {
  // Groq reports a call that the model botched as the caller's fault, though a second try may do.
  if (kind.includes("tool_use_failed")) return false;
  if (!status) return /invalid_|content_filter/.test(kind);
  return status < 500 && status !== 408 && status !== 409;
}

function diagnoseRefusal(said: string): Diagnosis {
  if (FILTERED.test(said)) {
    // The words that were blocked stay in the history, so every later request of this chat holds them too.
    const remedy = "Start a new chat, and word the request differently.";
    return refusal("The model provider's content filter blocked the chat", remedy);
  }
  if (TOO_MANY_TOOLS.test(said)) {
    const remedy = "Give the agent fewer tools, or share them among several agents.";
    return refusal("The agent has more tools than this model takes", remedy);
  }
  if (NEEDS_RESPONSES.test(said)) {
    const remedy = 'Pass api: "responses" to openaiModel, or openai.responses(...) to aiSdkModel.';
    return refusal("This model needs OpenAI's Responses API", remedy);
  }
  return refusal("The model provider refused the request", "Check the model's name and options.");
}

function refusal(fault: string, remedy: string): Diagnosis {
  return { code: "provider_request", fault, remedy };
}

function waitFor(ms = 0): string {
  return ms > 60_000 ? `Wait ${Math.ceil(ms / 60_000)} minutes` : "Wait";
}
