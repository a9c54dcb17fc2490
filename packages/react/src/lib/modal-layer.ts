import { isComposing } from "./keys";

/** What an app's own dialog listens for on the document, to close itself or to stop the page from scrolling. */
const OUTSIDE_EVENTS = ["pointerdown", "mousedown", "touchstart", "touchmove", "wheel", "focusin"];

/** The open dialogs, newest last. Only that one takes input. */
const dialogs: HTMLElement[] = [];
/** The attributes that were set to block the rest of the page. */
const blocked: [Element, string][] = [];

const LOCKED = "data-askback-locked";

/**
 * The stylesheet stops the page from scrolling by this mark. With `:has()` in its place, the browser would search
 * the whole page as elements come and go, as they do while a reply streams.
 */
function lockScrolling(isLocked: boolean) {
  const page = document.documentElement;
  if (!isLocked) return page.removeAttribute(LOCKED);
  if (page.hasAttribute(LOCKED)) return;
  // The room that a scrollbar took is kept, or the page would shift sideways.
  page.setAttribute(LOCKED, window.innerWidth > page.clientWidth ? "gutter" : "");
}

function blockAllButNewest() {
  lockScrolling(dialogs.length > 0);
  for (const [element, attribute] of blocked.splice(0)) element.removeAttribute(attribute);
  for (
    let inside = dialogs.at(-1);
    inside?.parentElement && inside !== document.body;
    inside = inside.parentElement
  ) {
    for (const sibling of inside.parentElement.children) {
      if (sibling === inside || sibling.matches("[aria-live],[data-askback=overlay]")) continue;
      // Testing tools know only aria-hidden. What the app has set itself is left for it to remove.
      for (const attribute of ["inert", "aria-hidden"].filter((name) => !sibling.hasAttribute(name))) {
        sibling.setAttribute(attribute, "true");
        blocked.push([sibling, attribute]);
      }
    }
  }
}

/** Opens a dialog above everything else, the app's own dialogs too, and returns the way to give the page back. */
export function takeOverPage(dialog: HTMLDialogElement, onEscape: () => void): () => void {
  const others = [...document.querySelectorAll("dialog[open],[role=dialog],[role=alertdialog]")].filter(
    (other) => other !== dialog && other.getClientRects().length > 0,
  );

  // Only the top layer lies above a native modal. Otherwise it is avoided, since it would also block the menus
  // that an app's own card puts at the end of the body.
  const isInTopLayer = others.some((other) => other.matches(":modal"));
  if (isInTopLayer) dialog.showModal();
  else dialog.open = true;
  dialogs.push(dialog);
  blockAllButNewest();

  // The dialog below would take these for input outside itself. React has seen them by then, at the portal.
  const hidden = others.length > 0 ? OUTSIDE_EVENTS : [];
  const stop = (event: Event) => event.stopPropagation();
  for (const type of hidden) document.documentElement.addEventListener(type, stop, { passive: true });

  function onKeyDown(event: KeyboardEvent) {
    const isOurs = dialog.contains(event.target as Node) || event.target === document.body;
    if (event.key !== "Escape" || !isOurs || dialogs.at(-1) !== dialog) return;
    // Caught this early, it does not close the dialog below as well.
    event.stopPropagation();
    if (isComposing(event)) return;
    event.preventDefault();
    onEscape();
  }
  window.addEventListener("keydown", onKeyDown, true);

  return () => {
    window.removeEventListener("keydown", onKeyDown, true);
    for (const type of hidden) document.documentElement.removeEventListener(type, stop);
    dialogs.splice(dialogs.indexOf(dialog), 1);
    blockAllButNewest();
    if (isInTopLayer) dialog.close();
    else dialog.open = false;
  };
}
