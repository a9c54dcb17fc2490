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
   * Takes back an assigned or background question: `chat.withdraw`. Pass it only for the chat's owner, since
   * the card then speaks to the person whose request it is. @default no Withdraw
   */
  onWithdraw?: (id: string) => unknown;
  /**
   * Sends text that was left when the question closed: `chat.send`. Pass it only while no question waits
   * that a message would close. @default the text is only shown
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
  const { onAnswer, onDecline, onExtend, onWithdraw, onSend, onMoveDraft, ...others } = props;
  const callbacks: QuestionCallbacks = { onAnswer, onDecline, onExtend, onWithdraw, onSend, onMoveDraft };
  return [callbacks, others] as const;
}
