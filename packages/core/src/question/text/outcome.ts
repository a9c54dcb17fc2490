import type { ClosedQuestion } from "../types";

/** What the model is told. Programs outside askback match on these sentences, so they are fixed. */
export function outcomeText(question: ClosedQuestion): string {
  const { answer, feedback } = question;
  switch (question.status) {
    case "answered":
      return `User answered: ${typeof answer === "string" ? answer : answer ? JSON.stringify(answer) : "yes"}`;
    case "declined":
      return `User declined to answer.${feedback ? ` ${feedback}` : ""}`;
    case "timed_out":
      return "No response from user (timed out)";
    case "superseded":
      return `User replied in the chat instead: ${feedback ?? ""}`;
    case "cancelled":
      return "Cancelled before the user answered.";
  }
}
