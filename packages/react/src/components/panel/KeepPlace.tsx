import { Component, type ContextType, type ReactNode } from "react";
import { Viewport } from "./Scroller";

interface KeepPlaceProps {
  /** The position of the first item that is drawn. */
  from: number;
  children: ReactNode;
}

interface Place {
  row: Element;
  top: number;
  hadFocus: boolean;
}

/** The first row that reaches into the box. It looks only inside one block, since the browser may have skipped others. */
function firstRowInView(box: Element): Element | undefined {
  const { top } = box.getBoundingClientRect();
  const reachesIn = (element: Element) => element.getBoundingClientRect().bottom > top;
  const block = [...box.querySelectorAll("[data-askback=panel-block]")].find(reachesIn);
  return [...(block?.children ?? [])].find(reachesIn) ?? block;
}

/**
 * Holds what the reader sees still, when rows are added above it. Browsers do not do so at the very top, and some
 * not at all. It is a class, because no hook can measure just before React changes the page.
 */
export class KeepPlace extends Component<KeepPlaceProps> {
  static override contextType = Viewport;

  get box() {
    return (this.context as ContextType<typeof Viewport>)?.current;
  }

  override getSnapshotBeforeUpdate(before: KeepPlaceProps): Place | null {
    const { box } = this;
    const row = box && before.from !== this.props.from && firstRowInView(box);
    if (!row) return null;
    return { row, top: row.getBoundingClientRect().top, hadFocus: box.contains(document.activeElement) };
  }

  override componentDidUpdate(_props: unknown, _state: unknown, place: Place | null) {
    const { box } = this;
    if (!box || !place?.row.isConnected) return;
    // Measured first, since that is when a browser makes its own correction.
    const moved = place.row.getBoundingClientRect().top - place.top;
    box.scrollTop += moved;
    // The button that had focus goes with the last page.
    if (place.hadFocus && !box.contains(document.activeElement)) box.focus({ preventScroll: true });
  }

  override render() {
    return this.props.children;
  }
}
