import { createContext, useRef, useState, type ReactNode, type RefObject } from "react";
import type { Question } from "#core/question/types";
import { panelLabels } from "../../labels/panel";
import { useBrowserLayoutEffect } from "../../lib/hydrated";
import { useLabels } from "../../lib/settings";

/** This near the end counts as at the end, since zoom makes positions fractional. Also the room above a card. */
const SLACK = 8;
/** A card with less than this in view counts as out of sight. */
const GLIMPSE = 40;

/** A question that this reader may answer. */
const WAITING_CARD = "[data-askback=panel-question][data-waiting]";

/** The box that scrolls. */
export const Viewport = createContext<RefObject<HTMLElement | null> | undefined>(undefined);

type Hint = "questionBelow" | "questionAbove" | "jumpToLatest" | undefined;

interface Place {
  following: boolean;
  /** The scroll position, and the largest possible one, when last seen. */
  top: number;
  end: number;
  /** The card that following goes no further than. */
  held?: HTMLElement;
  /** The card that the button leads to. */
  unseen?: HTMLElement;
}

interface ScrollerProps {
  pending: Question[];
  /** A change brings the reader back to the end. */
  sent: number;
  /** A placeholder is read from its top. */
  isEmpty: boolean;
  children: ReactNode;
}

/** How far below the top of the viewport a card starts. */
const offsetOf = (card: Element, box: Element) =>
  card.getBoundingClientRect().top - box.getBoundingClientRect().top;

/**
 * Follows the end of its content, but never scrolls the start of a waiting question out of sight. Once the
 * reader scrolls away, it points to what they are missing.
 */
export function Scroller({ pending, sent, isEmpty, children }: ScrollerProps) {
  const labels = useLabels(panelLabels);
  const viewport = useRef<HTMLDivElement>(null);
  const place = useRef<Place>({ following: true, top: 0, end: 0 });
  const [hint, setHint] = useState<Hint>();

  useBrowserLayoutEffect(() => {
    place.current.following = true;
  }, [sent]);

  useBrowserLayoutEffect(() => {
    if (isEmpty) return setHint(undefined);
    const box = viewport.current as HTMLDivElement;
    const at = place.current;
    const cards = pending.length > 0 ? [...box.querySelectorAll<HTMLElement>(WAITING_CARD)] : [];
    // The chat goes on below a background approval, so following must too.
    const holding = cards.filter((card) => card.dataset.waiting !== "background");

    function update(resized: boolean) {
      const end = box.scrollHeight - box.clientHeight;
      const top = box.scrollTop;
      // Content that shrinks also moves the position up, which is not the reader's doing.
      if (top > at.top || at.top - top > Math.max(0, at.end - end)) {
        at.following = false;
        at.held = undefined;
      }
      at.following ||= top >= end - SLACK;
      if (resized && at.following) {
        at.held = holding.find((card) => card === at.held || offsetOf(card, box) >= 0);
        box.scrollTop = at.held ? top + offsetOf(at.held, box) - SLACK : end;
      }
      at.top = box.scrollTop;
      at.end = end;
      box.toggleAttribute("data-following", at.following);

      // With a card in view, the button would only cover its actions.
      const next = cards.find((card) => offsetOf(card, box) + card.offsetHeight > GLIMPSE);
      const inView = next && offsetOf(next, box) < box.clientHeight - GLIMPSE;
      at.unseen = inView ? undefined : (next ?? cards.at(-1));
      if (at.unseen) setHint(next ? "questionBelow" : "questionAbove");
      else setHint(at.following || inView ? undefined : "jumpToLatest");
    }

    // A card that closes shrinks, and the next may arrive before the browser reports either change.
    update(true);
    const onScroll = () => update(false);
    box.addEventListener("scroll", onScroll);
    // It reports after layout and before paint, so following forces no layout of its own. jsdom has none.
    const observer = typeof ResizeObserver === "undefined" ? null : new ResizeObserver(() => update(true));
    observer?.observe(box);
    observer?.observe(box.firstElementChild as Element);
    return () => {
      box.removeEventListener("scroll", onScroll);
      observer?.disconnect();
    };
  }, [pending, sent, isEmpty]);

  function jump() {
    const box = viewport.current as HTMLDivElement;
    const { unseen } = place.current;
    box.scrollTop += unseen ? offsetOf(unseen, box) - SLACK : box.scrollHeight;
    Object.assign(place.current, { following: true, held: unseen, top: box.scrollTop });
    // The button is about to go, and the keyboard should go on from where the reader lands.
    if (unseen) unseen.tabIndex = -1;
    (unseen ?? box).focus({ preventScroll: true });
  }

  return (
    <>
      <div
        ref={viewport}
        data-askback="panel-scroll"
        role="group"
        aria-label={labels.transcript}
        tabIndex={0}
      >
        <div data-askback="panel-content">
          <Viewport.Provider value={viewport}>{children}</Viewport.Provider>
        </div>
      </div>
      {hint && (
        <button type="button" data-askback="button" data-hint={hint} onClick={jump}>
          {labels[hint]}
        </button>
      )}
    </>
  );
}
