import { report, toRunError, type RunError } from "../errors";
import type { RunSession } from "./session";
import { cutText } from "./shorten";

const FALLBACK = "Something went wrong.";

/** A thrown error as a browser may get it: with no secret, and in the app's words if it has `formatError`. */
export function toPublicError(session: RunSession, thrown: unknown): RunError {
  const error = inAppsWords(session, thrown);
  return { ...error, message: cutText(error.message, session.runtime.limits.resultLength) };
}

function inAppsWords({ runtime, secrets }: RunSession, thrown: unknown): RunError {
  const error = toRunError(secrets.redactor.error(thrown));
  if (!runtime.formatError) return error;
  try {
    // It gets the error itself, so that it can tell the app's own classes apart.
    const message: unknown = runtime.formatError(thrown);
    return { ...error, message: typeof message === "string" ? secrets.redactor.text(message) : FALLBACK };
  } catch (fault) {
    // The message is what the app wanted hidden, so it cannot be the fallback.
    report(secrets.redactor.error(fault));
    return { ...error, message: FALLBACK };
  }
}
