import { forwardRef, useImperativeHandle, useRef, type HTMLAttributes, type KeyboardEvent } from "react";
import { createPortal } from "react-dom";
import { useBrowserLayoutEffect } from "../../lib/hydrated";
import { takeOverPage } from "../../lib/modal-layer";

export interface DialogProps extends HTMLAttributes<HTMLElement> {
  container: Element | null | undefined;
  onDismiss: () => void;
  /** Called as it opens, with what had focus until then. */
  onOpen: (opener: Element | null) => void;
}

/** A modal dialog, open for as long as it is mounted. A click outside does nothing: it may have been meant for the page. */
export const Dialog = forwardRef<HTMLElement, DialogProps>(function Dialog(
  { container, onDismiss, onOpen, onKeyDown, ...props },
  ref,
) {
  const dialog = useRef<HTMLDialogElement>(null);
  const latest = useRef({ onDismiss, onOpen });
  useImperativeHandle(ref, () => dialog.current as HTMLElement);
  useBrowserLayoutEffect(() => {
    latest.current = { onDismiss, onOpen };
  });
  useBrowserLayoutEffect(() => {
    const opener = document.activeElement;
    const release = takeOverPage(dialog.current as HTMLDialogElement, () => latest.current.onDismiss());
    latest.current.onOpen(opener);
    return release;
  }, [container]);

  return createPortal(
    <>
      <div
        data-askback="overlay"
        data-page-agent-ignore="true"
        onMouseDown={(event) => event.preventDefault()}
      />
      <dialog
        role="dialog"
        aria-modal
        tabIndex={-1}
        data-state="open"
        {...props}
        ref={dialog}
        onKeyDown={(event) => {
          onKeyDown?.(event);
          if (event.key === "Tab") wrapFocus(event);
        }}
        // Such as Android's Back.
        onCancel={(event) => {
          if (event.target !== event.currentTarget) return;
          event.preventDefault();
          onDismiss();
        }}
      />
    </>,
    container ?? document.body,
  );
});

/** Tab goes round within the dialog. */
function wrapFocus(event: KeyboardEvent<HTMLElement>) {
  const { currentTarget: dialog, shiftKey } = event;
  const target = event.target as Element;
  const stops = [...dialog.querySelectorAll<HTMLElement>("*")].filter(
    (element) =>
      element.tabIndex >= 0 && !element.matches(":disabled") && element.getClientRects().length > 0,
  );
  const direction = shiftKey ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  if (!dialog.contains(target) || stops.some((stop) => target.compareDocumentPosition(stop) & direction))
    return;
  const otherEnd = stops.at(shiftKey ? -1 : 0);
  if (otherEnd) event.preventDefault();
  otherEnd?.focus();
}
