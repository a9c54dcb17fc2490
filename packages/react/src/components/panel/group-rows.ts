import { useMemo } from "react";
import type { Item } from "#core/protocol/types";
import { useSameList } from "../../hooks/use-held";
import { groupQuestions } from "../../lib/batches";
import type { RenderQuestion } from "../../lib/question-props";
import { useSettings } from "../../lib/settings";
import type { Positions } from "./use-positions";
import { isPinned } from "./use-shown-items";

/** What is drawn as one: a run of calls, the questions of a batch, or any other item. */
export interface RowData {
  /** The position of its first item. */
  position: number;
  items: [Item, ...Item[]];
  /** Nothing more follows before the person's next message. */
  endsTurn: boolean;
}

/** For the id of each question in a batch, the id of the first question on its card. */
type Cards = Map<string, string>;

/** It calls `renderQuestion`, so it is worked out when a question changes and not at each delta. */
export function useCards(items: Item[], renderQuestion: RenderQuestion | undefined): Cards {
  const { batches } = useSettings();
  const inBatches = useMemo(
    () => items.filter((item) => item.type === "question").filter(({ question }) => question.batch),
    [items],
  );
  const batched = useSameList(inBatches);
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

interface RowOptions extends Positions {
  /** The items before this position are left out. */
  from: number;
  cards: Cards;
  isRunActive: boolean;
}

export function rowsOf(items: Item[], { start, seams, from, cards, isRunActive }: RowOptions): RowData[] {
  const rows: RowData[] = [];
  const rowOfCard = new Map<string | undefined, RowData>();
  let openRun: RowData | undefined;
  items.forEach((item, index) => {
    const position = start + index;
    if (position < from) return;
    // A row that took in items of an earlier page would be mounted anew, and lose what is open or typed in it.
    if (seams.has(position)) {
      openRun = undefined;
      rowOfCard.clear();
    }
    if (!isDrawn(item)) return;
    const card = cards.get(item.id);
    const joined = item.type === "tool" ? openRun : rowOfCard.get(card);
    if (joined) {
      joined.items.push(item);
      return;
    }
    const last = rows.at(-1);
    if (last && !isPinned(item)) last.endsTurn = item.type === "message" && item.role === "user";
    const row: RowData = { position, items: [item], endsTurn: !isRunActive };
    rows.push(row);
    openRun = item.type === "tool" ? row : undefined;
    if (card) rowOfCard.set(card, row);
  });
  return rows;
}
