import * as z from "zod";
import type { AgentSettings } from "../../protocol/agent";
import { DEFAULT_TIMEOUT_MS } from "../../limits";
import { outcomeText } from "../../question/text/outcome";
import type { ClosedQuestion } from "../../question/types";
import { askUser, restated, type Asker } from "../ask-user";
import { unmasked } from "./mask";
import type { PageAgentLike } from "./types";

/** As on an agent. Each of page-agent's steps counts as one tool call. */
export type PageAgentOptions = Pick<AgentSettings, "askUserTimeoutMs" | "pauseAfter">;

const DESCRIPTION =
  "Ask the user a question and wait for their answer. Use it when you need information or a decision. " +
  "Give choices when there are a few likely answers.";

const askUserInput = () =>
  z.object({
    question: z.string(),
    choices: z.array(z.string()).nullish(),
    multiple: z.boolean().nullish().describe("Several choices may be picked"),
    allowFreeform: z.boolean().nullish().describe("False if only the choices will do"),
  });

const stopped = () => new DOMException("The task was stopped.", "AbortError");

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
  const { askUserTimeoutMs: timeoutMs = DEFAULT_TIMEOUT_MS, pauseAfter = {} } = options;
  const { config, tools, onAskUser, stop } = agent;
  const { onBeforeStep } = config;
  const builtIn = tools.get("ask_user");
  let connected = true;
  let halted = false;
  let open: AbortController | undefined;
  let since = { step: 0, at: 0 };

  /** Waits for a person with the mask away and the clock stopped. */
  async function waitFor<T>(work: (signal: AbortSignal) => Promise<T>, outer?: AbortSignal) {
    const controller = (open = new AbortController());
    const abort = () => controller.abort();
    const from = Date.now();
    outer?.addEventListener("abort", abort);
    try {
      if (outer?.aborted) throw stopped();
      return await unmasked(agent, controller.signal, () => work(controller.signal));
    } finally {
      outer?.removeEventListener("abort", abort);
      since.at += Date.now() - from;
    }
  }

  /** Rejects only with an `AbortError`: on any other, page-agent would put the same question again. */
  async function ask(input: unknown, say: (question: ClosedQuestion) => string, outer?: AbortSignal) {
    const result = await waitFor((signal) => askUser(chat, input, { signal, timeoutMs }), outer).catch(
      (error: unknown) => {
        if (error instanceof Error && error.name === "AbortError") throw error;
        return { error: `The question could not be shown: ${String(error)}` };
      },
    );
    if ("error" in result) return result.error;
    if (result.closed.some((question) => question.status === "cancelled")) throw stopped();
    return result.closed.map(say).join("\n");
  }

  async function checkpoint(step: number) {
    if (!pauseAfter || halted) return;
    const { toolCalls: maxCalls = 50, timeoutMinutes = 5 } = pauseAfter;
    const used = { toolCalls: step - since.step, activeMs: Date.now() - since.at };
    if (used.toolCalls < maxCalls && used.activeMs < timeoutMinutes * 60_000) return;
    const reason = used.toolCalls >= maxCalls ? "tool_calls" : "time";
    const text = "The agent has been working on this page for a while. Continue?";
    const question = await waitFor((signal) =>
      chat.ask({ kind: "checkpoint", text, reason, ...used }, { signal, timeoutMs }),
    ).catch(() => undefined);
    since = { step, at: Date.now() };
    if (question?.status === "superseded") agent.pushObservation?.(outcomeText(question));
    // Not awaited: `stop` waits for the task, and the task waits for this hook.
    else if (question?.status !== "answered") void agent.stop();
  }

  const halt = () => {
    halted = true;
    open?.abort();
  };
  const onStatus = () => void (halted = false);

  // The step hook gets no signal, so only this tells an open checkpoint that the task is to stop.
  agent.stop = () => {
    halt();
    return stop.call(agent);
  };
  agent.addEventListener("dispose", halt);
  agent.addEventListener("statuschange", onStatus);
  // Without `onAskUser`, the next task removes the tool.
  agent.onAskUser = (question, context) =>
    ask({ question }, (closed) => String(closed.answer ?? outcomeText(closed)), context?.signal);
  if (config.customTools?.ask_user !== null) {
    tools.set("ask_user", {
      description: DESCRIPTION,
      inputSchema: askUserInput(),
      // The next prompt holds an action's result but not its input.
      execute: (input: unknown, context?: { signal: AbortSignal }) => ask(input, restated, context?.signal),
    });
  }
  config.onBeforeStep = async (self, step) => {
    if (step === 0) since = { step, at: Date.now() };
    else if (connected) await checkpoint(step);
    await onBeforeStep?.(self, step);
  };

  return () => {
    if (!connected) return;
    connected = false;
    halt();
    agent.removeEventListener("dispose", halt);
    agent.removeEventListener("statuschange", onStatus);
    Object.assign(agent, { onAskUser, stop });
    config.onBeforeStep = onBeforeStep;
    if (builtIn) tools.set("ask_user", builtIn);
    else tools.delete("ask_user");
  };
}
