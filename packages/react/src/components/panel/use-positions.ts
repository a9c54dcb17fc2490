import { useState } from "react";
import type { Item } from "#core/protocol/types";

/** An item's position is `start` plus its index. Unlike the index, it stays when earlier items are loaded. */
export interface Positions {
  start: number;
  /** The positions that were the first, before a page was put ahead of them. */
  seams: ReadonlySet<number>;
}

const FIRST_PAGE: Positions = { start: 0, seams: new Set() };

function move({ start, seams }: Positions, before: Item[], after: Item[]): Positions {
  const added = after.findIndex(({ id }) => id === before[0]?.id);
  if (added > 0) return { start: start - added, seams: new Set([...seams, start]) };
  const removed = before.findIndex(({ id }) => id === after[0]?.id);
  return removed > 0 ? { start: start + removed, seams } : FIRST_PAGE;
}

export function usePositions(items: Item[]): Positions {
  const [seen, setSeen] = useState({ items, positions: FIRST_PAGE });
  if (items[0]?.id === seen.items[0]?.id) return seen.positions;
  const positions = move(seen.positions, seen.items, items);
  setSeen({ items, positions });
  return positions;
}
