import { useEffect, useRef } from "react";
import { isSupersedable } from "#core/protocol/access";
import { peopleLabels } from "../../labels/people";
import { announce } from "../../lib/announce";
import type { CardState } from "../../lib/card-state";
import { useLabels } from "../../lib/settings";
import { Button, SendError } from "../cards/controls";
import { isOwner, useStanding } from "./use-standing";

/** Who has approved and who is awaited, and what is left to do for a reader who cannot answer. */
export function Standing({ card }: { card: CardState }) {
  const labels = useLabels(peopleLabels);
  const { votes, awaited, escalated, notes, mayStillReject } = useStanding(card);
  const { question, mayAnswer, onDecline, onWithdraw } = card;
  const lines = [votes, escalated, awaited].filter(Boolean);
  const mayWithdraw = onWithdraw && (question.assignee || !isSupersedable(question));
  if (lines.length + notes.length === 0 && !mayWithdraw) return null;

  // A vote that seemed to fail, or was refused as a second one, is explained by the lines above.
  const showsError = !mayAnswer && !card.unconfirmed && (card.retry || isOwner(card));
  return (
    <>
      <div data-askback="alert" data-standing="" data-waiting={mayAnswer ? undefined : ""}>
        <div>
          {lines.map((line) => (
            <div key={line}>{line}</div>
          ))}
          {notes.length > 0 && <div data-askback="hint">{notes.join(" ")}</div>}
        </div>
        {mayWithdraw && <Button onClick={() => card.takeBack(onWithdraw)}>{labels.withdraw}</Button>}
        {!mayWithdraw && mayStillReject && onDecline && (
          <Button onClick={() => card.takeBack(onDecline)}>{labels.rejectInstead}</Button>
        )}
      </div>
      {showsError && <SendError card={card} />}
    </>
  );
}

/** Speaks each vote and an escalation. What had happened when the card was first drawn is old news. */
export function StandingNews({ card }: { card: CardState }) {
  const { votes, escalated } = useStanding(card);
  const { id, status, approvals } = card.question;
  const count = approvals?.by.length;
  const told = useRef({ id, count, escalated });
  useEffect(() => {
    // The stream may tell of a vote before the reply that says whose it was.
    if (card.submitting) return;
    const before = told.current;
    told.current = { id, count, escalated };
    if (before.id !== id || status !== "pending") return;
    if (votes && count !== before.count) announce(votes, id + votes);
    if (escalated && !before.escalated) announce(escalated, id + escalated);
  });
  return null;
}
