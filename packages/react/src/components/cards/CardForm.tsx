import { useContext, useRef, type ReactNode, type SyntheticEvent } from "react";
import { deadlineOf } from "../../hooks/use-card";
import { useInputGuard } from "../../hooks/use-input-guard";
import type { CardState } from "../../lib/card-state";
import { useBrowserLayoutEffect } from "../../lib/hydrated";
import { isComposing } from "../../lib/keys";
import { ChatPaused } from "../../lib/settings";
import { BusyContext, reveal } from "./controls";
import { Countdown } from "./Countdown";

interface CardFormProps {
  /** The open questions on this card. If they change, it ignores input for a moment, as a new card does. */
  cards: [CardState, ...CardState[]];
  /** Stands beside the name of who asks. */
  badge?: ReactNode;
  /** Stays in view above the part that scrolls. */
  steps?: ReactNode;
  /** The id of what describes the legend. */
  describedBy?: string;
  /** A legend, and what belongs under it. */
  children: ReactNode;
  footer: ReactNode;
  /** What Enter does. An approval has none. */
  onSubmit?: () => void;
}

/** An open card: who asks and the countdown, a body that scrolls, and the guard against stray input. */
export function CardForm({ cards, badge, steps, describedBy, children, footer, onSubmit }: CardFormProps) {
  const [{ question, labels, mayAnswer }] = cards;
  const form = useRef<HTMLFormElement>(null);
  const guard = useInputGuard(form, cards.map((card) => card.question.id).join());
  const paused = useContext(ChatPaused);
  const submitting = cards.some((card) => card.submitting);
  const refusals = cards.reduce((sum, card) => sum + (card.refusals ?? 0), 0);

  useBrowserLayoutEffect(() => {
    const element = form.current;
    // Runs while the form is still in the page, which is the last chance to see where focus was.
    return () => {
      if (element?.contains(document.activeElement)) element.parentElement?.focus({ preventScroll: true });
    };
  }, []);

  useBrowserLayoutEffect(() => {
    if (!refusals || !form.current?.parentElement?.contains(document.activeElement)) return;
    const control = form.current.querySelector<HTMLElement>("[aria-invalid=true]");
    control?.focus();
    // Focus brings only the control into view, not its label or its issue.
    reveal(control?.closest("[data-askback=field]"));
  }, [refusals]);

  const swallow = (event: SyntheticEvent) => {
    event.preventDefault();
    event.stopPropagation();
  };

  const ignoreWhileBusy = (event: SyntheticEvent) => {
    const onControl = (event.target as Element).closest("button,[type=checkbox],[data-askback=choice]");
    if (onControl && (guard.refuses(event) || submitting)) swallow(event);
  };

  return (
    <form
      ref={form}
      data-askback="form"
      noValidate
      aria-busy={submitting || undefined}
      // An ignored press must not leave focus on a button either, where the next key would answer.
      onMouseDownCapture={ignoreWhileBusy}
      onClickCapture={ignoreWhileBusy}
      onKeyDown={(event) => {
        const inInput = (event.target as Element).matches("input");
        if (inInput && event.key === "Enter" && isComposing(event.nativeEvent)) event.preventDefault();
      }}
      onSubmit={(event) => {
        swallow(event);
        if (!guard.refuses(event)) onSubmit?.();
      }}
    >
      <BusyContext.Provider value={guard.active || submitting}>
        <div data-askback="header">
          {badge}
          {question.agentPath.length > 0 && (
            <span data-askback="asker" dir="auto">
              {labels.askedBy(question.agentTitles ?? question.agentPath)}
            </span>
          )}
          <Countdown cards={cards} />
        </div>
        {paused && deadlineOf(cards) !== null && (
          <p data-askback="alert" data-tone="warning">
            {labels.expiresWhilePaused}
          </p>
        )}
        {steps}
        <div data-askback="body" ref={focusableWhileScrolling}>
          <fieldset
            data-askback="fieldset"
            aria-disabled={(mayAnswer && guard.active) || undefined}
            aria-describedby={describedBy}
          >
            {children}
          </fieldset>
        </div>
        {footer}
      </BusyContext.Provider>
    </form>
  );
}

/** Safari does not let a keyboard into a scrolling box by itself. The observer goes when its elements do. */
function focusableWhileScrolling(body: HTMLElement | null) {
  if (!body || typeof ResizeObserver === "undefined") return;
  const observer = new ResizeObserver(() => {
    if (body.scrollHeight > body.clientHeight) body.tabIndex = 0;
    else body.removeAttribute("tabindex");
  });
  observer.observe(body);
  observer.observe(body.children[0] as Element);
}
