import type { ChatState, Item } from "#core/protocol/types";

/** What is drawn as one: a run of calls, or any other item. */
export interface RowData {
  /** Where its first item is in the chat. */
  index: number;
  items: [Item, ...Item[]];
  /** Nothing more follows before the person's next message. */
  endsTurn: boolean;
}

/** The status line names who works, and a plan shows its own tasks. */
const isDrawn = (item: Item) => item.type !== "agent" || (item.status === "failed" && !item.task);

/** The rows for the items from `start` on. */
export function rowsOf({ items, activeRun }: ChatState, start: number): RowData[] {
  const rows: RowData[] = [];
  items.slice(start).forEach((item, offset) => {
    const last = rows.at(-1);
    if (!isDrawn(item)) return;
    if (item.type === "tool" && last?.items[0].type === "tool") {
      last.items.push(item);
      return;
    }
    if (last) last.endsTurn = item.type === "message" && item.role === "user";
    rows.push({ index: start + offset, items: [item], endsTurn: !activeRun });
  });
  return rows;
}
