import type { AgentItem, PlanItem } from "#core/protocol/types";
import type { PlanTask } from "#core/question/types";
import { panelLabels } from "../../labels/panel";
import { useLabels, useLocale } from "../../lib/settings";
import { agentOfTask, planProgress, titlesOf } from "./activity";
import { StatusBadge } from "./Step";
import type { RowView } from "./types";

export function PlanCount({ item, agents }: { item: PlanItem; agents: AgentItem[] }) {
  const locale = useLocale();
  const { done, total } = planProgress(item, agents);
  const text = useLabels(panelLabels).planProgress(done.toLocaleString(locale), total.toLocaleString(locale));
  return <span data-askback="hint">{text}</span>;
}

function Task({ task, planId, view }: { task: PlanTask; planId: string; view: RowView }) {
  const labels = useLabels(panelLabels);
  const agent = agentOfTask(view.agents, planId, task.id);
  const status = agent?.skipped ? "skipped" : (agent?.status ?? "todo");
  // A plan gives only an agent's name, and any item of that agent has its title.
  const namesake = agent ?? view.agents.find(({ agentPath }) => agentPath.at(-1) === task.agent);
  return (
    <div role="listitem" data-askback="panel-line" data-status={status}>
      <span dir="auto">
        {task.description}{" "}
        <bdi data-askback="hint">{namesake?.agentTitles ? titlesOf(namesake).at(-1) : task.agent}</bdi>
      </span>
      {agent && view.idleAgents.includes(agent) ? (
        <span data-askback="badge">{view.isPaused ? labels.paused : labels.waiting}</span>
      ) : (
        <StatusBadge status={status} />
      )}
    </div>
  );
}

export function PlanProgress({ item, view }: { item: PlanItem; view: RowView }) {
  return (
    <div data-askback="panel-plan">
      <div>
        <div data-askback="panel-name" dir="auto">
          {item.plan.summary}
        </div>
        <PlanCount item={item} agents={view.agents} />
      </div>
      {item.plan.phases.map((phase, index) => (
        <div key={index}>
          <div data-askback="hint">
            <bdi>{phase.title}</bdi>
          </div>
          <div role="list" aria-label={phase.title}>
            {phase.tasks.map((task) => (
              <Task key={task.id} task={task} planId={item.id} view={view} />
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}
