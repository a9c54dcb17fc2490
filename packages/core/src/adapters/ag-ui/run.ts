import type { ExternalTurn } from "../../agent/external/types";
import { AskbackError } from "../../errors";
import { randomUuid } from "../../id";
import { parseJson } from "../../json";
import type { ModelTool } from "../../models/types";
import type { Usage } from "../../protocol/types";
import { mendRun } from "./mend";
import type { AgUiClient, Message, ResumeEntry, Thread } from "./types";

export interface RunRequest {
  thread: Thread;
  tools: ModelTool[];
  resume: ResumeEntry[];
  /** Gets the thread as it is after each tool result. */
  onResult(thread: Thread): Promise<void>;
}

/** Where a run's text and calls go. */
export type Display = Pick<ExternalTurn, "signal" | "text" | "tool">;

interface Finished {
  outcome?: { type: string };
  usage?: Partial<Usage>[];
}

/** One run of the agent, on a copy, since one `HttpAgent` serves every chat. */
export async function runOnce(original: AgUiClient, request: RunRequest, display: Display) {
  const { thread, tools, resume, onResult } = request;
  const agent = original.clone();
  Object.assign(agent, {
    threadId: thread.id,
    messages: thread.messages,
    state: thread.state,
    pendingInterrupts: [],
  });
  agent.use(mendRun(resume.length ? thread.lastRunId : undefined) as never);

  const usage = { inputTokens: 0, outputTokens: 0 };
  let end: Finished | AskbackError | undefined;
  let followsText = false;
  const subscriber = {
    // Any event is a sign of life.
    onEvent: () => display.text(""),
    // Messages with no call between them are shown as one.
    onTextMessageStartEvent: () => display.text(followsText ? "\n\n" : ""),
    onTextMessageContentEvent({ event }: { event: { delta: string } }) {
      followsText = true;
      display.text(event.delta);
    },
    onToolCallEndEvent(call: { event: { toolCallId: string }; toolCallName: string; toolCallArgs: unknown }) {
      followsText = false;
      display.tool({ id: call.event.toolCallId, name: call.toolCallName, input: call.toolCallArgs });
    },
    onToolCallResultEvent({
      event: { toolCallId, content },
    }: {
      event: { toolCallId: string; content: unknown };
    }) {
      const output = typeof content === "string" ? (parseJson(content) ?? content) : content;
      display.tool({ id: toolCallId, status: "done", output });
    },
    async onNewMessage({
      message,
      messages,
      state,
    }: {
      message: Message;
      messages: Message[];
      state: unknown;
    }) {
      if (message.role === "tool") await onResult({ id: thread.id, messages, state });
    },
    // Some agents finish once for each model call. The last end counts.
    onRunStartedEvent: () => void (end = undefined),
    onRunFinishedEvent({ event }: { event: Finished }) {
      end = event;
      for (const { inputTokens = 0, outputTokens = 0 } of event.usage ?? []) {
        usage.inputTokens += inputTokens;
        usage.outputTokens += outputTokens;
      }
    },
    onRunErrorEvent({ event }: { event: { message: string } }) {
      end = new AskbackError("agent_error", event.message, { retryable: true, cause: event });
    },
  };

  const runId = randomUuid();
  const abort = () => agent.abortRun();
  display.signal.throwIfAborted();
  display.signal.addEventListener("abort", abort);
  try {
    await agent.runAgent({ runId, tools, ...(resume.length > 0 && { resume }) }, subscriber);
  } finally {
    display.signal.removeEventListener("abort", abort);
  }
  // The client resolves also after an abort, an error event, and a stream that just ends.
  display.signal.throwIfAborted();
  if (end instanceof Error) throw end;
  if (!end) {
    throw new AskbackError("agent_error", "The agent's stream ended before its run had finished.", {
      retryable: true,
    });
  }
  return {
    thread: { id: thread.id, messages: agent.messages, state: agent.state, lastRunId: runId },
    interrupts: agent.pendingInterrupts,
    wasCancelled: end.outcome?.type === "cancelled",
    usage,
  };
}
