import type { Question, QuestionKind } from "askback";
import type { ReactNode } from "react";

/** A callback may return nothing. A rejection, or an `AnswerResult` that is not `ok`, shows on the card. */
export interface QuestionCallbacks {
  /** Answers a question, or says yes to it: `chat.answer`. @default the buttons send nothing */
  onAnswer?: (id: string, value?: unknown) => unknown;
  /** Says no: `chat.decline`. @default the card has no Skip, Stop, Reject or Request changes */
  onDecline?: (id: string, feedback?: string) => unknown;
  /** Starts the deadline again: `chat.extend`. @default no "More time", and typing does not move the deadline */
  onExtend?: (id: string) => unknown;
  /**
   * Sends text that was left when the question closed: `chat.send`. A message closes any question that
   * waits, so pass it only while none does. @default the text is only shown
   */
  onSend?: (text: string) => unknown;
  /** Takes such text into your composer. Its button replaces that of `onSend`. @default none */
  onMoveDraft?: (text: string) => void;
}

export interface QuestionProps<K extends QuestionKind = QuestionKind> extends QuestionCallbacks {
  /** A pending question is drawn as a card, and a closed one as its receipt. */
  question: Question<K>;
}

/** Draws an app's own card. Return `undefined` for the standard one; `props` fits any card and `useQuestion`. */
export type RenderQuestion = (question: Question, props: QuestionProps) => ReactNode;

/** Takes a component's props apart: the callbacks, and all the others. */
export function splitCallbacks<Props extends QuestionCallbacks>(props: Props) {
  const { onAnswer, onDecline, onExtend, onSend, onMoveDraft, ...others } = props;
  const callbacks: QuestionCallbacks = { onAnswer, onDecline, onExtend, onSend, onMoveDraft };
  return [callbacks, others] as const;
}
