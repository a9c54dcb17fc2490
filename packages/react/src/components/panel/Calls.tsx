import { Fragment, type ReactNode } from "react";
import type { ToolItem } from "#core/protocol/types";
import { panelLabels } from "../../labels/panel";
import { useLabels, useLocale } from "../../lib/settings";
import { GrantNote } from "./GrantNote";
import { Mark, StatusBadge } from "./Step";
import { CallSummary, ToolCall } from "./ToolCall";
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
  const parts: { calls: [ToolItem, ...ToolItem[]]; own: ReactNode }[] = [];
  for (const item of items) {
    const own = drawnByApp(item, view);
    const last = parts.at(-1);
    if (own === undefined && last && last.own === undefined) last.calls.push(item);
    else if (own !== null) parts.push({ calls: [item], own });
  }

  return parts.map(({ calls, own }) => {
    const onePerGrant = new Map(calls.map((call) => [call.grant?.id, call])).values();
    return (
      <Fragment key={calls[0].id}>
        {own === undefined ? <Run items={calls} /> : own}
        {[...onePerGrant].map(
          ({ grant, title, name }) =>
            grant && (
              <GrantNote
                key={grant.id}
                grant={grant}
                title={title ?? name}
                onRevoke={view.functions.onRevokeGrant}
              />
            ),
        )}
      </Fragment>
    );
  });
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
  const running = items.filter(({ status }) => status === "running");
  const current = running.findLast(({ waiting }) => !waiting) ?? running[0];
  const titles = [...new Set(items.map(({ title, name }) => title ?? name))].join(" · ");
  return (
    <details data-askback="panel-tools" data-status={current?.status ?? problems[0] ?? "done"}>
      <summary data-askback="panel-step">
        {current ? (
          <CallSummary item={current} />
        ) : (
          <>
            <Mark icon={problems.length > 0 ? "interrupted" : "done"} />
            <bdi>{titles}</bdi>
            <span data-askback="hint">{labels.callCount(items.length.toLocaleString(locale))}</span>
          </>
        )}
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
