import type { ClosedQuestion } from "../../question/types";

export interface PlanRequest {
  summary: string;
  planContent?: string;
  actions: string[];
}

/** The ways out of plan mode that keep asking for permission. A yes to a plan is no yes to autopilot. */
const SUPERVISED_ACTIONS = ["interactive", "exit_only"];

export function reviewOf({ summary, planContent }: PlanRequest) {
  const paragraphs = summary === planContent ? [summary] : [summary, planContent];
  const text = paragraphs.filter(Boolean).join("\n\n") || "The plan is empty.";
  return { kind: "review" as const, title: "Plan", text };
}

export function planDecisionOf({ status, feedback }: ClosedQuestion, { actions }: PlanRequest) {
  if (status !== "answered") return { approved: false, feedback };
  const selectedAction = SUPERVISED_ACTIONS.find((action) => actions.includes(action));
  return { approved: true, selectedAction, feedback };
}
