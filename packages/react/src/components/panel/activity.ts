import type { AgentItem, ChatState, PlanItem } from "#core/protocol/types";

/** A task that was tried again has several items, and the last one counts. */
export const taskStatus = (agents: AgentItem[], planId: string, taskId: string) =>
  agents.findLast(({ task }) => task?.planId === planId && task.id === taskId)?.status ?? "todo";

export function planProgress({ id, plan }: PlanItem, agents: AgentItem[]) {
  const tasks = plan.phases.flatMap((phase) => phase.tasks);
  const done = tasks.filter((task) => taskStatus(agents, id, task.id) === "done");
  return { done: done.length, total: tasks.length };
}

/** The plan that a running agent belongs to. */
export function activePlan({ items }: ChatState, agents: AgentItem[]): PlanItem | undefined {
  const planId = agents.findLast(({ status, task }) => status === "running" && task)?.task?.planId;
  return planId
    ? items.findLast((item): item is PlanItem => item.type === "plan" && item.id === planId)
    : undefined;
}

const startsWith = (path: string[], start: string[]) => start.every((name, index) => path[index] === name);

/** Who works now: not a workflow that only waits for its parts, nor an agent that waits for a person. */
export function workingAgents({ pending }: ChatState, agents: AgentItem[]): string[] {
  const running = agents.filter(({ status }) => status === "running").map(({ agentPath }) => agentPath);
  const working = running.filter(
    (path) =>
      !running.some((other) => other.length > path.length && startsWith(other, path)) &&
      !pending.some(({ agentPath }) => startsWith(agentPath, path)),
  );
  return [...new Set(working.flatMap((path) => path.slice(-1)))];
}
