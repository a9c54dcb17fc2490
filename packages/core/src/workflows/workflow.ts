import type { Agent, RunInfo } from "../protocol/agent";
import type {
  AnswerTo,
  ApproverOptions,
  ClosedQuestion,
  GateAppearance,
  KindOf,
  QuestionInput,
} from "../question/types";
import { earlierMessages, type EarlierMessage } from "./briefing";
import { defineFlow, type WorkflowSettings } from "./flow";

interface ConfirmOptions extends GateAppearance, ApproverOptions {
  title?: string;
  /** Waits for ever unless given. */
  timeoutMs?: number | null;
  /** Any JSON, for `renderQuestion` and channels. */
  meta?: unknown;
}

/** Between steps a workflow awaits only `run`, `ask`, `confirm` and `step`. Its other code runs at every resume. */
export interface WorkflowContext extends RunInfo {
  /** Gives the agent's text. */
  run(key: string, agent: Agent, input: string): Promise<string>;
  /** Gives the closed question, however it closed. */
  ask<const I extends QuestionInput>(
    key: string,
    question: I,
    options?: { timeoutMs?: number | null },
  ): Promise<ClosedQuestion<KindOf<I>, AnswerTo<I>>>;
  /** Raises a review, and stops the run unless it is approved. */
  confirm(key: string, text: string, options?: ConfirmOptions): Promise<ClosedQuestion<"review">>;
  /** Runs `fn` once, and gives its result as JSON would. `progress` is a sign of life. */
  step<T>(
    key: string,
    fn: (context: { signal: AbortSignal; callId: string; progress(): void }) => T | Promise<T>,
    options?: { readOnly?: boolean },
  ): Promise<T>;
  /** Aborts when the workflow ends, however it ends, and never because of a wait. */
  signal: AbortSignal;
  /** The chat before this run. Empty unless this is the outermost agent. */
  earlier: EarlierMessage[];
}

interface WorkflowOptions extends WorkflowSettings {
  execute(input: string, context: WorkflowContext): string | void | Promise<string | void>;
}

export function workflow(options: WorkflowOptions): Agent {
  if (typeof options.execute !== "function")
    throw new TypeError(`"${options.name}" needs an execute function.`);
  return defineFlow(options, [], async (flow, input) => {
    const { steps } = flow;
    const text = await options.execute(input, {
      ...steps.info,
      signal: steps.createSignal(),
      earlier: earlierMessages(flow),
      run: (key, agent, agentInput) => flow.run(key, agent, agentInput),
      ask: (key, question, askOptions) => flow.ask(key, question, askOptions),
      async confirm(key, text, { timeoutMs, ...rest } = {}) {
        const review = await flow.ask(key, { ...rest, kind: "review", text }, { timeoutMs });
        return review.status === "answered" ? review : steps.stop();
      },
      step: (key, fn, { readOnly } = {}) => flow.step(key, fn, readOnly),
    });
    if (text === undefined || typeof text === "string") return text ?? "";
    throw new TypeError(
      `"${options.name}" must return text, but it returned a value of type ${typeof text}.`,
    );
  });
}
