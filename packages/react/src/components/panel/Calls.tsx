import { Fragment, type ReactNode } from "react";
import type { ToolItem } from "#core/protocol/types";
import { panelLabels } from "../../labels/panel";
import { useLabels, useLocale } from "../../lib/settings";
import { Mark, StatusBadge } from "./Step";
import { titleOf, ToolCall } from "./ToolCall";
import type { RowView } from "./types";

/** What `renderTool` gave, by the view's revision, so that a long run's next call draws only itself. */
const drawn = new WeakMap<object, WeakMap<ToolItem, ReactNode>>();

function drawnByApp(item: ToolItem, { revision, functions }: RowView): ReactNode {
  const known = drawn.get(revision) ?? new WeakMap<ToolItem, ReactNode>();
  drawn.set(revision, known);
  if (!known.has(item)) known.set(item, functions.renderTool?.(item));
  return known.get(item);
}

/** Calls that follow each other. Those that the app draws stand alone, and the rest fold into lines. */
export function Calls({ items, view }: { items: ToolItem[]; view: RowView }) {
  const parts: { id: string; own?: ReactNode; run?: ToolItem[] }[] = [];
  for (const item of items) {
    const own = drawnByApp(item, view);
    const openRun = parts.at(-1)?.run;
    if (own === null) continue;
    if (own !== undefined) parts.push({ id: item.id, own });
    else if (openRun) openRun.push(item);
    else parts.push({ id: item.id, run: [item] });
  }
  return parts.map(({ id, own, run }) => <Fragment key={id}>{run ? <Run items={run} /> : own}</Fragment>);
}

/** These must show without a click. */
const PROBLEMS = ["failed", "interrupted", "skipped"] as const;

/** One line that says what is happening, or what happened. */
function Run({ items }: { items: ToolItem[] }) {
  const labels = useLabels(panelLabels);
  const locale = useLocale();
  const calls = items.map((item) => <ToolCall key={item.id} item={item} />);
  if (items.length === 1) return calls;

  const countOf = (status: ToolItem["status"]) => items.filter((item) => item.status === status).length;
  const problems = PROBLEMS.filter(countOf);
  const current = items.findLast(({ status }) => status === "running");
  const status = current ? "running" : (problems[0] ?? "done");
  const titles = current ? [titleOf(current)] : [...new Set(items.map(titleOf))];
  return (
    <details data-askback="panel-tools" data-status={status}>
      <summary data-askback="panel-step">
        <Mark icon={status} />
        <bdi>{titles.join(" · ")}</bdi>
        <bdi data-askback="hint">
          {current?.progress ?? labels.callCount(items.length.toLocaleString(locale))}
        </bdi>
        {problems.map((problem) => (
          <StatusBadge key={problem} status={problem}>
            : {countOf(problem).toLocaleString(locale)}
          </StatusBadge>
        ))}
      </summary>
      <div data-askback="panel-inside">{calls}</div>
    </details>
  );
}
