import { useState, type DetailsHTMLAttributes, type ReactNode } from "react";
import { panelLabels, type PanelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { Icon, type IconName } from "./Icon";

export type ActivityStatus = Parameters<PanelLabels["activityStatus"]>[0];

const TONES: Record<string, string> = { done: "success", failed: "danger", interrupted: "warning" };

export function StatusBadge({ status, children }: { status: ActivityStatus; children?: ReactNode }) {
  return (
    <span data-askback="badge" data-tone={TONES[status]}>
      {useLabels(panelLabels).activityStatus(status)}
      {children}
    </span>
  );
}

/** An icon that stands for a word. The word is there for screen readers, and as a tooltip. */
export const Mark = ({ icon, label }: { icon: IconName; label?: string }) => (
  <span data-askback="panel-mark" title={label}>
    <Icon name={icon} />
    {label}
  </span>
);

interface StepProps extends Omit<DetailsHTMLAttributes<HTMLDetailsElement>, "children"> {
  summary: ReactNode;
  /** Called only while it is open, since what is inside can be megabytes. */
  children: () => ReactNode;
}

/** One quiet line that opens. */
export function Step({ summary, children, ...props }: StepProps) {
  const [open, setOpen] = useState(false);
  return (
    <details {...props} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary data-askback="panel-step">{summary}</summary>
      {open && <div data-askback="panel-inside">{children()}</div>}
    </details>
  );
}
