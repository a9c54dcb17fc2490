"use client";
import { forwardRef } from "react";
import { checkReview } from "#core/question/check-gate";
import { useCard } from "../hooks/use-card";
import { reviewLabels } from "../labels/review";
import { useLabels } from "../lib/settings";
import { Markdown } from "../markdown/Markdown";
import { Card, expectKind } from "./cards/Card";
import { Button, labelledIssue } from "./cards/controls";
import { Field } from "./cards/Field";
import { ApproveButton, DangerBadge, Reason } from "./cards/gate-parts";
import { PlanView } from "./cards/PlanView";
import { FOLD, Folded } from "./cards/Receipt";
import type { CardProps } from "./cards/types";
import { LoadedDiff } from "./LoadedDiff";

/** Draws a `review`, with its plan if it has one, and its receipt. */
export const PlanReview = forwardRef<HTMLDivElement, CardProps>(function PlanReview(props, ref) {
  const card = useCard(props);
  const labels = useLabels(reviewLabels);
  const question = expectKind(card.question, "PlanReview", "review");
  // On a receipt, a short text says more of what was asked than a title such as "Review" does.
  const textAlone = question.status !== "pending" && !question.plan && question.text.length <= FOLD;
  const title = (!textAlone && labels.reviewTitle(question)) || undefined;
  const plan = question.plan && (
    <PlanView
      plan={question.plan}
      previous={question.previousPlan}
      showSummary={!question.text.includes(question.plan.summary)}
    />
  );
  const diff = question.diff && <LoadedDiff diff={question.diff} />;
  const body = title && title !== question.text;

  // Without feedback, a refusal would stop the run.
  const requestChanges = () =>
    card.note.trim() ? card.decline(card.note) : card.refuse([labelledIssue(labels.feedbackRequired)]);

  return (
    <Card
      props={props}
      rootRef={ref}
      card={card}
      title={title}
      tone={question.tone}
      badge={<DangerBadge question={question} />}
      detail={question.feedback ?? question.answer?.feedback}
      record={
        (body || plan || diff) && (
          <Folded summary={labels.reviewed}>
            {body && <Markdown text={question.text} />}
            {plan}
            {diff}
          </Folded>
        )
      }
      subject={
        <>
          <Reason question={question} />
          {plan}
          {diff}
          {props.children}
        </>
      }
      controls={
        <Field label={labels.feedback} issues={card.issues}>
          {(control) => (
            <textarea
              {...control}
              data-askback="input"
              dir="auto"
              rows={2}
              value={card.note}
              onChange={({ target }) => card.edit({ note: target.value })}
            />
          )}
        </Field>
      }
      actions={
        <>
          {card.canDecline && (
            <>
              <Button variant="quiet" onClick={() => card.decline("", ["note"])}>
                {card.labels.stop}
              </Button>
              <Button onClick={requestChanges}>{labels.requestChanges}</Button>
            </>
          )}
          <ApproveButton
            question={question}
            onClick={() => card.answer(checkReview({ feedback: card.note }))}
          />
        </>
      }
    />
  );
});
