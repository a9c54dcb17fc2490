import { batchLabels } from "../../labels/batch";
import type { CardState } from "../../lib/card-state";
import { useLabels, useLocale } from "../../lib/settings";
import { isSeen } from "./members";

interface StepsProps {
  cards: CardState[];
  /** Absent on the overview. */
  current: CardState | undefined;
  isReady: (card: CardState) => boolean;
  onPick: (card: CardState | undefined) => void;
}

/** A button for each question, by its `header`, and one for the overview. */
export function Steps({ cards, current, isReady, onPick }: StepsProps) {
  const labels = useLabels(batchLabels);
  const locale = useLocale();

  const step = (card: CardState | undefined, name: string, state?: "answered" | "skipped") => (
    <button
      key={card?.question.id ?? ""}
      type="button"
      data-askback="step"
      data-state={state}
      aria-current={card === current ? "step" : undefined}
      aria-label={card && state && card.labels.withDetail(name, card.labels[state])}
      onClick={() => onPick(card)}
    >
      <bdi>{name}</bdi>
    </button>
  );

  function stateOf(card: CardState) {
    if (card.excluded) return "skipped";
    return isSeen(card) && isReady(card) ? "answered" : undefined;
  }

  return (
    <div data-askback="steps" role="group" aria-label={labels.steps}>
      {cards.map((card, index) =>
        step(
          card,
          card.question.header || labels.questionNumber((index + 1).toLocaleString(locale)),
          stateOf(card),
        ),
      )}
      {step(undefined, labels.overview)}
    </div>
  );
}
