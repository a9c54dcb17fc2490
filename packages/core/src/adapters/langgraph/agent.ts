import { externalAgent } from "../../agent/external/agent";
import type { Agent, AgentSettings } from "../../protocol/agent";
import type { Origin } from "./interrupts";
import { GraphTurn, type Progress } from "./turn";
import type { Graph, GraphOptions } from "./types";

export interface LangGraphAgentOptions extends AgentSettings, GraphOptions {}

/** Gives a `createAgent` or a compiled `StateGraph` durable questions. It needs a checkpointer. */
export function langGraphAgent(graph: Graph, options: LangGraphAgentOptions): Agent {
  const { input, config, ...settings } = options;
  if (typeof graph.stream !== "function" || !graph.checkpointer) {
    throw new TypeError(
      `"${settings.name}" needs a graph that can wait. Pass a checkpointer to createAgent() or to compile().`,
    );
  }
  // A retry would run past a breakpoint, though nobody was asked.
  if (graph.interruptBefore?.length || graph.interruptAfter?.length) {
    throw new TypeError(
      `"${settings.name}" has interruptBefore or interruptAfter, which ask no question. Call interrupt() in the node.`,
    );
  }
  return externalAgent<Progress, Origin>({
    ...settings,
    turn: (turn) => new GraphTurn(graph, { input, config }, turn).take(),
  });
}
