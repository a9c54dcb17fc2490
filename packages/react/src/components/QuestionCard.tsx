"use client";
import type { QuestionKind } from "askback";
import { forwardRef } from "react";
import { isKnownKind } from "#core/question/kinds";
import { useCard } from "../hooks/use-card";
import { unknownKindLabels } from "../labels/unknown-kind";
import { splitCallbacks } from "../lib/question-props";
import { useLabels } from "../lib/settings";
import { ApprovalCard } from "./ApprovalCard";
import { AskUserCard } from "./AskUserCard";
import { Card } from "./cards/Card";
import type { CardProps, RenderQuestion } from "./cards/types";
import { PauseCheckpoint } from "./PauseCheckpoint";
import { PlanReview } from "./PlanReview";

const CARDS: Record<QuestionKind, typeof AskUserCard> = {
  ask: AskUserCard,
  form: AskUserCard,
  checkpoint: PauseCheckpoint,
  approval: ApprovalCard,
  review: PlanReview,
};

/** A newer server may send a kind that this version does not know. It may guard something, so nothing answers it. */
const UnknownCard = forwardRef<HTMLDivElement, CardProps>(function UnknownCard(props, ref) {
  const card = useCard(props);
  const { unknownKind } = useLabels(unknownKindLabels);
  return <Card props={props} rootRef={ref} card={card} subject={<p data-askback="alert">{unknownKind}</p>} />;
});

export interface QuestionCardProps extends CardProps {
  /** Draws your own card. Where it returns `undefined`, the standard one is drawn. @default none */
  renderQuestion?: RenderQuestion;
}

/** Draws any question with the card for its kind. */
export const QuestionCard = forwardRef<HTMLDivElement, QuestionCardProps>(function QuestionCard(
  { renderQuestion, ...props },
  ref,
) {
  const { question } = props;
  const [callbacks] = splitCallbacks(props);
  const own = renderQuestion?.(question, { question, ...callbacks });
  if (own !== undefined) return own;
  const Standard = isKnownKind(question) ? CARDS[question.kind] : UnknownCard;
  return <Standard {...props} ref={ref} />;
});
