import { randomId } from "../id";
import { maySee, viewerOf } from "../protocol/access";
import { findQuestion } from "../protocol/reducer";
import type { User } from "../protocol/types";
import { SECRET_MASK, secretFieldsOf } from "../question/secrets";
import type { Answer, AnswerResult, FormValues, Issue, Question } from "../question/types";
import { checkAnswer } from "../question/validate";
import { closeQuestion, extendQuestion } from "./questions";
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

export type Decision = Answering | { verb: "decline"; feedback?: string } | { verb: "extend" };

export function decide(tx: Transaction, user: User, id: string, decision: Decision): AnswerResult {
  const stored = tx.ledger.questions.get(id)?.question;
  if (!stored || !maySee(user, stored, tx.key)) return { ok: false, reason: "unknown" };
  const question = viewerOf(user, tx.key).question(stored);
  if (question.status !== "pending") return { ok: false, reason: "closed", question };
  if (question.canAnswer === false) return { ok: false, reason: "forbidden", question };

  switch (decision.verb) {
    case "extend":
      extendQuestion(tx, id);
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
  return { ok: true, question: findQuestion(tx.state, id) ?? question };
}

/** Closes the question, or gives the reasons why this does not answer it. */
function answer(tx: Transaction, user: User, question: Question, answering: Answering): Issue[] {
  const { value, timeZone, issues = [], secrets = [] } = answering;
  const checked = checkAnswer(question, value, { timeZone });
  if (!checked.ok) return checked.issues;
  if (issues.length) return issues;

  const { ok, ...details } = checked;
  for (const secret of secrets) tx.emit({ type: "_secret", secret });
  if (details.remembered && question.kind === "approval") grant(tx, user, question);
  closeQuestion(tx, question.id, {
    ...details,
    status: "answered",
    answer: withSecretsMasked(question, details.answer),
    feedback:
      question.kind === "review" ? (details.answer as Question<"review">["answer"])?.feedback : undefined,
    closedBy: user.id || undefined,
  });
  return [];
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
