import type { CardState } from "../../lib/card-state";
import { outcomeOf, wordingOf } from "../../lib/outcome";
import { isDecided } from "../../lib/unsent";
import { Markdown } from "../../markdown/Markdown";
import { ApprovalRecord } from "../cards/ApprovalCall";
import { DiffView } from "../cards/DiffView";
import { FormRecord } from "../cards/FormRecord";
import { Abridged, Folded, Leftovers, StatusIcon } from "../cards/Receipt";
import { Requester } from "../people/Requester";
import { sharedTextOf } from "./members";

/** A receipt with more rows than this folds behind its summary. */
const MOST_ROWS = 5;
/** Calls take several lines each, and their shared text and the summary already say what happened. */
const MOST_CALLS = 3;

/** How the questions closed, as in "Approved: 18 · Rejected: 2". */
export function summaryOf(cards: CardState[]): string {
  const outcomes = cards.map(({ question, labels }) => outcomeOf(question, labels));
  const countOf = (outcome: string) => `${outcomes.filter((other) => other === outcome).length}`;
  const [{ labels }] = cards as [CardState];
  return [...new Set(outcomes)].map((outcome) => labels.withDetail(outcome, countOf(outcome))).join(" · ");
}

export function BatchReceipt({ cards }: { cards: CardState[] }) {
  const [first] = cards as [CardState];
  const sharedText = sharedTextOf(cards);
  const rows = (
    <ul data-askback="rows">
      {cards.map((card) => (
        <ClosedRow key={card.question.id} card={card} showsText={!sharedText} />
      ))}
    </ul>
  );
  const needsALook = cards.some((card) => card.unsent || (card.late && isDecided(card.question)));
  const folds = cards.length > (sharedText ? MOST_CALLS : MOST_ROWS) && !needsALook;
  if (!folds && !sharedText)
    return (
      <div data-askback="receipt" data-batch="">
        {rows}
      </div>
    );

  const anyAnswered = cards.some(({ question }) => question.status === "answered");
  return (
    <div data-askback="receipt">
      <StatusIcon status={anyAnswered ? "answered" : first.question.status} />
      {sharedText && <Markdown text={sharedText} />}
      {folds ? (
        <Folded summary={<span data-askback="outcome">{summaryOf(cards)}</span>}>{rows}</Folded>
      ) : (
        rows
      )}
    </div>
  );
}

/** One closed question of a batch. */
export function ClosedRow({ card, showsText }: { card: CardState; showsText: boolean }) {
  const { question, labels } = card;
  const outcome = outcomeOf(question, labels);
  const detail =
    question.kind === "ask" && question.answer ? [question.answer].flat().join(", ") : question.feedback;
  return (
    <li data-askback="row" data-status={question.status}>
      <StatusIcon status={question.status} />
      <div data-askback="row-text">
        {showsText && (
          <div data-askback="row-question">
            <Markdown text={wordingOf(question, labels)} />
          </div>
        )}
        <Requester card={card} />
        <div data-askback="outcome">
          <Abridged text={detail ? labels.withDetail(outcome, detail) : outcome} />
          {question.assignee && question.closedBy && (
            <span data-askback="hint"> {labels.closedBy(question.closedBy)}</span>
          )}
        </div>
        {question.kind === "form" && question.answer && (
          <FormRecord schema={question.schema} values={question.answer} />
        )}
        {question.kind === "approval" && (
          <ApprovalRecord question={question} diff={question.diff && <DiffView diff={question.diff} />} />
        )}
        <Leftovers card={card} />
      </div>
    </li>
  );
}
