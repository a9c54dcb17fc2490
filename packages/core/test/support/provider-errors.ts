// Error replies in each provider's shape and wording, modelled on public bug reports. They are not recordings.

const refused = { code: "provider_request", retryable: false, contextOverflow: false };
const overflow = { ...refused, contextOverflow: true };
const limited = { code: "provider_rate_limit", retryable: true, contextOverflow: false };

const openai = (status, message, code?) => ({ status, body: { error: { message, code, type: "error" } } });
const gemini = (status, message) => ({ status, body: [{ error: { code: status, message } }] });
const mistral = (status, message) => ({ status, body: { object: "error", message, code: "3051" } });
const anthropic = (status, type, message) => ({ status, body: { type: "error", error: { type, message } } });

const row = (name, reply, expected, words) => ({ name, reply, expected, words });

export const PROVIDER_ERRORS = [
  row(
    "Gemini's bad key",
    gemini(400, "API key not valid. Please pass a valid API key."),
    { code: "provider_auth", retryable: false },
    /API key \(400\)\. Check the key\.$/,
  ),
  row(
    "Gemini's unknown model",
    gemini(404, "models/x is not found"),
    refused,
    /\(404\): models\/x is not found\. Check the model's name/,
  ),
  row(
    "Gemini's rate limit",
    gemini(429, "You exceeded your current quota. Please retry in 7s."),
    limited,
    /retry in 7s/,
  ),
  row(
    "Gemini's overflow",
    gemini(400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."),
    overflow,
    /too long for this model.*1200000/,
  ),
  row(
    "DeepSeek's overflow",
    openai(
      400,
      "This model's maximum context length is 65536 tokens. However, you requested 70000 tokens.",
      "invalid_request_error",
    ),
    overflow,
    /too long for this model/,
  ),
  row(
    "Mistral's overflow",
    mistral(400, "Prompt contains 40000 tokens, too large for model with 32768 maximum context length"),
    overflow,
    /too long for this model.*40000/,
  ),
  row(
    "Mistral's validation error",
    { status: 422, body: { detail: [{ loc: ["body", "top_k"], msg: "Extra inputs" }] } },
    refused,
    /top_k.*Extra inputs/,
  ),
  row(
    "OpenAI's overflow",
    openai(400, "Too much", "context_length_exceeded"),
    overflow,
    /too long for this model/,
  ),
  row(
    "Anthropic's overflow",
    anthropic(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
    overflow,
    /too long for this model/,
  ),
  row(
    "Anthropic's empty account",
    anthropic(400, "invalid_request_error", "Your credit balance is too low to access the API."),
    { code: "provider_quota", retryable: false },
    /account's plan/,
  ),
  row(
    "Anthropic's overload",
    anthropic(529, "overloaded_error", "Overloaded"),
    { code: "provider_error", retryable: true },
    /\(529\): Overloaded/,
  ),
  row(
    "Azure's filter",
    openai(
      400,
      "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
      "content_filter",
    ),
    refused,
    /content filter blocked.*word the request differently/,
  ),
  row(
    "a request above OpenAI's tokens a minute",
    openai(
      429,
      "Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Requested 36055.",
      "rate_limit_exceeded",
    ),
    overflow,
    /tokens a minute.*limit raised/,
  ),
  row(
    "a request above Groq's tokens a minute",
    openai(
      413,
      "Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 9000",
      "rate_limit_exceeded",
    ),
    overflow,
    /tokens a minute/,
  ),
  row(
    "a minute's tokens that are used up",
    openai(
      429,
      "Rate limit reached for gpt-4o on tokens per min (TPM): Limit 10000, Used 8554, Requested 3082.",
      "rate_limit_exceeded",
    ),
    limited,
    /Wait, then try again/,
  ),
  row(
    "tools with a reasoning model on Chat Completions",
    openai(
      400,
      "Function tools with reasoning_effort are not supported for gpt-5.4 in /v1/chat/completions. Please use /v1/responses instead.",
    ),
    refused,
    /Pass api: "responses" to openaiModel/,
  ),
  row(
    "Groq's limit on tools",
    openai(400, "'tools': maximum number of items is 128"),
    refused,
    /fewer tools/,
  ),
];
