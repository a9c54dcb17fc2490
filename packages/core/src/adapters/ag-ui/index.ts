import { askUserTool } from "../../agent/ask-user/tool";
import { externalAgent } from "../../agent/external/agent";
import type { ExternalCall, ExternalTurn, ExternalTurnResult } from "../../agent/external/types";
import { AskbackError } from "../../errors";
import { randomUuid } from "../../id";
import type { ModelTool } from "../../models/types";
import type { Agent, AgentSettings, RunInfo } from "../../protocol/agent";
import { callsWithoutResult, withResults, withUserMessage } from "./history";
import { inputOf, toInterrupts, type Asked } from "./interrupts";
import { toReplies, type Reply } from "./replies";
import { runOnce, type Display, type RunRequest } from "./run";
import type { AgUiClient, Message, Thread } from "./types";

export interface AgUiAgentOptions extends AgentSettings {
  /** Offers the agent `ask_user`, as a frontend tool. @default true */
  humanInput?: boolean;
}

const NO_RESULT = "The call got no result.";

/** Gives an AG-UI agent durable questions. Pass an `HttpAgent`, or a function that makes one for each run. */
export function agUiAgent(
  client: AgUiClient | ((run: RunInfo) => AgUiClient | Promise<AgUiClient>),
  options: AgUiAgentOptions,
): Agent {
  if (typeof client !== "function" && typeof client?.runAgent !== "function") {
    throw new TypeError('agUiAgent needs an agent of "@ag-ui/client", such as new HttpAgent({ url }).');
  }
  const { humanInput = true, ...settings } = options;
  return externalAgent<Thread, Asked>({
    ...settings,
    async turn(turn) {
      const { chatId, userId, context, page, request } = turn;
      const agent =
        typeof client === "function" ? await client({ chatId, userId, context, page, request }) : client;
      return takeTurn(agent, humanInput ? [askUserTool] : [], turn);
    },
  });
}

async function takeTurn(
  agent: AgUiClient,
  tools: ModelTool[],
  turn: ExternalTurn<Thread, Asked>,
): Promise<ExternalTurnResult<Thread, Asked>> {
  const before = turn.state ?? { id: turn.threadId, messages: agent.messages, state: agent.state };
  const replies = toReplies(turn.answers, Date.now());
  const replyTo = new Map(replies.map((reply) => [reply.callId, reply]));
  const resume = replies.flatMap(({ entry }) => entry ?? []);
  const typed = turn.message ?? replies.find((reply) => reply.typed)?.typed;

  // On a resume the agent ends its open calls itself. Otherwise the model must find a result for each.
  const closesAll = turn.message !== undefined || resume.length === 0;
  let messages = withResults(before.messages, ({ id }) => {
    const reply = replyTo.get(id);
    return closesAll || reply?.needsMessage ? (reply?.text ?? NO_RESULT) : undefined;
  });
  if (typed !== undefined) messages = withUserMessage(messages, typed);

  const display = displayOf(turn, replies);
  const onResult = (thread: Thread) => saveProgress(turn, thread, replies);
  const request = { thread: { ...before, messages }, tools, resume, onResult };
  const isNewMessage = turn.message !== undefined && resume.length > 0;
  const run = await (isNewMessage ? runOverInterrupts : runOnce)(agent, request, display);
  if (run.wasCancelled) return { stop: true, usage: run.usage };

  const interrupted = new Set(run.interrupts.map(({ toolCallId }) => toolCallId));
  const after = withResults(withEdits(run.thread.messages, replies), ({ id }) => {
    const text = interrupted.has(id) ? undefined : replyTo.get(id)?.text;
    if (text) display.tool({ id, status: "done", output: text });
    return text;
  });
  const openCalls = callsWithoutResult(after);
  const interrupts = toInterrupts(run.interrupts, openCalls);
  for (const call of openCalls) {
    const end = interrupts.length === 0 && ({ status: "failed", output: NO_RESULT } as const);
    display.tool({ id: call.id, name: call.function.name, input: inputOf(call), ...end });
  }
  return { state: { ...run.thread, messages: after }, interrupts, usage: run.usage };
}

/** Once every call has its result, a retry can go on from the messages alone, and so repeats none of them. */
async function saveProgress(turn: ExternalTurn<Thread, Asked>, thread: Thread, replies: Reply[]) {
  // Without a call, there is no telling when the agent has acted on an answer.
  const isUntraceable = replies.some(({ callId }) => callId === undefined);
  if (isUntraceable || callsWithoutResult(thread.messages).length > 0) return;
  await turn.save({ ...thread, messages: withEdits(thread.messages, replies) }, { delivered: true });
}

/**
 * A new message after a cancel. The protocol wants the open interrupts cancelled in the same run, but Pydantic AI
 * refuses that, as may an agent that has had that resume before. A new thread has no interrupt to cancel.
 */
async function runOverInterrupts(agent: AgUiClient, request: RunRequest, display: Display) {
  let hasWorked = false;
  const watched: Display = {
    signal: display.signal,
    text(delta) {
      hasWorked ||= delta !== "";
      display.text(delta);
    },
    tool(call) {
      hasWorked = true;
      display.tool(call);
    },
  };
  try {
    return await runOnce(agent, request, watched);
  } catch (error) {
    if (hasWorked || !(error instanceof AskbackError)) throw error;
    return runOnce(
      agent,
      { ...request, thread: { ...request.thread, id: randomUuid() }, resume: [] },
      display,
    );
  }
}

/** Shows every call but `ask_user`, which has its card, and keeps a refused one from showing as done. */
function displayOf(turn: ExternalTurn<Thread, Asked>, replies: Reply[]): Display {
  const refused = new Set<string>();
  const edits = new Map(replies.map(({ callId, editedArgs }) => [callId, editedArgs]));
  for (const { callId, isRefused, text } of replies) {
    if (callId === undefined || !isRefused) continue;
    refused.add(callId);
    turn.tool({ id: callId, status: "skipped", output: text });
  }
  return {
    signal: turn.signal,
    text: turn.text,
    tool(call: ExternalCall) {
      if (call.name === askUserTool.name || refused.has(call.id)) return;
      turn.tool({ ...call, input: edits.get(call.id) ?? call.input });
    },
  };
}

/** So that the model later reads what ran, and not what it had proposed. */
function withEdits(messages: Message[], replies: Reply[]): Message[] {
  const edited = structuredClone(messages);
  const calls = edited.flatMap(({ toolCalls = [] }) => toolCalls);
  for (const { callId, editedArgs } of replies) {
    const call = calls.findLast(({ id }) => id === callId);
    if (call && editedArgs !== undefined) call.function.arguments = JSON.stringify(editedArgs);
  }
  return edited;
}
