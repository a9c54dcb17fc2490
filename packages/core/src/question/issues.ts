import type { Answer, AnswerDetails, Issue, IssueCode } from "./types";

/** An issue before it is known which field it belongs to. Its message never quotes what was entered. */
export type Fault = Omit<Issue, "path">;

export const REQUIRED: Fault = { code: "required", message: "An answer is required." };
export const NOT_LISTED: Fault = { code: "invalid_choice", message: "Pick from the list." };

/** The fault of a value that is not of the type or format that was wanted. */
export function expectedFault(code: IssueCode, expected: string): Fault {
  return { code, message: `Expected ${expected}.`, expected };
}

export type CheckedAnswer = ({ ok: true; answer: Answer } & AnswerDetails) | { ok: false; issues: Issue[] };

export function refuse(fault: Fault): CheckedAnswer {
  return { ok: false, issues: [{ path: [], ...fault }] };
}
