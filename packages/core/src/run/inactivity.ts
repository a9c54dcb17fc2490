import { AskbackError } from "../errors";

export function noActivity(who: string, ms: number): AskbackError {
  const message = `No activity from ${who} for ${ms / 1000} s, so the run was ended. Retry, or raise inactivityTimeoutMs.`;
  return new AskbackError("inactivity", message, { retryable: true });
}
