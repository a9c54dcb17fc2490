import { memo } from "react";
import type { Json } from "#core/json";
import type { ToolItem } from "#core/protocol/types";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { JsonView } from "../cards/JsonView";
import { titlesOf } from "./activity";
import { Mark, StatusBadge, Step } from "./Step";

/** Past this many characters of JSON, a value is one block of text rather than thousands of elements. */
const MAX_LAID_OUT = 5000;

/** Inside a workflow, the agent that calls comes first. */
const titleOf = (item: ToolItem) =>
  [...titlesOf(item).slice(1).slice(-1), item.title ?? item.name].join(" › ");

function Part({ label, value }: { label: string; value: Json | undefined }) {
  const json = JSON.stringify(value, null, 2);
  if (value === undefined || json === "{}") return null;
  return (
    <div>
      <div data-askback="hint">{label}</div>
      {json.length > MAX_LAID_OUT ? (
        <pre data-askback="panel-code" dir="ltr">
          {typeof value === "string" ? value : json}
        </pre>
      ) : (
        <div data-askback="panel-code">
          <JsonView value={value} />
        </div>
      )}
    </div>
  );
}

export function CallSummary({ item }: { item: ToolItem }) {
  const labels = useLabels(panelLabels);
  const { status } = item;
  const isWaiting = status === "running" && item.waiting;
  const wentWell = status === "running" || status === "done";
  return (
    <>
      <Mark
        icon={isWaiting ? "waiting" : status}
        label={wentWell && !isWaiting ? labels.activityStatus(status) : undefined}
      />
      <bdi>{titleOf(item)}</bdi>
      {status === "running" && (
        <bdi data-askback="hint">{isWaiting ? labels.waitingForAnswer : item.progress}</bdi>
      )}
      {!wentWell && <StatusBadge status={status} />}
    </>
  );
}

export const ToolCall = memo(function ToolCall({ item }: { item: ToolItem }) {
  const labels = useLabels(panelLabels);
  return (
    <Step data-askback="panel-tool" data-status={item.status} summary={<CallSummary item={item} />}>
      {() => (
        <>
          <Part label={labels.toolInput} value={item.input} />
          <Part label={labels.toolOutput} value={item.error ?? item.output} />
        </>
      )}
    </Step>
  );
});
