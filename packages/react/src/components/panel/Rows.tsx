import { memo, useMemo, useState } from "react";
import type { Item } from "#core/protocol/types";
import { LoadEarlier, ShowEarlier } from "./Earlier";
import { rowsOf, useCards, type RowData } from "./group-rows";
import { KeepPlace } from "./KeepPlace";
import { drawsTheSame, isSameView, Row } from "./Row";
import type { PanelChat, RowView } from "./types";
import { isStreaming, useOutline } from "./use-outline";
import { usePositions } from "./use-positions";
import { useShownItems } from "./use-shown-items";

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

const BlockRows = memo(
  function BlockRows({ rows, view, old }: BlockProps) {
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

/**
 * Spares a delta the comparison of each row. It cannot be part of that comparison, since React compares with the
 * props that were last drawn, and those may be an earlier list of the same rows.
 */
const Block = memo(
  function Block(props: BlockProps) {
    return <BlockRows {...props} />;
  },
  (before, after) =>
    before.old === after.old && before.rows === after.rows && isSameView(before.view, after.view),
);

const blockOf = (position: number) => Math.floor(position / BLOCK);

function inBlocks(allRows: RowData[]) {
  const blocks: { number: number; rows: RowData[]; streams: boolean }[] = [];
  for (const row of allRows) {
    const number = blockOf(row.position);
    let block = blocks.at(-1);
    if (block?.number !== number) {
      block = { number, rows: [], streams: false };
      blocks.push(block);
    }
    block.rows.push(row);
    block.streams ||= isStreaming(row.items[0]);
  }
  return blocks;
}

/** The newest of a chat's items, and the way to earlier ones. */
export function Rows({ chat, view }: { chat: PanelChat; view: RowView }) {
  const { pending, hasEarlier, loadEarlier } = chat;
  const items = useShownItems(chat);
  const outline = useOutline(items);
  const { start, seams } = usePositions(outline);
  const cards = useCards(outline, view.revision.renderQuestion);

  const lastBlock = blockOf(start + items.length - 1);
  /** Once all that is loaded is drawn, so is each page that comes. */
  const orAll = (block: number) => (block > blockOf(start) ? block : -Infinity);
  const [firstBlock, setFirstBlock] = useState(orAll(lastBlock + 1 - PAGE));
  const hasHidden = firstBlock > blockOf(start);
  // A pending question is always drawn, however far back it is.
  const oldest =
    hasHidden && pending.length > 0
      ? items.findIndex((item) => item.type === "question" && item.question.status === "pending")
      : -1;
  if (oldest >= 0 && blockOf(start + oldest) < firstBlock) setFirstBlock(orAll(blockOf(start + oldest)));
  else if (firstBlock > lastBlock) setFirstBlock(-Infinity);

  const from = Math.max(start, firstBlock * BLOCK);
  const isRunActive = !!chat.activeRun;
  const blocks = useMemo(
    () => inBlocks(rowsOf(outline, { start, seams, from, cards, isRunActive })),
    [outline, start, seams, from, cards, isRunActive],
  );
  const withLatestText = (row: RowData): RowData =>
    isStreaming(row.items[0]) ? { ...row, items: [items[row.position - start] as Item] } : row;
  // The page that came last is laid out whole. With estimated heights, it would move as the reader scrolls into it.
  const endOfLastPage = seams.size > 0 ? blockOf(Math.min(...seams)) : -Infinity;
  return (
    <KeepPlace from={from}>
      {hasHidden && <ShowEarlier onShow={() => setFirstBlock(orAll(firstBlock - PAGE))} />}
      {!hasHidden && hasEarlier && loadEarlier && <LoadEarlier firstId={items[0]?.id} load={loadEarlier} />}
      {blocks.map(({ number, rows, streams }, index) => (
        <Block
          key={number}
          rows={streams ? rows.map(withLatestText) : rows}
          view={view}
          old={number > endOfLastPage && index < blocks.length - 2}
        />
      ))}
    </KeepPlace>
  );
}
