import { parseJson } from "../../json";
import { brokenStream, ProviderError, toProviderError } from "../../models/provider/errors";
import { failureOf, type Failure } from "../../models/provider/failure";
import { fieldsOf, textOf } from "../../models/provider/read";
import { secretsIn } from "../../models/provider/redact";
import type { LanguageModel } from "./spec";

/** An error that a provider reported inside its stream. */
export class StreamFailure {
  readonly reported: unknown;

  constructor(reported: unknown) {
    this.reported = reported;
  }
}

const NO_KEY = {
  code: "provider_auth",
  fault: "The model provider has no API key",
  remedy: "Set the key and try again.",
};

const UNSENDABLE_HEADER = {
  code: "provider_auth",
  fault: "The API key, or another header, holds a character that cannot be sent",
  remedy: "Check it for line breaks.",
  unquoted: true,
};

export function describe(thrown: unknown): Failure {
  if (thrown instanceof StreamFailure) return describeReported(thrown.reported);

  const { name, message, statusCode, responseBody, responseHeaders } = fieldsOf(thrown);
  // From a `fetch` with a time limit of its own. The run's own cancel never gets here.
  if (name === "TimeoutError" || name === "AbortError") return failureOf({ message });
  if (name !== "AI_APICallError" && !statusCode) {
    // No request was made: the provider's package, or a middleware, refused to.
    return failureOf({ body: { type: "invalid_request", message: message ?? thrown } });
  }
  const failure = failureOf({
    status: statusCode,
    body: parseJson(textOf(responseBody)) ?? (responseBody || undefined),
    message,
    headers: new Headers(responseHeaders as Record<string, string> | undefined),
  });
  return { ...failure, answered: statusCode !== undefined };
}

function describeReported(reported: unknown): Failure {
  const { statusCode, response } = fieldsOf(reported);
  // OpenAI's provider for AI SDK 6 passes on the whole event of a response that failed.
  return failureOf({ status: statusCode, body: response ?? reported ?? "" });
}

export async function explain(
  thrown: unknown,
  model: LanguageModel,
  headers: unknown,
): Promise<ProviderError> {
  if (thrown instanceof ProviderError) return thrown;
  const { name, message } = fieldsOf(thrown instanceof StreamFailure ? thrown.reported : thrown);
  // Skipping an event that cannot be read could drop a piece from the middle of a call's arguments.
  if (name === "AI_JSONParseError") return brokenStream();

  const failure = describe(thrown);
  const secrets = secretsIn(await headersOf(model), headers);
  if (name === "AI_LoadAPIKeyError") return toProviderError(failure, secrets, NO_KEY);
  if (/invalid header value/.test(textOf(message)))
    return toProviderError(failure, secrets, UNSENDABLE_HEADER);
  return toProviderError(failure, secrets);
}

/**
 * The specification has no way to ask for the key, but the SDK's own providers all keep their headers here.
 * A wrapped model shows none, and then only what looks like a key is hidden.
 */
async function headersOf(model: LanguageModel): Promise<unknown> {
  const { headers } = fieldsOf(fieldsOf(model).config);
  try {
    return await (typeof headers === "function" ? headers() : headers);
  } catch {
    // It throws when there is no key.
    return undefined;
  }
}
