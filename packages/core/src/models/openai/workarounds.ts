import type { Failure } from "../provider/failure";
import { listOf, type Fields } from "../provider/read";
import type { Workaround } from "./api";

/**
 * What to change when a server refuses something that askback added by itself. Servers disagree on these
 * and offer no way to ask, so the refusal is the only guide.
 */
export function workaroundFor({ status, detail, kind }: Failure, body: Fields): Workaround | undefined {
  if (status !== 400 && status !== 422) return undefined;
  if (body.input) {
    if (kind.includes("invalid_encrypted_content")) return "noEncrypted";
    return body.include && /encrypted.content|\binclude\b/i.test(detail) ? "noInclude" : undefined;
  }
  // Mistral refuses a field that it does not know with a 422, whose body a wrapped client may have dropped.
  const unexplained = status === 422 && !detail;
  if (body.stream_options && (unexplained || /stream_options|include_usage/.test(detail))) {
    return "noStreamOptions";
  }
  if (/reasoning_content/.test(detail) && /missing|passed back/i.test(detail)) return "emptyReasoning";
  const reasoned = listOf(body.messages).some(
    (message) =>
      message.reasoning || message.reasoning_content !== undefined || Array.isArray(message.content),
  );
  return reasoned && (unexplained || /\breasoning(_content)?\b/.test(detail)) ? "noReasoning" : undefined;
}
