import { createChat, type RunInfo } from "askback";

declare module "askback" {
  interface Register {
    context: { plan: string };
  }
}

export const planOf = (run: RunInfo): string => run.context.plan;

// @ts-expect-error A context of another shape is refused.
createChat({ context: { plan: 1 } });
