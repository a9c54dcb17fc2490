import { messageOf, report, type ErrorContext } from "../errors";
import type { Runtime } from "../run/runtime";

export type OnError = (error: unknown, context: ErrorContext) => void | Promise<void>;

/** A server's default: nobody there watches the chat. */
export function logError(error: unknown, { source }: ErrorContext): void {
  // A channel that is down fails again and again, and its stack says nothing.
  report(source === "delivery" ? messageOf(error) : error);
}

/** A local chat's default. Its caller sees a failed run and a tool's throw, so only the rest needs the console. */
export function logUnseenError(error: unknown, context: ErrorContext): void {
  if (context.source !== "run" && context.source !== "tool") logError(error, context);
}

/** The app's own handler may throw or reject, and that must not reach the engine. */
export function guardReporter(onError: OnError): Runtime["report"] {
  return (error, context) => {
    new Promise((resolve) => resolve(onError(error, context))).catch(report);
  };
}
