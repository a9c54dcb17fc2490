import type { QuestionKind } from "./types";

interface KindRules {
  /** It needs a yes: answering lets something go ahead, and every other way of closing refuses. */
  isGate: boolean;
  /** It expires unless told otherwise. The others wait for as long as it takes. */
  hasDefaultDeadline: boolean;
}

/**
 * The kinds of question. This is only data, so that a browser pays nothing for it. What answers each kind is in
 * validate.ts, and how it reads as text in text/. Each is keyed by kind, so a new kind cannot be left out.
 */
const KINDS: Record<QuestionKind, KindRules> = {
  ask: { isGate: false, hasDefaultDeadline: true },
  form: { isGate: false, hasDefaultDeadline: true },
  checkpoint: { isGate: true, hasDefaultDeadline: true },
  approval: { isGate: true, hasDefaultDeadline: false },
  review: { isGate: true, hasDefaultDeadline: false },
};

/** A newer version may have stored a kind that this one lacks. It may guard something. */
const UNKNOWN_KIND: KindRules = { isGate: true, hasDefaultDeadline: false };

interface HasKind {
  kind: string;
}

export function isKnownKind({ kind }: HasKind): boolean {
  return Object.hasOwn(KINDS, kind);
}

function rulesOf(question: HasKind): KindRules {
  return isKnownKind(question) ? KINDS[question.kind as QuestionKind] : UNKNOWN_KIND;
}

/** Whether it needs a yes: a checkpoint, an approval, a review, or a kind that this version does not know. */
export function isGate(question: HasKind): boolean {
  return rulesOf(question).isGate;
}

/** Whether it gets the chat's deadline when its asker names none. */
export function hasDefaultDeadline(question: HasKind): boolean {
  return rulesOf(question).hasDefaultDeadline;
}
