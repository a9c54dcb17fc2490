import { randomId } from "../id";
import { isSupersedable, mayAnswer, mayDecline, maySee, viewerOf } from "../protocol/access";
import { findQuestion } from "../protocol/reducer";
import type { ChatKey, User } from "../protocol/types";
import { SECRET_MASK, secretFieldsOf } from "../question/secrets";
import type { Answer, AnswerResult, FormValues, Issue, Question } from "../question/types";
import { checkAnswer } from "../question/validate";
import { changePolicy, closeQuestion, extendQuestion } from "./questions";
import type { StoredSecret } from "./records";
import type { Transaction } from "./transaction";

interface Answering {
  verb: "answer";
  value: unknown;
  timeZone?: string;
  /** These two are made beforehand, because a schema and encryption are async and an append is not. */
  issues?: Issue[];
  secrets?: StoredSecret[];
}

export type Decision =
  Answering | { verb: "decline"; feedback?: string } | { verb: "extend" } | { verb: "withdraw" };

export function decide(tx: Transaction, user: User, id: string, decision: Decision): AnswerResult {
  const stored = tx.ledger.questions.get(id)?.question;
  if (!stored || !maySee(user, stored, tx.key)) return { ok: false, reason: "unknown" };
  const question = viewerOf(user, tx.key).question(stored);
  if (question.status !== "pending") return { ok: false, reason: "closed", question };
  if (!isAllowed(user, stored, tx.key, decision)) return { ok: false, reason: "forbidden", question };

  switch (decision.verb) {
    case "extend":
      extendQuestion(tx, id);
      break;
    case "withdraw":
      closeQuestion(tx, id, { status: "cancelled", withdrawn: true, closedBy: user.id || undefined });
      break;
    case "decline": {
      const feedback = decision.feedback?.trim() || undefined;
      closeQuestion(tx, id, { status: "declined", feedback, closedBy: user.id || undefined });
      break;
    }
    case "answer": {
      const issues = answer(tx, user, question, decision);
      if (issues.length) return { ok: false, reason: "invalid", question, issues };
      break;
    }
  }
  const decided = findQuestion(tx.state, id) ?? stored;
  return { ok: true, question: viewerOf(user, tx.key).question(decided) };
}

function isAllowed(user: User, question: Question, key: ChatKey, { verb }: Decision): boolean {
  switch (verb) {
    case "answer":
    case "extend":
      return mayAnswer(user, question, key);
    case "decline":
      return mayDecline(user, question, key);
    case "withdraw":
      return user.id === key.userId && (question.assignee !== undefined || !isSupersedable(question));
  }
}

/** Closes the question or counts a vote, or gives the reasons why this does not answer it. */
function answer(tx: Transaction, user: User, question: Question, answering: Answering): Issue[] {
  const { value, timeZone, issues = [], secrets = [] } = answering;
  const checked = checkAnswer(question, value, { timeZone });
  if (!checked.ok) return checked.issues;
  if (issues.length) return issues;

  const { ok, ...details } = checked;
  const note =
    question.kind === "review" ? (details.answer as Question<"review">["answer"])?.feedback : undefined;
  const approvals = withVote(tx, user, question, note);
  if (approvals && approvals.by.length < approvals.needed) {
    changePolicy(tx, question, { approvals });
    return [];
  }
  for (const secret of secrets) tx.emit({ type: "_secret", secret });
  if (details.remembered && question.kind === "approval") grant(tx, user, question);
  closeQuestion(tx, question.id, {
    ...details,
    status: "answered",
    approvals,
    answer: withSecretsMasked(question, details.answer),
    feedback: approvals ? notesOf(approvals) : note,
    closedBy: user.id || undefined,
  });
  return [];
}

function withVote(
  { now }: Transaction,
  user: User,
  { approvals }: Question,
  feedback?: string,
): Question["approvals"] {
  const vote = { id: user.id, name: user.name ?? undefined, at: now, feedback };
  return approvals && { ...approvals, by: [...approvals.by, vote] };
}

/** A yes may come with a condition, so the words of every voter go on. */
function notesOf({ by }: NonNullable<Question["approvals"]>): string | undefined {
  return by.flatMap(({ feedback }) => feedback ?? []).join("\n") || undefined;
}

function withSecretsMasked(question: Question, answer: Answer): Answer {
  const secretFields = secretFieldsOf(question);
  if (!secretFields.length) return answer;
  const values = Object.entries(answer as FormValues);
  return Object.fromEntries(
    values.map(([name, value]) => [name, secretFields.includes(name) ? SECRET_MASK : value]),
  );
}

function grant(tx: Transaction, user: User, { agentPath, tool, remember }: Question<"approval">): void {
  const scope = typeof remember === "string" ? remember : undefined;
  tx.grants.push({ id: randomId(), userId: user.id, agentPath, tool, scope, grantedAt: tx.now });
}
