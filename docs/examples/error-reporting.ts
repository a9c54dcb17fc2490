import type { ServerOptions } from "askback/server";

/** Errors with these codes are no faults, and their messages are written for the person. */
const EXPECTED_CODES = ["over_budget", "out_of_stock"];

// By code, not by class: an error that comes through a workflow, or from a chat with a secret, is a copy.
function isExpected(error: unknown): error is Error {
  return error instanceof Error && "code" in error && EXPECTED_CODES.includes(String(error.code));
}

/** Your error tracker's function. The details have the shape that Sentry's `captureException` takes. */
type Capture = (
  error: unknown,
  details: { level: "warning" | "error"; user: { id?: string }; tags: Record<string, string | undefined> },
) => unknown;

export function errorReporting(capture: Capture): Pick<ServerOptions, "onError" | "formatError"> {
  return {
    onError(error, { source, userId, chatId, runId }) {
      if (isExpected(error)) return;
      // The model hears of a tool's error and goes on, and a delivery is usually tried again.
      const level = source === "tool" || source === "delivery" ? "warning" : "error";
      capture(error, { level, user: { id: userId }, tags: { source, chatId, runId } });
    },
    formatError: (error) => (isExpected(error) ? error.message : "Something went wrong. Please try again."),
  };
}
