import type { QuestionStatus } from "askback";
import type { ReactNode } from "react";
import type { CardState } from "../../lib/card-state";
import { excerpt, shorten } from "../../lib/excerpt";
import { outcomeOf, wordingOf } from "../../lib/outcome";
import { isDecided } from "../../lib/unsent";
import { Markdown } from "../../markdown/Markdown";
import { BusyContext, Button, handOverFocus, SendError } from "./controls";

const ICONS: Record<QuestionStatus, string> = {
  pending: "",
  answered: "m5.2 8.2 2 2 3.6-4",
  declined: "m6 6 4 4m0-4-4 4",
  timed_out: "M8 4.5V8l2.2 1.5",
  superseded: "M5 8h6M8.5 5.5 11 8l-2.5 2.5",
  cancelled: "M5.5 8h5",
};

/** A text longer than this folds away, so that a receipt stays short. */
export const FOLD = 160;

export interface ReceiptProps {
  card: CardState;
  /** Plain text that stands for the question. */
  title?: string;
  /** The answer in words. @default the question's feedback */
  detail?: string;
  /** What the receipt shows below its outcome. */
  record?: ReactNode;
  /** Whose request it is. */
  requester?: ReactNode;
  /** Who closed it, in words. @default the question's `closedBy` */
  deciders?: string;
}

export function Receipt({
  card,
  title,
  detail = card.question.feedback,
  record,
  requester,
  deciders = card.question.closedBy,
}: ReceiptProps) {
  const { question, labels } = card;
  const outcome = outcomeOf(question, labels);
  const asked = title || wordingOf(question, labels);
  return (
    <div data-askback="receipt">
      <StatusIcon status={question.status} />
      {asked.length > FOLD ? (
        <Folded summary={excerpt(asked, FOLD / 2)}>
          <Markdown text={asked} />
        </Folded>
      ) : (
        <Markdown text={asked} />
      )}
      {requester}
      <div data-askback="outcome">
        <Abridged text={detail ? labels.withDetail(outcome, detail) : outcome} />
        {question.assignee && deciders && <span data-askback="hint"> {labels.closedBy(deciders)}</span>}
      </div>
      {record}
      <Leftovers card={card} />
    </div>
  );
}

export function StatusIcon({ status }: { status: QuestionStatus }) {
  return (
    <svg
      data-askback="icon"
      data-status={status}
      viewBox="0 0 16 16"
      width="16"
      height="16"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.3"
      strokeLinecap="round"
      aria-hidden
    >
      <circle cx="8" cy="8" r="7" />
      <path d={ICONS[status]} />
    </svg>
  );
}

/** What this person meant to say, where the question closed without it. */
export function Leftovers({ card }: { card: CardState }) {
  const { labels, unsent } = card;
  const reuse = card.moveUnsent ?? card.sendUnsent;
  return (
    <BusyContext.Provider value={card.submitting}>
      {card.late && isDecided(card.question) && (
        <p data-askback="alert" data-tone="warning" role="alert">
          {labels.decidedFirst}
        </p>
      )}
      {unsent && (
        <div data-askback="alert" data-unsent="">
          <Abridged text={labels.withDetail(labels.unsentDraft, unsent)} />
          {reuse && (
            <Button data-size="small" onClick={(event) => handOverFocus(event.currentTarget, reuse)}>
              {card.moveUnsent ? labels.moveDraft : labels.sendDraft}
            </Button>
          )}
        </div>
      )}
      {unsent && !card.unconfirmed && <SendError card={card} />}
    </BusyContext.Provider>
  );
}

/** Plain text, which folds behind its start if it is long. */
export function Abridged({ text }: { text: string }) {
  const whole = <bdi>{text}</bdi>;
  const isLong = text.length > 2 * FOLD || text.split("\n").length > 8;
  return isLong ? <Folded summary={shorten(text.replace(/\s+/g, " "), FOLD / 2)}>{whole}</Folded> : whole;
}

export function Folded({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  return (
    <details data-askback="details">
      <summary data-askback="summary">
        <bdi>{summary}</bdi>
      </summary>
      {children}
    </details>
  );
}
