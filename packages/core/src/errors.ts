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

/** Where an error came from. */
export interface ErrorContext {
  source: "run" | "tool" | "rule" | "delivery" | "store";
  chatId?: string;
  userId?: string;
  runId?: string;
}

/** For work in the background, which has no caller to reject. */
export function report(error: unknown): void {
  console.error("askback:", error);
}

/** The recorded failure of a workflow's step, thrown again into the workflow's code. */
export class StepError extends AskbackError {
  /** The failed steps that this error came through. A retry runs them again. */
  readonly paths: string[];

  constructor({ code, message, retryable }: RunError, paths: string[]) {
    super(code, message, { retryable });
    this.paths = paths;
  }
}

/** Causes can form a loop. */
const MOST_CAUSES = 10;

/** The steps that an error came through, also where a workflow wrapped it as a `cause`. */
export function failedPathsOf(error: unknown): string[] {
  let current = error;
  for (let depth = 0; current && depth <= MOST_CAUSES; depth++) {
    if (current instanceof StepError) return current.paths;
    current = (current as { cause?: unknown }).cause;
  }
  return [];
}
