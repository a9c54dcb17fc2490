import { peopleLabels } from "../../labels/people";
import type { CardState } from "../../lib/card-state";
import { useLabels } from "../../lib/settings";
import { Exact } from "../cards/JsonView";
import { Abridged } from "../cards/Receipt";
import { nameOf } from "./names";
import { isOwner } from "./use-standing";

/** Whose request it is, for anyone but that person. A receipt keeps the reason, which tells it from the next. */
export function Requester({ card }: { card: CardState }) {
  const labels = useLabels(peopleLabels);
  const { question } = card;
  if (!question.requestedBy || isOwner(card)) return null;
  const isGate = question.kind === "approval" || question.kind === "review";
  return (
    <>
      <p data-askback="requester">
        <Exact text={labels.requestedBy(nameOf(question.requestedBy))} />
      </p>
      {isGate && question.status !== "pending" && question.reason && (
        <blockquote data-askback="reason">
          <Abridged text={question.reason} />
        </blockquote>
      )}
    </>
  );
}
