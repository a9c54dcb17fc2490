import { useMemo } from "react";
import type { ChatState, Item } from "#core/protocol/types";
import { useSameList } from "../../hooks/use-held";
import { groupQuestions } from "../../lib/batches";
import type { RenderQuestion } from "../../lib/question-props";
import { useSettings } from "../../lib/settings";

/** What is drawn as one: a run of calls, the questions of a batch, or any other item. */
export interface RowData {
  /** Where its first item is in the chat. */
  index: number;
  items: [Item, ...Item[]];
  /** Nothing more follows before the person's next message. */
  endsTurn: boolean;
}

/** For the id of each question in a batch, the id of the first question on its card. */
type Cards = Map<string, string>;

/** It calls `renderQuestion`, so it is worked out when a question changes and not at each delta. */
export function useCards(items: Item[], renderQuestion: RenderQuestion | undefined): Cards {
  const { batches } = useSettings();
  const batched = useSameList(
    items.filter((item) => item.type === "question").filter(({ question }) => question.batch),
  );
  return useMemo(() => {
    const groups = groupQuestions(
      batched.map(({ question }) => question),
      { batches, renderQuestion },
    );
    return new Map(groups.flatMap((group) => group.map(({ id }) => [id, group[0].id])));
  }, [batched, batches, renderQuestion]);
}

/** The status line names who works, and a plan shows its own tasks. */
const isDrawn = (item: Item) => item.type !== "agent" || (item.status === "failed" && !item.task);

/** The rows for the items from `start` on. */
export function rowsOf({ items, activeRun }: ChatState, start: number, cards: Cards): RowData[] {
  const rows: RowData[] = [];
  const rowOfCard = new Map<string | undefined, RowData>();
  items.slice(start).forEach((item, offset) => {
    if (!isDrawn(item)) return;
    const last = rows.at(-1);
    const card = cards.get(item.id);
    const joinsRun = item.type === "tool" && last?.items[0].type === "tool";
    const joined = joinsRun ? last : rowOfCard.get(card);
    if (joined) {
      joined.items.push(item);
      return;
    }
    if (last) last.endsTurn = item.type === "message" && item.role === "user";
    const row: RowData = { index: start + offset, items: [item], endsTurn: !activeRun };
    rows.push(row);
    if (card) rowOfCard.set(card, row);
  });
  return rows;
}
