import { useEffect, useMemo, useSyncExternalStore, type RefObject } from "react";
import { useSettings } from "../lib/settings";

declare const process: { env: { NODE_ENV?: string } };

const HINT =
  "askback: a card ignores input for a moment after it appears. In tests, wrap it in <AskbackProvider inputGuardMs={0}>.";

/**
 * For a moment after a card appears, or one of its controls slides under a resting pointer, a click or a
 * key was meant for something else. `active` is for drawing; handlers ask `refuses`, which is never behind.
 * A card whose `contents` change counts as having appeared again.
 */
export function useInputGuard(card: RefObject<HTMLElement | null>, contents?: string) {
  const { inputGuardMs = 500 } = useSettings();
  // eslint-disable-next-line react-hooks/exhaustive-deps -- Other contents need a guard of their own.
  const guard = useMemo(() => createGuard(inputGuardMs), [inputGuardMs, contents]);
  useEffect(() => guard.watch(card.current), [guard, card]);
  return {
    active: useSyncExternalStore(guard.subscribe, guard.isActive, guard.isActive),
    refuses(event: { isTrusted: boolean }) {
      // A test clicks sooner than any person, and would fail with no hint. Bundlers drop this.
      if (guard.isActive() && !event.isTrusted && process.env.NODE_ENV === "test") console.warn(HINT);
      return guard.isActive();
    },
  };
}

function createGuard(ms: number) {
  let cause: "appeared" | "moved" | undefined = ms > 0 ? "appeared" : undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let notify: (() => void) | undefined;
  let last: PointerEvent | undefined;
  let restedAt: PointerEvent | undefined;

  function set(next?: typeof cause) {
    cause = next;
    clearTimeout(timer);
    if (next) timer = setTimeout(() => set(), ms);
    notify?.();
  }

  return {
    isActive: () => !!cause,
    subscribe(listener: () => void) {
      notify = listener;
      return () => (notify = undefined);
    },
    watch(card: HTMLElement | null) {
      if (!card || !(ms > 0)) return;
      const onPointer = (event: PointerEvent) => {
        const control = controlOf(event);
        if (event.type === "pointerover") {
          if (
            !cause &&
            last &&
            control &&
            control !== controlOf(last) &&
            card.contains(control) &&
            isAtRest(event, last)
          ) {
            restedAt = event;
            set("moved");
          }
          return;
        }
        // Whoever moves the pointer on is aiming afresh.
        if (cause === "moved" && restedAt && distance(event, restedAt) > 8) set();
        last = event;
      };
      const options = { capture: true, passive: true };
      const listeners = [
        ["pointerover", onPointer],
        ["pointermove", onPointer],
        ["pointerdown", onPointer],
        // Scrolling is the person's own doing.
        ["wheel", () => (last = undefined)],
      ] as [string, EventListener][];
      for (const [type, listener] of listeners) card.ownerDocument.addEventListener(type, listener, options);
      set(cause);
      return () => {
        for (const [type, listener] of listeners)
          card.ownerDocument.removeEventListener(type, listener, options);
        clearTimeout(timer);
      };
    },
  };
}

const controlOf = (event: Event) =>
  (event.target as Element | null)?.closest?.("button,[data-askback=choice]");

const distance = (a: PointerEvent, b: PointerEvent) =>
  Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** A finger has no resting place, so for touch it means the second tap of a double tap. */
const isAtRest = (event: PointerEvent, last: PointerEvent) =>
  event.pointerType === "touch"
    ? event.timeStamp - last.timeStamp < 400 && distance(event, last) < 20
    : distance(event, last) === 0;
