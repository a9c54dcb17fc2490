import { memo, useState, type MouseEvent } from "react";
import { flushSync } from "react-dom";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { rowsOf, useCards, type RowData } from "./group-rows";
import { drawsTheSame, Row } from "./Row";
import type { PanelChat, RowView } from "./types";

/** React and the browser both skip a block that did not change, so a delta costs one block at any length. */
const BLOCK = 32;
/** How many blocks are drawn on opening, and added by "Show earlier messages". */
const PAGE = 40;

interface BlockProps {
  rows: RowData[];
  view: RowView;
  /** Lets the browser skip it while it is out of sight. Search and screen readers still reach it. */
  old: boolean;
}

const Block = memo(
  function Block({ rows, view, old }: BlockProps) {
    return (
      <div data-askback="panel-block" data-old={old ? "" : undefined}>
        {rows.map((row) => (
          <Row key={row.items[0].type + row.items[0].id} row={row} view={view} />
        ))}
      </div>
    );
  },
  (before, after) =>
    before.old === after.old &&
    before.rows.length === after.rows.length &&
    after.rows.every((row, index) =>
      drawsTheSame({ row: before.rows[index] as RowData, view: before.view }, { row, view: after.view }),
    ),
);

/** The newest of a chat's items, and a button that shows earlier ones. */
export function Rows({ chat, view }: { chat: PanelChat; view: RowView }) {
  const { items, pending } = chat;
  const labels = useLabels(panelLabels);
  const cards = useCards(items, view.revision.renderQuestion);
  const count = Math.ceil(items.length / BLOCK);
  const [first, setFirst] = useState(Math.max(0, count - PAGE));
  // A pending question is always drawn, however far back it is.
  const oldest = first && pending[0] ? items.findIndex(({ id }) => id === pending[0]?.id) : -1;
  if (oldest >= 0 && oldest < first * BLOCK) setFirst(Math.floor(oldest / BLOCK));
  else if (first && first >= count) setFirst(0);

  /** Browsers do not keep the reader's place when content is added at the very top. */
  function showEarlier({ currentTarget: button }: MouseEvent<HTMLElement>) {
    const viewport = button.closest("[data-askback=panel-scroll]") as HTMLElement;
    const fromEnd = viewport.scrollHeight - viewport.scrollTop;
    viewport.focus({ preventScroll: true });
    flushSync(() => setFirst(Math.max(0, first - PAGE)));
    viewport.scrollTop = viewport.scrollHeight - fromEnd;
  }

  const blocks = new Map<number, RowData[]>();
  for (const row of rowsOf(chat, first * BLOCK, cards)) {
    const number = Math.floor(row.index / BLOCK);
    if (!blocks.has(number)) blocks.set(number, []);
    blocks.get(number)?.push(row);
  }
  return (
    <>
      {first > 0 && (
        <button type="button" data-askback="button" data-variant="quiet" onClick={showEarlier}>
          {labels.showEarlier}
        </button>
      )}
      {[...blocks].map(([number, rows], position) => (
        <Block key={number} rows={rows} view={view} old={position < blocks.size - 2} />
      ))}
    </>
  );
}
