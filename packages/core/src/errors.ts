export interface RunError {
  code: string;
  message: string;
  /** Whether the same run may succeed with nothing changed. `retry` is allowed either way. */
  retryable: boolean;
}

/** A fault with a `code` that programs can switch on. */
export class AskbackError extends Error {
  override name = "AskbackError";
  readonly code: string;
  readonly retryable: boolean;

  constructor(code: string, message: string, options: { retryable?: boolean; cause?: unknown } = {}) {
    super(message, options);
    this.code = code;
    this.retryable = options.retryable ?? false;
  }
}

export function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  return "message" in error && typeof error.message === "string" && error.message
    ? error.message
    : "An error without a message was thrown.";
}

export function toRunError(error: unknown): RunError {
  const { code, retryable } = Object(error) as Record<string, unknown>;
  return {
    code: typeof code === "string" ? code : "error",
    message: messageOf(error),
    retryable: retryable !== false,
  };
}

/** For work in the background, which has no caller to reject. */
export function report(error: unknown): void {
  console.error("askback:", error);
}

/** The recorded steps that an error came through, also where a workflow wrapped it as a `cause`. */
export function failedPathsOf(error: unknown, depth = 0): string[] {
  const { paths, cause } = Object(error) as { paths?: unknown; cause?: unknown };
  if (error instanceof AskbackError && Array.isArray(paths)) return paths as string[];
  return cause && depth < 10 ? failedPathsOf(cause, depth + 1) : [];
}
