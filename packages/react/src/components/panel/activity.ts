import { isBackground } from "#core/protocol/access";
import type { AgentItem, ChatState, Item, PlanItem } from "#core/protocol/types";

interface Speaker {
  agentPath?: string[];
  agentTitles?: string[];
}

/** What people read for an agent and those above it, outermost first. */
export const titlesOf = ({ agentTitles, agentPath = [] }: Speaker) => agentTitles ?? agentPath;

/** A task that was tried again has several items, and the last one counts. */
export const agentOfTask = (agents: AgentItem[], planId: string, taskId: string) =>
  agents.findLast(({ task }) => task?.planId === planId && task.id === taskId);

export function planProgress({ id, plan }: PlanItem, agents: AgentItem[]) {
  const tasks = plan.phases.flatMap((phase) => phase.tasks);
  const done = tasks.filter((task) => agentOfTask(agents, id, task.id)?.status === "done");
  return { done: done.length, total: tasks.length };
}

/** The plan that a running agent belongs to. */
export function activePlan({ items }: ChatState, agents: AgentItem[]): PlanItem | undefined {
  const planId = agents.findLast(({ status, task }) => status === "running" && task)?.task?.planId;
  return planId
    ? items.findLast((item): item is PlanItem => item.type === "plan" && item.id === planId)
    : undefined;
}

const isWithin = ({ agentPath = [] }: Speaker, agent: AgentItem) =>
  agent.agentPath.every((name, index) => agentPath[index] === name);

const isUnderWay = (item: Item): item is Item & Speaker =>
  item.type === "tool" ? item.status === "running" : "state" in item && item.state === "streaming";

/** An agent's item says `running` from its turn to its end, also while a pause or a question holds it. */
export function idleAgents({ items, pending, activeRun }: ChatState, agents: AgentItem[]): AgentItem[] {
  const running = agents.filter(({ status }) => status === "running");
  if (running.length === 0 || !activeRun?.working) return running;
  const underWay = activeRun.paused ? items.filter(isUnderWay) : undefined;
  return running.filter((agent) =>
    underWay
      ? !underWay.some((item) => isWithin(item, agent))
      : pending.some((question) => !isBackground(question) && isWithin(question, agent)),
  );
}

/** Who works now: not a workflow that only waits for its parts, nor an agent that is idle. */
export function workingAgents(chat: ChatState, agents: AgentItem[]): string[] {
  const idle = idleAgents(chat, agents);
  const running = agents.filter(({ status }) => status === "running");
  const hasParts = (agent: AgentItem) =>
    running.some((other) => other.agentPath.length > agent.agentPath.length && isWithin(other, agent));
  const working = running.filter((agent) => !idle.includes(agent) && !hasParts(agent));
  return [...new Set(working.flatMap((agent) => titlesOf(agent).slice(-1)))];
}

const isRefusedCheckpoint = (item: Item) =>
  item.type === "question" &&
  item.question.kind === "checkpoint" &&
  (item.question.status === "declined" || item.question.status === "timed_out");

/** Whether a call that began before a Stop is still running. The run ends when it does. */
export function isStopping({ items }: ChatState): boolean {
  const oldestCall = items.findIndex((item) => item.type === "tool" && item.status === "running");
  return oldestCall >= 0 && items.slice(oldestCall).some(isRefusedCheckpoint);
}

/** The chat's status, but for background approvals, which make it `waiting` although they hold nothing up. */
export function foregroundStatus({ status, pending, activeRun }: ChatState): ChatState["status"] {
  if (pending.length === 0 || !pending.every(isBackground)) return status;
  if (!activeRun) return "idle";
  return activeRun.paused ? "paused" : "running";
}
