import type { FormValues } from "askback";
import { useId } from "react";
import { batchLabels } from "../../labels/batch";
import type { CardState } from "../../lib/card-state";
import { useLabels } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { Legend } from "../cards/Card";
import { Button, Issues } from "../cards/controls";
import { FormRecord } from "../cards/FormRecord";
import { Abridged } from "../cards/Receipt";
import { Requester } from "../people/Requester";
import { ApprovalRow } from "./ApprovalRow";
import { ClosedRow } from "./BatchReceipt";
import { isApproval, sharedTextOf, useReader } from "./members";

interface OverviewProps {
  /** Closed ones too, so that a row does not vanish when its question is decided elsewhere. */
  cards: CardState[];
  onChange: (card: CardState) => void;
}

/** All that the button will send: each answer, and each call. */
export function Overview({ cards, onChange }: OverviewProps) {
  const labels = useLabels(batchLabels);
  const open = cards.filter((card) => card.mayAnswer);
  const sharedText = sharedTextOf(cards);
  const title = open.every(isApproval) ? labels.approvalsTitle(open.length) : labels.overviewTitle;
  return (
    <>
      {sharedText ? <Legend text={sharedText} /> : <Legend title={title} />}
      {open[0] && <Requester card={open[0]} />}
      <ul data-askback="rows">
        {cards.map((card) => {
          const key = card.question.id;
          if (!card.mayAnswer) return <ClosedRow key={key} card={card} showsText={!sharedText} />;
          if (isApproval(card)) return <ApprovalRow key={key} card={card} showsText={!sharedText} />;
          return <AnswerRow key={key} card={card} onChange={() => onChange(card)} />;
        })}
      </ul>
    </>
  );
}

function AnswerRow({ card, onChange }: { card: CardState; onChange: () => void }) {
  const labels = useLabels(batchLabels);
  const id = useId();
  const { question } = card;
  const read = useReader();
  const reading = read(card);

  function answer() {
    if (card.excluded) return <span data-askback="hint">{card.labels.skipped}</span>;
    if (!reading.ok)
      return (
        <span data-askback="badge" data-tone="warning">
          {labels.unanswered}
        </span>
      );
    if (question.kind === "form") {
      return <FormRecord schema={question.schema} values={reading.answer as FormValues} />;
    }
    return <Abridged text={[reading.answer].flat().join(", ")} />;
  }

  return (
    <li data-askback="row">
      <div data-askback="row-text">
        <div data-askback="row-question" id={id}>
          <Markdown text={question.text} />
        </div>
        <div data-askback="outcome">{answer()}</div>
        <Issues issues={card.issues} />
        {card.error && <p data-askback="issue">{card.labels.unsentDraft}</p>}
      </div>
      <Button variant="quiet" data-size="small" aria-describedby={id} onClick={onChange}>
        {labels.change}
      </Button>
    </li>
  );
}
