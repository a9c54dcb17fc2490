import { diagnose, type Diagnosis } from "./diagnosis";
import type { Failure } from "./failure";
import { redact } from "./redact";

const LONGEST_QUOTE = 400;

/** It never has a `cause`: the client's own error may quote the key, and loggers print causes. */
export class ProviderError extends Error {
  override name = "ProviderError";
  readonly code: string;
  readonly retryable: boolean;
  readonly contextOverflow: boolean;

  constructor(message: string, traits: Pick<Diagnosis, "code" | "retryable" | "contextOverflow">) {
    super(message);
    this.code = traits.code;
    this.retryable = traits.retryable ?? false;
    this.contextOverflow = traits.contextOverflow ?? false;
  }
}

export function brokenStream(): ProviderError {
  const message = "The model's reply broke off before it was complete. Try again.";
  return new ProviderError(message, { code: "provider_stream", retryable: true });
}

/** A reply that waits for something which askback cannot give must not pass for a finished one. */
export function providerAwaitsApproval(): ProviderError {
  const message =
    "The model provider wants approval for a tool that it runs itself, which askback cannot pass on. " +
    "The tool did not run. Connect its MCP server with mcpTools, which asks the person, " +
    "or switch off the provider's approval for that tool.";
  return new ProviderError(message, { code: "provider_request" });
}

/** The error that a person is shown: the fault, the provider's words without any secret, and the remedy. */
export function toProviderError(
  failure: Failure,
  secrets: string[],
  diagnosis = diagnose(failure),
): ProviderError {
  // A gateway's error page tells the person nothing.
  const isQuoted = !diagnosis.unquoted && !/^\s*</.test(failure.detail);
  const quote = isQuoted ? asSentence(redact(failure.detail.slice(0, 10 * LONGEST_QUOTE), secrets)) : "";
  const fault = failure.status ? `${diagnosis.fault} (${failure.status})` : diagnosis.fault;
  return new ProviderError(`${fault}${quote ? `: ${quote}` : "."} ${diagnosis.remedy}`, diagnosis);
}

function asSentence(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length > LONGEST_QUOTE) return `${line.slice(0, LONGEST_QUOTE)}…`;
  return !line || /[.!?]$/.test(line) ? line : `${line}.`;
}
