import { DEFAULT_TIMEOUT_MS } from "../../limits";
import type { AgentSettings } from "../../protocol/agent";
import type { Asker } from "../ask-user";
import { createAskUser } from "./ask-user";
import { createCheckpoints } from "./checkpoints";
import type { PageAgentLike } from "./types";
import { Waiting } from "./waiting";

/** As on an agent. Each of page-agent's steps counts as one tool call. */
export type PageAgentOptions = Pick<AgentSettings, "askUserTimeoutMs" | "pauseAfter">;

/** Shows page-agent's questions and checkpoints in `chat`. Call it before a task starts. Returns the way to undo it. */
export function connectPageAgent(
  agent: PageAgentLike,
  chat: Asker,
  options: PageAgentOptions = {},
): () => void {
  if (!(agent?.tools instanceof Map) || typeof chat?.ask !== "function") {
    throw new TypeError(
      "connectPageAgent needs a PageAgent, then a chat that can ask: one from useAskUser or createChat.",
    );
  }
  const { askUserTimeoutMs: timeoutMs = DEFAULT_TIMEOUT_MS, pauseAfter } = options;
  const { config, tools } = agent;
  const original = {
    stop: agent.stop,
    onAskUser: agent.onAskUser,
    onBeforeStep: config.onBeforeStep,
    askUserTool: tools.get("ask_user"),
  };
  const waiting = new Waiting(agent);
  const askUser = createAskUser(chat, waiting, timeoutMs);
  const checkpoints = createCheckpoints(agent, chat, waiting, { pauseAfter, timeoutMs });
  let isConnected = true;
  let isStopping = false;

  function onStop() {
    isStopping = true;
    waiting.cancel();
  }
  function onStatusChange() {
    isStopping = false;
  }

  // The step hook gets no signal, so only this tells an open checkpoint that the task is to stop.
  agent.stop = () => {
    onStop();
    return original.stop.call(agent);
  };
  agent.addEventListener("dispose", onStop);
  agent.addEventListener("statuschange", onStatusChange);
  // Without `onAskUser`, the next task removes the tool.
  agent.onAskUser = askUser.hook;
  const isToolTurnedOff = config.customTools?.ask_user === null;
  if (!isToolTurnedOff) tools.set("ask_user", askUser.tool);
  config.onBeforeStep = async (self, step) => {
    if (step === 0) checkpoints.restartCount(step);
    else if (isConnected && !isStopping) await checkpoints.askIfDue(step);
    const { onBeforeStep } = original;
    await onBeforeStep?.(self, step);
  };

  return function disconnect() {
    if (!isConnected) return;
    isConnected = false;
    onStop();
    agent.removeEventListener("dispose", onStop);
    agent.removeEventListener("statuschange", onStatusChange);
    agent.stop = original.stop;
    agent.onAskUser = original.onAskUser;
    config.onBeforeStep = original.onBeforeStep;
    if (original.askUserTool) tools.set("ask_user", original.askUserTool);
    else tools.delete("ask_user");
  };
}
