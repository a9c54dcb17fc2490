import type { Json } from "../json";
import { keyedPath } from "../log/paths";
import type { Call } from "../log/shapes";
import type { Agent } from "../protocol/agent";
import type { EffectContext, EffectResult, ShownTool } from "../run/effect";
import { refusalText } from "../run/history/sentences";
import type { Steps } from "../run/steps";
import { agentBehind } from "./agent-tool";
import type { Permission } from "./approval";
import { toToolOutput } from "./output/result";
import { notRun, type Refusal } from "./refusal";
import type { Tool } from "./types";

interface PermittedCall {
  call: Call;
  callId: string;
  tool: Tool;
  isHidden: boolean;
}

/** Makes a call that may run. It is refused only if it was interrupted, and a person does not want it again. */
export async function runCall(
  steps: Steps,
  path: string,
  { call, callId, tool, isHidden }: PermittedCall,
  { input, approvers = {}, approvedBy, grant }: Permission,
): Promise<Refusal | undefined> {
  const shown = { name: call.name, title: tool.title, input: input.shown, grant };
  const behind = agentBehind(tool);
  if (behind) {
    const text = behind.takesJson
      ? JSON.stringify(input.shown)
      : (input.value as { request: string }).request;
    return runAgentCall(steps, path, { call, tool: shown, agent: behind.agent, input: text });
  }

  async function execute({ once, cutReply, ...context }: EffectContext): Promise<EffectResult> {
    const value = toToolOutput(
      await tool.execute(input.value, { ...steps.info, ...context, callId, approvedBy }),
    );
    return { value, told: await toldOf(steps, tool, value ?? null, { input: input.value, callId }) };
  }
  const effect = {
    ...shown,
    readOnly: tool.readOnly,
    approvers: [approvers],
    tool: isHidden ? undefined : shown,
    isReply: isHidden,
    execute,
  };
  const end = await steps.once(path, effect);
  return "refusal" in end ? notRun(refusalText(end.refusal)) : undefined;
}

interface AgentCall {
  call: Call;
  tool: ShownTool;
  agent: Agent;
  input: string;
}

/** Under the call's own id, so that no agent takes an earlier call's place in the chat for its own. */
export async function runAgentCall(
  steps: Steps,
  path: string,
  { call, tool, agent, input }: AgentCall,
): Promise<undefined> {
  await steps.child(keyedPath(path, call.id), agent, input, { call: { path, tool } });
  return undefined;
}

async function toldOf(steps: Steps, tool: Tool, output: Json, call: { input: unknown; callId: string }) {
  if (!tool.toModelOutput) return undefined;
  try {
    return await tool.toModelOutput(structuredClone(output), call);
  } catch (error) {
    // The call did happen, so the model must not take this for its failure. Nor may it get what was to be kept from it.
    steps.report(error, "tool");
    return "The call succeeded, but its result could not be prepared for you.";
  }
}
