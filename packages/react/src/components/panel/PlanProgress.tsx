import type { AgentItem, PlanItem, ToolItem } from "#core/protocol/types";
import { panelLabels } from "../../labels/panel";
import { useLabels, useLocale } from "../../lib/settings";
import { planProgress, taskStatus } from "./activity";

const TONES: Record<string, string> = { done: "success", failed: "danger", interrupted: "warning" };

export function StatusBadge({ status }: { status: ToolItem["status"] | AgentItem["status"] | "todo" }) {
  return (
    <span data-askback="badge" data-tone={TONES[status]}>
      {useLabels(panelLabels).activityStatus(status)}
    </span>
  );
}

interface PlanProps {
  item: PlanItem;
  agents: AgentItem[];
}

export function PlanCount({ item, agents }: PlanProps) {
  const locale = useLocale();
  const { done, total } = planProgress(item, agents);
  const text = useLabels(panelLabels).planProgress(done.toLocaleString(locale), total.toLocaleString(locale));
  return <span data-askback="hint">{text}</span>;
}

export function PlanProgress({ item, agents }: PlanProps) {
  return (
    <div data-askback="panel-plan">
      <div>
        <div data-askback="panel-name" dir="auto">
          {item.plan.summary}
        </div>
        <PlanCount item={item} agents={agents} />
      </div>
      {item.plan.phases.map((phase, index) => (
        <div key={index}>
          <div data-askback="hint">
            <bdi>{phase.title}</bdi>
          </div>
          <div role="list" aria-label={phase.title}>
            {phase.tasks.map((task) => {
              const status = taskStatus(agents, item.id, task.id);
              return (
                <div key={task.id} role="listitem" data-askback="panel-line" data-status={status}>
                  <span dir="auto">
                    {task.description} <bdi data-askback="hint">{task.agent}</bdi>
                  </span>
                  <StatusBadge status={status} />
                </div>
              );
            })}
          </div>
        </div>
      ))}
    </div>
  );
}
