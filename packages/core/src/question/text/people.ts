import type { Assignee, Person, Question } from "../types";
import { onOneLine, showHidden } from "./visible";

// Who asked, who has approved and who is awaited, as text. A function gives "" when there is nothing to say.

const LONGEST_NAME = 60;

/** People choose their own names, so a name must not add lines, hide anything, or crowd out what follows it. */
function showName(name: string): string {
  const characters = Array.from(showHidden(onOneLine(name)));
  return characters.slice(0, LONGEST_NAME).join("") + (characters.length > LONGEST_NAME ? "…" : "");
}

export const nameOf = ({ id, name }: Person) => showName(name?.trim() || id);

export function assigneeText(assignee: Assignee): string {
  return "user" in assignee ? showName(assignee.user) : `the group ${showName(assignee.group)}`;
}

export function approverNames({ approvals }: Question): string {
  return new Intl.ListFormat("en").format(approvals?.by.map(nameOf) ?? []);
}

/** A question with no assignee is put to the requester, who needs no telling. */
export function requesterText({ requestedBy, assignee }: Question): string {
  return requestedBy && assignee ? `Requested by ${nameOf(requestedBy)}` : "";
}

/** The count comes first, since one name could be made to look like two. */
export function votesText(question: Question): string {
  const { approvals, status } = question;
  if (status !== "pending" || !approvals?.by.length) return "";
  return `${approvals.by.length} of ${approvals.needed} approvals so far: ${approverNames(question)}`;
}

export function awaitedText({ status, assignee, approvals, escalatedAt }: Question): string {
  if (status !== "pending" || !assignee) return "";
  const waiting = escalatedAt === undefined ? "Waiting for" : "Escalated, and waiting for";
  if (!approvals) return `${waiting} ${assigneeText(assignee)}`;
  const missing = approvals.needed - approvals.by.length;
  const count = approvals.by.length > 0 ? `${missing} more` : missing;
  return `${waiting} ${count} ${missing === 1 ? "approval" : "approvals"} from ${assigneeText(assignee)}`;
}
