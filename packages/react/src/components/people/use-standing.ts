import { useContext } from "react";
import { isBackground } from "#core/protocol/access";
import { escalateAt } from "#core/question/schedule";
import { peopleLabels } from "../../labels/people";
import type { CardState } from "../../lib/card-state";
import { InInbox } from "../../lib/in-inbox";
import { useLabels, useLocale } from "../../lib/settings";
import { listNames } from "./names";

/** A question does not say who reads it. Only the chat's owner can withdraw, so that callback tells. */
export const isOwner = (card: CardState) => !!card.onWithdraw;

function hasApproved(card: CardState, isInInbox: boolean): boolean {
  const { approvals, requestedBy, escalatedAt } = card.question;
  if (card.mayAnswer || !approvals?.by.length) return false;
  if (isOwner(card)) return approvals.by.some(({ id }) => id === requestedBy?.id);
  // An inbox loses the right to answer in two ways only: by a vote, wherever it was cast, or by an escalation.
  return !!card.voted || (isInInbox && !escalatedAt);
}

function timeText(time: number, locale: string | undefined): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(locale, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

/** Where an open question stands, in words for this reader. A sentence that does not apply is `undefined`. */
export function useStanding(card: CardState) {
  const labels = useLabels(peopleLabels);
  const locale = useLocale();
  const isInInbox = useContext(InInbox);
  const { question, mayAnswer } = card;
  const { approvals, assignee, escalate, escalatedAt } = question;
  const approved = hasApproved(card, isInInbox);
  // The first assignee hears no more of it, so cannot know that it still waits, or for how many.
  const hasMovedOn = isInInbox && !mayAnswer && !approved && !!escalatedAt;

  function votes() {
    if (!approvals || hasMovedOn) return undefined;
    const missing = approvals.needed - approvals.by.length;
    if (approved) return labels.youApproved(missing);
    if (approvals.by.length === 0) return labels.approvalsNeeded(missing);
    return labels.approvedSoFar(listNames(approvals.by, locale), missing);
  }

  function whyBarred() {
    if (mayAnswer || approved || hasMovedOn) return undefined;
    if (isOwner(card)) return question.selfApproval === false ? labels.ownRequest : labels.notYours;
    // An unknown reader may be one of those who have approved.
    return approvals?.by.length ? undefined : labels.notYours;
  }

  const dueAt = escalateAt(question);
  return {
    votes: votes(),
    awaited: mayAnswer || hasMovedOn ? undefined : card.labels.waitingFor(assignee),
    escalated: escalatedAt && assignee ? labels.escalated(assignee) : undefined,
    notes: [
      whyBarred(),
      escalate && dueAt !== null && labels.escalatesAt(escalate.to, timeText(dueAt, locale)),
      isBackground(question) && (isOwner(card) || !assignee) && labels.chatGoesOn,
    ].filter(Boolean),
    // An escalation since the vote may have taken the question from this reader.
    mayStillReject: approved && (!escalatedAt || !!card.voted?.escalatedAt),
  };
}
