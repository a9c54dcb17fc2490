import { isDateTime, isTimeZone, localTime } from "../dates";
import type { ClosedQuestion } from "../types";

/** What the model is told. Programs outside askback match on how these sentences start, so that is fixed. */
export function outcomeText(question: ClosedQuestion): string {
  const { feedback } = question;
  switch (question.status) {
    case "answered":
      return `User answered: ${answerText(question)}${timeZoneNote(question)}`;
    case "declined":
      return `User declined to answer.${feedback ? ` ${feedback}` : ""}`;
    case "timed_out":
      return "No response from user (timed out)";
    case "superseded":
      return `User replied in the chat instead: ${feedback ?? ""}`;
    case "cancelled":
      return question.withdrawn ? "The user withdrew the request." : "Cancelled before the user answered.";
  }
}

function answerText({ answer }: ClosedQuestion): string {
  if (typeof answer === "string") return answer;
  return answer ? JSON.stringify(answer) : "yes";
}

/** A date-time is stored in UTC, where it may be another day. Models convert badly, so this does it for them. */
function timeZoneNote({ answer, timeZone }: ClosedQuestion): string {
  if (!isTimeZone(timeZone)) return "";
  const localTimes = Object.entries(answer ?? {}).flatMap(([name, value]) =>
    typeof value === "string" && isDateTime(value) ? `${name} is ${localTime(value, timeZone)}` : [],
  );
  return `\nThe user's time zone is ${timeZone}, where ${localTimes.join(" and ")}.`;
}
