import { isRecord } from "../../json";
import { fieldsOf, textOf, type Fields } from "./read";

/** What is known about a request that failed, whichever client made it. It may still hold the key. */
export interface Failure {
  /** Whether the provider said anything. If not, it could not be reached. */
  answered: boolean;
  /** The HTTP status, or 0. */
  status: number;
  /** The provider's words. */
  detail: string;
  /** The provider's codes and types for the error, joined. */
  kind: string;
  headers?: Headers;
}

interface Evidence {
  status?: unknown;
  /** The error's body, in any provider's shape, or the error that came inside a stream. */
  body?: unknown;
  /** The client's own words, for when the body has none. */
  message?: unknown;
  headers?: Headers;
}

export function failureOf({ status, body, message, headers }: Evidence): Failure {
  const error = innermost(body);
  const statuses = [status, error.status_code, error.statusCode, error.code].map(Number);
  const httpStatus = statuses.find((candidate) => candidate >= 400 && candidate < 600) ?? 0;
  // OpenRouter keeps the words of the provider behind it in `metadata.raw`.
  const upstream = textOf(fieldsOf(error.metadata).raw);
  const words = wordsOf(error.message) || wordsOf(error.detail) || textOf(message);
  return {
    answered: httpStatus !== 0 || body !== undefined,
    status: httpStatus,
    detail: `${words} ${upstream}`.trim(),
    kind: `${textOf(error.code)} ${textOf(error.type)}`,
    headers,
  };
}

/** Most providers send `{ error }`. Gemini puts that in a list, and Mistral sends the error bare. */
function innermost(body: unknown): Fields {
  if (Array.isArray(body)) return innermost(body[0]);
  if (!isRecord(body)) return { message: body };
  if (isRecord(body.error)) return innermost(body.error);
  return { ...body, message: body.message ?? body.error };
}

function wordsOf(value: unknown): string {
  return value && typeof value === "object" ? JSON.stringify(value) : textOf(value);
}

/** How long the provider asks us to wait, if it says. */
export function retryAfterMs({ headers }: Failure): number | undefined {
  const milliseconds = Number.parseFloat(headers?.get("retry-after-ms") ?? "");
  if (milliseconds >= 0) return milliseconds;

  const secondsOrDate = headers?.get("retry-after")?.trim();
  if (!secondsOrDate) return undefined;
  const seconds = Number(secondsOrDate);
  const wait = Number.isNaN(seconds) ? Date.parse(secondsOrDate) - Date.now() : seconds * 1000;
  return Number.isFinite(wait) ? Math.max(wait, 0) : undefined;
}
