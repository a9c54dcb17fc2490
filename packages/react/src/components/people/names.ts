import type { Question } from "askback";
import type { Person } from "#core/question/types";

export const nameOf = ({ id, name }: Person) => name || id;

export const listNames = (people: Person[], locale: string | undefined) =>
  new Intl.ListFormat(locale).format(people.map(nameOf));

/** Who closed a question: all who approved it, or else one person, by name where the question has that. */
export function decidersOf(question: Question, locale: string | undefined): string | undefined {
  const { status, approvals, requestedBy, closedBy } = question;
  if (status === "answered" && approvals) return listNames(approvals.by, locale);
  const person = [requestedBy, ...(approvals?.by ?? [])].find((known) => known?.id === closedBy);
  return person ? nameOf(person) : closedBy;
}
