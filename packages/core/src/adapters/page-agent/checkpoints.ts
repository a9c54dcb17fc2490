import type { AgentSettings } from "../../protocol/agent";
import { outcomeText } from "../../question/text/outcome";
import type { Asker } from "../ask-user";
import type { PageAgentLike } from "./types";
import type { Waiting } from "./waiting";

interface CheckpointSettings {
  pauseAfter: AgentSettings["pauseAfter"];
  timeoutMs: number | null;
}

const TEXT = "The agent has been working on this page for a while. Continue?";

/** Asks whether a task may go on, once it has used up its steps or its time. */
export function createCheckpoints(
  agent: PageAgentLike,
  chat: Asker,
  waiting: Waiting,
  { pauseAfter = {}, timeoutMs }: CheckpointSettings,
) {
  /** A clock that stands still while a person decides. */
  const activeTime = () => Date.now() - waiting.totalMs;
  let countedFrom = { step: 0, time: 0 };

  function restartCount(step: number): void {
    countedFrom = { step, time: activeTime() };
  }

  async function askIfDue(step: number): Promise<void> {
    if (!pauseAfter) return;
    const { toolCalls: maxToolCalls = 50, timeoutMinutes = 5 } = pauseAfter;
    const toolCalls = step - countedFrom.step;
    const activeMs = activeTime() - countedFrom.time;
    if (toolCalls < maxToolCalls && activeMs < timeoutMinutes * 60_000) return;

    const reason = toolCalls >= maxToolCalls ? "tool_calls" : "time";
    const checkpoint = { kind: "checkpoint", text: TEXT, reason, toolCalls, activeMs } as const;
    // A checkpoint that could not be shown is no yes, so it stops the task too.
    const closed = await waiting
      .run((signal) => chat.ask(checkpoint, { signal, timeoutMs }))
      .catch(() => undefined);
    restartCount(step);

    if (closed?.status === "superseded") {
      agent.pushObservation?.(outcomeText(closed));
    } else if (closed?.status !== "answered") {
      // Not awaited: `stop` waits for the task, and the task waits for this hook.
      void agent.stop();
    }
  }

  return { restartCount, askIfDue };
}
