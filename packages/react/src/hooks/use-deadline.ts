import { useEffect } from "react";
import { announce } from "../lib/announce";
import type { CardState } from "../lib/card-state";
import { deadlineOf } from "./use-card";
import { useCountdown } from "./use-countdown";

/** WCAG asks for at least 20 s of warning. */
export const WARNING_MS = 30_000;

/** The time until the first of these questions expires. Someone who can ask for more is warned in time. */
export function useDeadline(cards: CardState[]) {
  const remainingMs = useCountdown(deadlineOf(cards));
  const extendable = cards.find((card) => card.mayAnswer && card.canExtend);
  const id = extendable?.question.id;
  const warning = remainingMs !== null && remainingMs <= WARNING_MS && extendable?.labels.expiresSoon;
  useEffect(() => {
    if (warning) announce(warning, `${id}soon`);
  }, [id, warning]);
  return { remainingMs, canExtend: !!extendable };
}
