import { useRef, useState } from "react";
import { approvalLabels } from "../../labels/approval";
import { batchLabels, type BatchLabels } from "../../labels/batch";
import { askDraft } from "../../lib/ask-draft";
import type { CardState } from "../../lib/card-state";
import { useBrowserLayoutEffect } from "../../lib/hydrated";
import { useLabels } from "../../lib/settings";
import { AskControls } from "../cards/AskControls";
import { Legend } from "../cards/Card";
import { CardForm } from "../cards/CardForm";
import { Button, reveal } from "../cards/controls";
import { FormControls } from "../cards/FormFields";
import { RichChoices } from "../cards/RichChoices";
import { useRejectReason } from "../cards/use-reject-reason";
import { Requester } from "../people/Requester";
import { isApproval, isSeen, leftOutOf, useReader } from "./members";
import { Overview } from "./Overview";
import { Steps } from "./Steps";

/** The last step, which shows all answers and lists the approvals. */
const OVERVIEW = Symbol("overview");

/** An open batch: a step for each question, then one look at everything, and one button that sends it. */
export function BatchForm({ cards }: { cards: CardState[] }) {
  const labels = useLabels(batchLabels);
  const { reject } = useLabels(approvalLabels);
  const read = useReader();
  const open = cards.filter((card) => card.mayAnswer) as [CardState, ...CardState[]];
  const { labels: words, canDecline } = open[0];
  const asks = open.filter((card) => !isApproval(card));
  const approvals = open.filter(isApproval);
  const isReady = (card: CardState) => !!card.excluded || read(card).ok;

  const [stepId, setStepId] = useState<string | typeof OVERVIEW>();
  const [moves, setMoves] = useState(0);
  // Where the current step's question has closed elsewhere, the first one that still needs an answer follows.
  const wanted = stepId === undefined ? asks[0] : asks.find(({ question }) => question.id === stepId);
  const step = stepId === OVERVIEW ? undefined : (wanted ?? asks.find((card) => !isReady(card)));
  const shownId = step?.question.id ?? OVERVIEW;
  if (shownId !== stepId) setStepId(shownId);
  const index = step ? asks.indexOf(step) : asks.length;

  function goTo(card: CardState | undefined) {
    setStepId(card?.question.id ?? OVERVIEW);
    setMoves(moves + 1);
  }

  /** Passes over steps that are done, so that a changed answer leads straight back to the overview. */
  const goOn = () => goTo(asks.slice(index + 1).find((card) => !isSeen(card) || !isReady(card)));

  function next(card: CardState) {
    const reading = read(card);
    if (!reading.ok) return card.refuse(reading.issues);
    card.edit({ excluded: false });
    goOn();
  }

  // The reason belongs to all the calls that are rejected, and is kept with the first in the list.
  const [keeper] = approvals;
  const note = approvals.find((card) => card.note)?.note ?? "";
  const reason = useRejectReason(note, (text) =>
    (approvals.find((card) => card.note) ?? keeper)?.edit({ note: text }),
  );

  const mayReject = canDecline && (asks.length === 0 || approvals.some((card) => card.excluded));

  function decline(card: CardState) {
    if (!canDecline) return;
    if (!isApproval(card)) return void card.decline("", ["draft", "note"]);
    // If only this request fails, the call that kept the reason is gone by the time that it is sent again.
    if (note) card.edit({ note });
    void card.decline(note, ["draft"]);
  }

  /** Decides the questions of this render, which are those on screen. Nothing is sent unless all are valid. */
  function submit() {
    const invalid = open.filter((card) => !isReady(card));
    for (const card of invalid) void card.answer(read(card));
    const invalidAsk = invalid.find((card) => !isApproval(card));
    if (invalidAsk) goTo(invalidAsk);
    if (invalid.length > 0) return;
    const reasonIsSent = canDecline && approvals.some((card) => card.excluded);
    for (const card of open) {
      if (card.excluded) decline(card);
      else void card.answer(read(card), isApproval(card) && reasonIsSent ? [] : leftOutOf(card));
    }
  }

  const anchor = useRef<HTMLDivElement>(null);
  useBrowserLayoutEffect(() => {
    if (moves > 0) focusStep(anchor.current);
  }, [moves]);

  const failed = open.find((card) => card.error);
  const back = index > 0 && (
    <Button variant="quiet" data-aside="back" onClick={() => goTo(asks[index - 1])}>
      {labels.back}
    </Button>
  );
  const stepActions = step && (
    <>
      {canDecline && (
        <Button
          onClick={() => {
            step.edit({ excluded: true });
            goOn();
          }}
        >
          {words.skip}
        </Button>
      )}
      <Button type="submit" variant="primary">
        {labels.next}
      </Button>
    </>
  );
  const overviewActions = (
    <>
      {canDecline && asks.length === 0 && approvals.some((card) => !card.excluded) && (
        <Button onClick={() => approvals.forEach(decline)}>
          {approvals.length > 1 ? labels.rejectAll : reject}
        </Button>
      )}
      <Button variant="primary" onClick={submit}>
        {submitText(open, labels)}
      </Button>
    </>
  );

  return (
    <CardForm
      cards={open}
      steps={asks.length > 0 && <Steps cards={asks} current={step} isReady={isReady} onPick={goTo} />}
      onSubmit={step && (() => next(step))}
      footer={
        <div data-askback="footer" ref={anchor}>
          {failed && (
            <p data-askback="alert" data-tone="danger" role="alert">
              {failed.retry ? labels.someNotSent : failed.error?.message}
            </p>
          )}
          {/* The key gives each step new buttons, so that a held Enter cannot run on from Next to Submit. */}
          <div data-askback="actions" key={index}>
            {!step && mayReject && reason.button}
            {back}
            {stepActions ?? overviewActions}
          </div>
        </div>
      }
    >
      {step ? (
        <Step key={step.question.id} card={step} onDone={goOn} />
      ) : (
        <>
          <Overview cards={cards} onChange={goTo} />
          {(mayReject || note) && reason.box}
        </>
      )}
    </CardForm>
  );
}

function Step({ card, onDone }: { card: CardState; onDone: () => void }) {
  const { question } = card;
  function choose(label: string) {
    card.edit({ ...askDraft([label]), excluded: false });
    onDone();
  }
  return (
    <>
      <Legend text={question.text} />
      <Requester card={card} />
      {question.kind === "ask" && (
        <AskControls card={card} question={question} List={RichChoices} onChoose={choose} />
      )}
      {question.kind === "form" && <FormControls card={card} schema={question.schema} />}
    </>
  );
}

/** The control that was pressed is gone. A step's first control takes over; on the overview, never a button. */
function focusStep(within: Element | null) {
  const fieldset = within?.closest("form")?.querySelector("fieldset");
  const legend = fieldset?.querySelector("legend");
  const control =
    fieldset?.querySelector<HTMLElement>("[aria-invalid=true]") ??
    fieldset?.querySelector<HTMLElement>("[data-askback=field] :is(button,input,select,textarea)");
  legend?.setAttribute("tabindex", "-1");
  const isOverview = fieldset?.querySelector("[data-askback=rows]");
  (isOverview ? legend : (control ?? legend))?.focus();
  reveal(legend);
}

function submitText(open: CardState[], labels: BatchLabels): string {
  const [{ canDecline, labels: words }] = open as [CardState];
  const approvals = open.filter(isApproval);
  if (approvals.length === 0) return words.submit;
  const approved = approvals.filter((card) => !card.excluded).length;
  const decisions = labels.approveCount(approved, canDecline ? approvals.length - approved : 0);
  return approvals.length < open.length ? labels.submitWith(decisions) : decisions;
}
