import type { RunInfo } from "../../protocol/agent";

/** What `createAgent` and `compile` give. Their own types depend on the graph's state, so these are loose. */
export interface Graph {
  checkpointer?: unknown;
  interruptBefore?: ArrayLike<unknown>;
  interruptAfter?: ArrayLike<unknown>;
  stream(input: never, config: never): Promise<AsyncIterable<unknown>>;
  getState(config: never): unknown;
}

export interface GraphOptions {
  /** More of the graph's input, for each message. It gets `messages` anyway. */
  input?(message: string, run: RunInfo): Record<string, unknown>;
  /** More of LangGraph's config for each turn, such as `context`, `callbacks` or `recursionLimit`. */
  config?(run: RunInfo): { configurable?: Record<string, unknown>; [option: string]: unknown };
}
