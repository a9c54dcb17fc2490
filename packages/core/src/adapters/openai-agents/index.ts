import { Runner, type CallModelInputFilter, type RunStreamEvent } from "@openai/agents";
import { externalAgent } from "../../agent/external/agent";
import type { ExternalTurn, ExternalTurnResult } from "../../agent/external/types";
import type { Agent, AgentSettings, RunInfo } from "../../protocol/agent";
import { withAskUser } from "./ask-user";
import { deliver, showCall, toInterrupt, type Call } from "./calls";
import { historyWith, restore, snapshot, type Saved } from "./state";
import type { SdkAgent } from "./types";

export { askUserTool } from "./ask-user";

export interface OpenaiAgentOptions extends Partial<AgentSettings> {
  /** Offers `ask_user` to the agent and to those that it hands off to. @default true */
  humanInput?: boolean;
  /** The SDK's `context`. It is never stored: a function is called for each turn. By default `run.context`. */
  context?: ((run: RunInfo) => unknown) | object;
  /** For the SDK's run configuration, such as a model provider, guardrails or tracing. */
  runner?: Runner;
  /** The SDK's limit on model calls for one message. `null` lifts it. @default 10 */
  maxTurns?: number | null;
}

/** Runs an agent of the OpenAI Agents SDK, and makes its approvals and questions durable. */
export function openaiAgent(agent: SdkAgent, options: OpenaiAgentOptions = {}): Agent {
  if (!Array.isArray(agent?.handoffs))
    throw new TypeError('openaiAgent needs an Agent from "@openai/agents".');
  return externalAgent<Saved, Call>({
    ...options,
    name: options.name ?? agent.name,
    repeatable: false,
    turn: (turn) => takeTurn(options.humanInput === false ? agent : withAskUser(agent), options, turn),
  });
}

async function takeTurn(
  agent: SdkAgent,
  { runner = new Runner(), maxTurns, context: given = (run: RunInfo) => run.context }: OpenaiAgentOptions,
  turn: ExternalTurn<Saved, Call>,
): Promise<ExternalTurnResult<Saved, Call>> {
  const { chatId, userId, page, request, message, signal } = turn;
  const run: RunInfo = { chatId, userId, page, request, context: turn.context };
  const context: unknown = typeof given === "function" ? await given(run) : given;
  const resumed = message === undefined ? await restore(agent, turn.state, context) : undefined;
  const { inputTokens = 0, outputTokens = 0 } = resumed?.usage ?? {};
  const input = resumed ?? historyWith(turn);

  // The first model call is not yet a safe point if a guardrail may still refuse the message, or if it is the
  // provider that makes an approved call, in that very request.
  const guardrails = [...agent.inputGuardrails, ...(runner.config.inputGuardrails ?? [])];
  const mustWaitForModel = resumed ? deliver(resumed, turn.answers).hasHostedYes : guardrails.length > 0;
  let modelCalls = 0;
  // Before a model call, every tool has ended. Saving here keeps a later failure from running any of them again.
  const callModelInputFilter: CallModelInputFilter = async (args) => {
    const isSafe = modelCalls++ > 0 || !mustWaitForModel;
    if (isSafe) await turn.save(snapshot((await running).state), { delivered: true });
    return runner.config.callModelInputFilter?.(args) ?? args.modelData;
  };
  const running = runner.run(agent, input, { stream: true, context, maxTurns, signal, callModelInputFilter });
  const result = await running;

  for await (const event of result) {
    if (event.type === "run_item_stream_event") showCall(turn, event.item);
    // Every event is a sign of life.
    turn.text(mayStream(result.state.currentAgent, runner) ? textIn(event) : "");
  }
  await result.completed;
  signal.throwIfAborted();

  const { state, interruptions } = result;
  const usage = {
    inputTokens: state.usage.inputTokens - inputTokens,
    outputTokens: state.usage.outputTokens - outputTokens,
  };
  if (interruptions.length) {
    return {
      state: snapshot(state),
      usage,
      interrupts: interruptions.map((item) => toInterrupt(state, item)),
    };
  }
  const output: unknown = result.finalOutput;
  return {
    state: { history: state.history },
    usage,
    text: typeof output === "string" ? output : JSON.stringify(output),
  };
}

function textIn(event: RunStreamEvent): string {
  return event.type === "raw_model_stream_event" && event.data.type === "output_text_delta"
    ? event.data.delta
    : "";
}

/** Text that a guardrail has yet to pass is held back until the end. */
function mayStream({ outputGuardrails }: SdkAgent, runner: Runner): boolean {
  return outputGuardrails.length === 0 && !runner.config.outputGuardrails?.length;
}
