"use client";
import { forwardRef, useId } from "react";
import { useCard } from "../hooks/use-card";
import { approvalLabels } from "../labels/approval";
import { YES } from "../lib/card-state";
import { useLabels, useLocale } from "../lib/settings";
import type { Edit } from "./cards/approval-edit";
import { ALWAYS, ApprovalCall, ApprovalRecord, grantText, isEditing } from "./cards/ApprovalCall";
import { Card, expectKind } from "./cards/Card";
import { Button, FormUnavailable } from "./cards/controls";
import { ApproveButton, DangerBadge } from "./cards/gate-parts";
import { Exact } from "./cards/JsonView";
import type { CardProps } from "./cards/types";
import { useRejectReason } from "./cards/use-reject-reason";
import { LoadedDiff } from "./LoadedDiff";
import { useExtras } from "./use-extras";

/** Draws an `approval`, and its receipt. `children` take the place of the standard view of the input. */
export const ApprovalCard = forwardRef<HTMLDivElement, CardProps>(function ApprovalCard(props, ref) {
  const card = useCard(props);
  const labels = useLabels(approvalLabels);
  const question = expectKind(card.question, "ApprovalCard", "approval");
  const locale = useLocale();
  const editing = isEditing(card);
  const { code: extras, failed } = useExtras(editing);
  const diff = question.diff && <LoadedDiff diff={question.diff} />;
  const reason = useRejectReason(card.note, (note) => card.edit({ note }, () => true));
  const grantId = useId();
  // A grant is for calls like the one that was proposed, so it cannot go with an edit.
  const offersGrant = !!question.remember && !editing;

  function approve() {
    // An edit that cannot be read yet must not turn into a yes to the unedited input.
    const reading =
      card.draft === undefined ? YES : extras?.readEdit(question, card.draft as Edit, locale, labels);
    if (reading) void card.answer(reading, ["note"]);
  }

  return (
    <Card
      props={props}
      rootRef={ref}
      card={card}
      detail={question.remembered && question.remember !== true ? question.remember : question.feedback}
      tone={question.tone}
      badge={<DangerBadge question={question} />}
      record={<ApprovalRecord question={question} diff={diff} />}
      subject={
        <>
          {question.interrupted && (
            <p data-askback="alert" data-tone="warning">
              {labels.interrupted}
            </p>
          )}
          <ApprovalCall
            card={card}
            question={question}
            diff={diff}
            editor={extras && <extras.ApprovalEditor card={card} question={question} />}
          >
            {props.children}
          </ApprovalCall>
          {failed && <FormUnavailable />}
        </>
      }
      controls={
        <>
          {card.canDecline && reason.box}
          {offersGrant && (
            <p data-askback="hint" id={grantId}>
              <Exact text={grantText(question, labels)} />
            </p>
          )}
        </>
      }
      actions={
        <>
          {card.canDecline && reason.button}
          {card.canDecline && (
            <Button onClick={() => card.decline(card.note, ["draft"])}>{labels.reject}</Button>
          )}
          {offersGrant && (
            <Button aria-describedby={grantId} onClick={() => card.answer(ALWAYS, ["note"])}>
              {labels.alwaysAllow}
            </Button>
          )}
          <ApproveButton question={question} onClick={approve} />
        </>
      }
    />
  );
});
