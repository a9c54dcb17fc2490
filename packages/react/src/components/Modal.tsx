"use client";
import type { Item, Question } from "askback";
import { forwardRef, useEffect, useId, useRef, type HTMLAttributes, type ReactNode } from "react";
import { useModalQueue } from "../hooks/use-modal-queue";
import { cardLabels } from "../labels/cards";
import { modalLabels } from "../labels/modal";
import { liveRegion, useLiveRegion } from "../lib/announce";
import { DraftScope } from "../lib/drafts";
import { useBrowserLayoutEffect, useHydrated } from "../lib/hydrated";
import { ChatPaused, useLabels, useRootProps } from "../lib/settings";
import { isClosedByMessage } from "../lib/superseding";
import { Button } from "./cards/controls";
import { Dialog } from "./cards/Dialog";
import type { QuestionProps, RenderQuestion } from "./cards/types";
import { QuestionGroup } from "./QuestionGroup";

export interface ModalProps extends HTMLAttributes<HTMLDivElement> {
  /** What `useAgent` or `useAskUser` returns, or any object with `pending`, `answer` and `decline`. */
  chat: {
    pending: Question[];
    answer: QuestionProps["onAnswer"];
    decline: QuestionProps["onDecline"];
    extend?: QuestionProps["onExtend"];
    /** Offers Withdraw on an assigned or background question. */
    withdraw?: QuestionProps["onWithdraw"];
    /** Lets a draft be sent as a message after its question has closed. */
    send?: QuestionProps["onSend"];
    /** Tells how a question closed elsewhere. */
    items?: Item[];
    earlierQuestions?: Question[];
    /** Empty in a chat with no agent, where nobody would read a message. */
    agent?: string;
    activeRun?: { paused: boolean };
  };
  /** Controls the modal. It shows only while there is a question. @default opens for each new question */
  open?: boolean;
  /** Called with `true` for a new question, and with `false` when it is dismissed or none is left. @default none */
  onOpenChange?: (open: boolean) => void;
  /** Draws your own card. Where it returns `undefined`, the standard one is drawn. @default none */
  renderQuestion?: RenderQuestion;
  /** Where the portal goes. @default document.body */
  container?: Element | null;
  /** Drawn below the card. @default none */
  children?: ReactNode;
}

/** Shows a chat's pending questions in a dialog, one card at a time. Closing it answers nothing. */
export const Modal = forwardRef<HTMLDivElement, ModalProps>(function Modal(props, ref) {
  return (
    <DraftScope>
      <ScopedModal {...props} ref={ref} />
    </DraftScope>
  );
});

const ScopedModal = forwardRef<HTMLElement, ModalProps>(function ScopedModal(
  { chat, open, onOpenChange, renderQuestion, container, children, ...rest },
  ref,
) {
  const labels = useLabels(modalLabels);
  const { unsentDraft } = useLabels(cardLabels);
  const root = useRootProps();
  const queue = useModalQueue({
    pending: chat.pending,
    items: chat.items,
    earlierQuestions: chat.earlierQuestions,
    open,
    onOpenChange,
    renderQuestion,
  });
  const { questions, count } = queue;
  const shownId = questions[0]?.id;
  const visible = useHydrated() && queue.visible;
  const { reopenButton, rememberOpener } = useFocusReturn(visible);
  const heading = useRef<HTMLHeadingElement>(null);
  const titleId = useId();
  useLiveRegion();

  // The heading takes focus for each card, so that no stray key lands on a control.
  useBrowserLayoutEffect(() => {
    if (!visible) return;
    heading.current?.focus();
    liveRegion();
  }, [visible, shownId]);

  // A message would close whatever else waits, as if it answered that.
  const mayBeSent = chat.agent !== "" && !chat.pending.some(isClosedByMessage);

  if (!visible) {
    return (
      shownId !== undefined &&
      open === undefined && (
        <button
          {...root}
          ref={reopenButton}
          type="button"
          data-askback="button"
          data-variant="primary"
          data-reopen=""
          aria-haspopup="dialog"
          onClick={queue.show}
        >
          {count ? labels.reopen(count) : unsentDraft}
        </button>
      )
    );
  }
  return (
    <Dialog
      aria-labelledby={titleId}
      {...root}
      {...rest}
      ref={ref}
      data-askback="modal"
      container={container}
      onOpen={rememberOpener}
      onDismiss={queue.dismiss}
    >
      <div data-askback="modal-header">
        <h2 id={titleId} ref={heading} tabIndex={-1} data-askback="modal-title">
          {labels.modalTitle(count)}
        </h2>
        <Button variant="quiet" data-size="small" onClick={queue.dismiss}>
          {labels.close}
        </Button>
      </div>
      <ChatPaused.Provider value={!!chat.activeRun?.paused}>
        <QuestionGroup
          key={shownId}
          questions={questions}
          onAnswer={chat.answer}
          onDecline={chat.decline}
          onExtend={chat.extend}
          onWithdraw={chat.withdraw}
          onSend={mayBeSent ? chat.send : undefined}
          renderQuestion={renderQuestion}
        />
      </ChatPaused.Provider>
      {children}
    </Dialog>
  );
});

/** When the dialog closes, puts focus back where it came from, or else on the nearest thing to that. */
function useFocusReturn(visible: boolean) {
  const reopenButton = useRef<HTMLButtonElement>(null);
  const openers = useRef<{ last?: Element | null; earlier?: Element | null }>({});

  useEffect(() => {
    const { last, earlier } = openers.current;
    if (visible || last === undefined) return;
    // The opener may be gone by now, as a button that only opens a question is once that has its answer.
    const composer = document.querySelector("[data-askback=panel-composer] textarea");
    for (const element of [last, reopenButton.current, earlier, composer]) {
      (element as HTMLElement | null)?.focus();
      if (document.activeElement !== document.body) break;
    }
    openers.current = { earlier: last === document.body ? earlier : last };
  }, [visible]);

  function rememberOpener(opener: Element | null) {
    // StrictMode opens the dialog twice, and by the second time focus has moved.
    openers.current.last ??= opener;
  }
  return { reopenButton, rememberOpener };
}
