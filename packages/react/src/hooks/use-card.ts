import type { Question } from "askback";
import { useEffect, useState } from "react";
import { cardLabels } from "../labels/cards";
import { cardStateOf, type CardState } from "../lib/card-state";
import { restore, useDrafts, useProgress } from "../lib/drafts";
import { excerpt } from "../lib/excerpt";
import { outcomeOf, wordingOf } from "../lib/outcome";
import type { QuestionCallbacks, QuestionProps } from "../lib/question-props";
import { useLabels } from "../lib/settings";
import { useAnnouncements } from "./use-announcements";

/** The first deadline among the questions that are still open. */
export function deadlineOf(cards: CardState[]): number | null {
  const deadlines = cards.flatMap(
    ({ question }) => (question.status === "pending" && question.expiresAt) || [],
  );
  return deadlines.length ? Math.min(...deadlines) : null;
}

/** Moves the deadlines often enough to stay ahead of a short one, and far less often than each key. */
function createKeepOpen() {
  let extendedAt = 0;
  return (cards: CardState[]) => {
    const now = Date.now();
    const remainingMs = (deadlineOf(cards) ?? 0) - now;
    if (remainingMs <= 0 || now - extendedAt <= Math.min(10_000, remainingMs / 3)) return;
    extendedAt = now;
    for (const card of cards) void card.extend({ quietly: true });
  };
}

/** The state of questions that share a card. Work on any of them keeps all of them open. */
export function useCards(questions: Question[], callbacks: QuestionCallbacks): CardState[] {
  const labels = useLabels(cardLabels);
  const drafts = useDrafts();
  const [keepOpen] = useState(createKeepOpen);
  useProgress(drafts, questions);

  const ids = JSON.stringify(questions.map(({ id }) => id));
  useEffect(() => {
    for (const id of JSON.parse(ids) as string[]) restore(drafts, id);
  }, [drafts, ids]);

  const onActivity = () => keepOpen(cards);
  const cards: CardState[] = questions.map((question) =>
    cardStateOf(question, { ...callbacks, drafts, labels, onActivity }),
  );
  return cards;
}

/** The state of a question that has a card to itself. */
export function useCard(props: QuestionProps): CardState {
  const [card] = useCards([props.question], props) as [CardState];
  const { question, labels } = card;
  const arrival =
    question.canAnswer === false
      ? labels.waitingFor(question.assignee)
      : labels.newQuestion(excerpt(wordingOf(question, labels)));
  useAnnouncements(question, arrival, outcomeOf(question, labels));
  return card;
}
