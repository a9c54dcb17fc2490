import type { Json } from "#core/json";
import type { ToolItem } from "#core/protocol/types";
import { useState } from "react";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { StatusBadge } from "./PlanProgress";

export function ToolCall({ item }: { item: ToolItem }) {
  const labels = useLabels(panelLabels);
  // An output can be megabytes, so it is drawn only once someone asks for it.
  const [open, setOpen] = useState(false);
  const part = (label: string, value: Json | undefined) =>
    value !== undefined && (
      <>
        <div data-askback="hint">{label}</div>
        <pre data-askback="panel-code" dir="ltr">
          {typeof value === "string" ? value : JSON.stringify(value, null, 2)}
        </pre>
      </>
    );
  return (
    <details
      data-askback="panel-tool"
      data-status={item.status}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <bdi>{[...item.agentPath.slice(1).slice(-1), item.name].join(" › ")}</bdi>{" "}
        <StatusBadge status={item.status} /> <bdi>{item.status === "running" && item.progress}</bdi>
      </summary>
      {open && part(labels.toolInput, item.input)}
      {open && part(labels.toolOutput, item.error ?? item.output)}
    </details>
  );
}
