export interface PlanTask {
  /** Unique in the plan, and kept from one version to the next where the task is the same. */
  id: string;
  agent: string;
  description: string;
  dependsOn: string[];
}

export interface Plan {
  summary: string;
  phases: { title: string; tasks: PlanTask[] }[];
}
