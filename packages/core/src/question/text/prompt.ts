import { isKnownKind } from "../kinds";
import { secretFieldsOf } from "../secrets";
import type { Question } from "../types";
import { kindTextOf } from "./kinds";
import { awaitedText, requesterText, votesText } from "./people";

/** Why only the app can take the answer, or `undefined` when text will do. */
export function appOnlyNote(question: Question): string | undefined {
  if (!isKnownKind(question)) return "This kind of question can be answered only in the app.";
  if (secretFieldsOf(question).length > 0) return "This asks for a secret. Enter it only in the app.";
}

/** The whole question, after who asks it and who decides. */
export async function questionText(question: Question): Promise<string> {
  const people = [requesterText(question), votesText(question), awaitedText(question)].filter(Boolean);
  return [people.join("\n"), await askedText(question)].filter(Boolean).join("\n\n");
}

/** Everything that an answer covers, never cut short. */
export async function askedText(question: Question): Promise<string> {
  const paragraphs = kindTextOf(question).paragraphs(question);
  if (isKnownKind(question) && "diff" in question && question.diff) {
    // Loaded on demand, because a chat in a browser has this module too.
    const { diffText } = await import("./diff");
    paragraphs.push(diffText(question.diff));
  }
  return [...paragraphs, appOnlyNote(question)].filter(Boolean).join("\n\n");
}

/** What can be picked. A gate's labels are yes, no and perhaps "Always allow", in that order. */
export function labelsOf(question: Question): string[] {
  return kindTextOf(question).labels(question);
}

/** One line on how a question closed, for places that have no card. */
export function receiptText(question: Question): string {
  const { answered, declined } = kindTextOf(question);
  switch (question.status) {
    case "pending":
      return "Waiting for an answer";
    case "answered":
      return answered(question);
    case "declined":
      return question.feedback ? `${declined}: ${question.feedback}` : declined;
    case "timed_out":
      return "Timed out";
    case "superseded":
      return "Replied in the chat instead";
    case "cancelled":
      return question.withdrawn ? "Withdrawn" : "Cancelled";
  }
}
