import type { Agent } from "../protocol/agent";
import { section, sections } from "../run/history/sentences";
import { requestOf } from "./briefing";
import { defineFlow, type WorkflowSettings } from "./flow";

interface ParallelOptions extends WorkflowSettings {
  agents: readonly Agent[];
  /** Gets the request and the labelled outputs. Without it, they are joined in order. */
  fanIn?: Agent;
}

export function parallel(options: ParallelOptions): Agent {
  const { name, agents, fanIn } = options;
  if (!agents?.length) throw new TypeError(`"${name}" needs at least one agent to run.`);

  return defineFlow(options, fanIn ? [...agents, fanIn] : agents, async (flow, input) => {
    const request = requestOf(flow, input);
    const outputs = await Promise.all(agents.map((agent, index) => flow.run(String(index), agent, request)));
    if (!fanIn) return sections(...outputs);
    const labelled = agents.map((agent, index) =>
      section(`Output of ${agent.name}`, outputs[index] || "(none)"),
    );
    return flow.run("fanIn", fanIn, sections(request, ...labelled));
  });
}
