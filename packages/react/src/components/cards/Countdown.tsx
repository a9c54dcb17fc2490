import { useDeadline, WARNING_MS } from "../../hooks/use-deadline";
import { cardLabels } from "../../labels/cards";
import type { CardState } from "../../lib/card-state";
import { useLabels, useLocale } from "../../lib/settings";
import { Button } from "./controls";

/** One countdown for all the questions on a card. Only this is drawn again each second. */
export function Countdown({ cards }: { cards: CardState[] }) {
  const labels = useLabels(cardLabels);
  const { remainingMs, canExtend } = useDeadline(cards);
  if (remainingMs === null) return null;
  return (
    <span data-askback="countdown">
      <Timer remainingMs={remainingMs} />
      {canExtend && (
        <Button variant="quiet" data-size="small" onClick={() => cards.forEach((card) => card.extend())}>
          {labels.moreTime}
        </Button>
      )}
    </span>
  );
}

export function Timer({ remainingMs }: { remainingMs: number }) {
  const labels = useLabels(cardLabels);
  const locale = useLocale();
  return (
    <span
      data-askback="timer"
      role="timer"
      aria-label={labels.timeLeft}
      data-warning={remainingMs <= WARNING_MS ? "" : undefined}
    >
      {clockText(remainingMs, locale)}
    </span>
  );
}

/** 4:59, then 1:04:59, and whole days from two days up. */
export function clockText(ms: number, locale: string | undefined): string {
  const seconds = Math.round(ms / 1000);
  const hours = Math.floor(seconds / 3600);
  if (hours >= 48)
    return Math.floor(hours / 24).toLocaleString(locale, { style: "unit", unit: "day", unitDisplay: "long" });
  return [...(hours ? [hours] : []), Math.floor(seconds / 60) % 60, seconds % 60]
    .map((part, index) => part.toLocaleString(locale, { minimumIntegerDigits: index ? 2 : 1 }))
    .join(":");
}
