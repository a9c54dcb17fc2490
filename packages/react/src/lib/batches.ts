import type { Question, QuestionKind } from "askback";
import { isSupersedable } from "#core/protocol/access";
import type { RenderQuestion } from "./question-props";

const SHARES_A_CARD: Record<QuestionKind, boolean> = {
  ask: true,
  form: true,
  approval: true,
  checkpoint: false,
  review: false,
};

export interface BatchOptions {
  /** The provider's setting. @default true */
  batches?: boolean;
  renderQuestion?: RenderQuestion;
}

/** False for a question that needs a card to itself. */
export function canShareCard(question: Question, { batches = true, renderQuestion }: BatchOptions): boolean {
  if (!batches || SHARES_A_CARD[question.kind] !== true || question.canAnswer === false) return false;
  // These need a look of their own, and must not pass with a list.
  if (question.kind === "approval" && (question.interrupted || question.tone === "danger")) return false;
  // A list has no room to say that a yes is one of several, that the question moves on, or that the chat does.
  if (!isSupersedable(question) || question.escalate) return false;
  return renderQuestion?.(question, { question }) === undefined;
}

/**
 * The questions as cards: those of one batch together, where the first of them stood, and each other one alone.
 * Closed questions stay in their group. `chatOf` keeps the batches of different chats apart.
 */
export function groupQuestions(
  questions: Question[],
  options: BatchOptions & { chatOf?: (question: Question) => string | undefined } = {},
): [Question, ...Question[]][] {
  const groups = new Map<string | Question, [Question, ...Question[]]>();
  for (const question of questions) {
    const shares = question.batch && canShareCard(question, options);
    const key = shares ? JSON.stringify([options.chatOf?.(question), question.batch]) : question;
    const group = groups.get(key);
    if (group) group.push(question);
    else groups.set(key, [question]);
  }
  return [...groups.values()];
}
