import { memo } from "react";
import type { NoticeItem, QuestionItem, ToolItem } from "#core/protocol/types";
import { sameList } from "../../hooks/use-held";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { titlesOf } from "./activity";
import { Calls } from "./Calls";
import type { RowData } from "./group-rows";
import { Message, Reasoning } from "./Message";
import { PlanProgress } from "./PlanProgress";
import { QuestionRow } from "./QuestionRow";
import { StatusBadge } from "./Step";
import type { RowView } from "./types";
import { isPinned } from "./use-shown-items";

interface RowProps {
  row: RowData;
  view: RowView;
}

/** Whether no row at all could tell the two apart. */
export const isSameView = (before: RowView, after: RowView) =>
  before.revision === after.revision &&
  before.agents === after.agents &&
  before.isPaused === after.isPaused &&
  before.canStop === after.canStop &&
  sameList(before.idleAgents, after.idleAgents) &&
  sameList(Object.values(before.functions), Object.values(after.functions));

export function drawsTheSame({ row: oldRow, view: oldView }: RowProps, { row, view }: RowProps): boolean {
  if (!sameList(oldRow.items, row.items) || oldView.revision !== view.revision) return false;
  return row.items.every((item) => {
    switch (item.type) {
      case "message":
        return (
          oldRow.endsTurn === row.endsTurn && (item.state !== "queued" || oldView.canStop === view.canStop)
        );
      case "plan":
        return (
          oldView.agents === view.agents &&
          oldView.isPaused === view.isPaused &&
          sameList(oldView.idleAgents, view.idleAgents)
        );
      case "question":
        // An answer must go to the newest handlers.
        return (
          item.question.status !== "pending" ||
          sameList(Object.values(oldView.functions), Object.values(view.functions))
        );
      default:
        return true;
    }
  });
}

function Notice({ item }: { item: NoticeItem }) {
  return (
    <div data-askback="panel-notice" data-code={item.code} dir="auto">
      {useLabels(panelLabels).notice(item) ?? item.text}
    </div>
  );
}

export const Row = memo(function Row({ row: { items, endsTurn }, view }: RowProps) {
  const [item] = items;
  switch (item.type) {
    case "message":
      return <Message item={item} endsTurn={endsTurn} view={view} />;
    case "reasoning":
      return <Reasoning item={item} />;
    case "question":
      return (
        <QuestionRow
          questions={(items as QuestionItem[]).map(({ question }) => question)}
          functions={view.functions}
          isEarlier={isPinned(item)}
        />
      );
    case "tool":
      return <Calls items={items as ToolItem[]} view={view} />;
    case "plan":
      return <PlanProgress item={item} view={view} />;
    case "notice":
      return <Notice item={item} />;
    case "agent":
      return (
        <div data-askback="hint">
          <bdi>{titlesOf(item).at(-1)}</bdi> <StatusBadge status={item.status} />
        </div>
      );
    default:
      // A newer server may send types that this version does not know.
      item satisfies never;
      return null;
  }
}, drawsTheSame);
