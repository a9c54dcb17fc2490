import type { Item } from "#core/protocol/types";
import { memo, useState, type MouseEvent } from "react";
import { flushSync } from "react-dom";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { drawsTheSame, Row } from "./Row";
import type { PanelChat, RowView } from "./types";

/** React and the browser both skip a block that did not change, so a delta costs one block at any length. */
const BLOCK = 32;
/** How many blocks are drawn on opening, and added by "Show earlier messages". */
const PAGE = 40;

interface BlockProps {
  items: Item[];
  view: RowView;
  /** Lets the browser skip it while it is out of sight. Search and screen readers still reach it. */
  old: boolean;
}

const Block = memo(
  function Block({ items, view, old }: BlockProps) {
    return (
      <div data-askback="panel-block" data-old={old ? "" : undefined}>
        {items.map((item) => (
          <Row key={item.type + item.id} item={item} view={view} />
        ))}
      </div>
    );
  },
  (before, after) =>
    before.old === after.old &&
    before.items.length === after.items.length &&
    after.items.every(
      (item, index) => item === before.items[index] && drawsTheSame(item, before.view, after.view),
    ),
);

export function Transcript({ chat: { items, pending }, view }: { chat: PanelChat; view: RowView }) {
  const labels = useLabels(panelLabels);
  const count = Math.ceil(items.length / BLOCK);
  const [first, setFirst] = useState(Math.max(0, count - PAGE));
  // A pending question is always drawn, however far back it is.
  const oldest = first && pending[0] ? items.findIndex(({ id }) => id === pending[0]?.id) : -1;
  if (oldest >= 0 && oldest < first * BLOCK) setFirst(Math.floor(oldest / BLOCK));
  else if (first && first >= count) setFirst(0);

  /** Browsers do not keep the reader's place when content is added at the very top. */
  function showEarlier({ currentTarget: button }: MouseEvent<HTMLElement>) {
    const block = button.nextElementSibling as HTMLElement;
    const viewport = button.closest("[data-askback=panel-scroll]") as HTMLElement;
    const { top } = block.getBoundingClientRect();
    viewport.focus({ preventScroll: true });
    flushSync(() => setFirst(Math.max(0, first - PAGE)));
    const moved = block.getBoundingClientRect().top - top;
    viewport.scrollTop += moved;
  }

  const blocks = [];
  for (let index = first; index < count; index++) {
    const part = items.slice(index * BLOCK, (index + 1) * BLOCK);
    blocks.push(<Block key={index} items={part} view={view} old={index < count - 2} />);
  }
  return (
    <>
      {first > 0 && (
        <button type="button" data-askback="button" data-variant="quiet" onClick={showEarlier}>
          {labels.showEarlier}
        </button>
      )}
      {blocks}
    </>
  );
}
