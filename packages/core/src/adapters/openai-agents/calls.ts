import type { RunItem, RunToolApprovalItem } from "@openai/agents";
import type { ExternalAnswer, ExternalInterrupt, ExternalTurn } from "../../agent/external/types";
import { parseJson } from "../../json";
import { defaultApprovalText } from "../../question/default-text";
import { ASK_USER } from "./ask-user";
import type { SdkAgent, SdkState } from "./types";

export interface Call {
  callId: string;
  name: string;
  arguments: string;
}

/** Function, hosted, shell, patch and computer calls each keep these in a place of their own. */
function callOf(rawItem: RunItem["rawItem"]): Call {
  const raw = rawItem as Partial<
    Call & Record<"id" | "type", string> & Record<"action" | "actions" | "operation", object>
  >;
  const hosted = rawItem?.providerData as Partial<Call> | undefined;
  return {
    callId: raw.callId ?? raw.id ?? "",
    name: raw.name ?? raw.type ?? "",
    arguments:
      raw.arguments ?? hosted?.arguments ?? JSON.stringify(raw.actions ?? raw.action ?? raw.operation ?? {}),
  };
}

const inputOf = (call: Call) => parseJson(call.arguments) ?? call.arguments;

const isQuestion = (agent: SdkAgent, name: string) =>
  name === ASK_USER.name && agent.tools.includes(ASK_USER);

/** An agent inside `asTool` has a conversation of its own, so its ids may be the same as another's. */
function idOf(state: SdkState, { agent, rawItem }: RunToolApprovalItem): string {
  const { callId } = callOf(rawItem);
  return agent === state.currentAgent ? callId : `${agent.name}/${callId}`;
}

export function toInterrupt(state: SdkState, item: RunToolApprovalItem): ExternalInterrupt<Call> {
  const id = idOf(state, item);
  const call = callOf(item.rawItem);
  if (isQuestion(item.agent, call.name)) return { id, data: call, askUser: call.arguments };
  const tool = item.name ?? call.name;
  const text = defaultApprovalText({ tool });
  // The SDK ties an approval to the model's own arguments, and throws on any others.
  return {
    id,
    data: call,
    question: { kind: "approval", text, tool, input: inputOf(call), editable: false },
  };
}

/** Approves what has a yes, and rejects all else. */
export function deliver(state: SdkState, answers: ExternalAnswer<Call>[]): { hasHostedYes: boolean } {
  let hasHostedYes = false;
  for (const item of state.getInterruptions()) {
    const answer = answers.find(({ id }) => id === idOf(state, item));
    if (answer?.approved) state.approve(item);
    else state.reject(item, { message: answer?.text });
    hasHostedYes ||= answer?.approved === true && item.rawItem.type === "hosted_tool_call";
  }
  return { hasHostedYes };
}

export function showCall(turn: Pick<ExternalTurn<unknown, Call>, "tool" | "answers">, item: RunItem): void {
  if (item.type === "tool_call_item" || item.type === "handoff_call_item") {
    const call = callOf(item.rawItem);
    if (isQuestion(item.agent, call.name) || call.name.startsWith("mcp_approval_")) return;
    // The provider has already made a hosted call, and no result follows.
    const status = item.rawItem.type === "hosted_tool_call" ? "done" : "running";
    turn.tool({ id: call.callId, name: call.name, input: inputOf(call), status });
  }
  if (item.type === "tool_call_output_item" || item.type === "handoff_output_item") {
    const { callId: id } = callOf(item.rawItem);
    const refusal = turn.answers.find((answer) => answer.id === id && !answer.approved);
    if (refusal) turn.tool({ id, status: "skipped", output: refusal.text });
    else turn.tool({ id, status: "done", output: "output" in item ? item.output : undefined });
  }
}
