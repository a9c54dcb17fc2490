import { AskbackError, toRunError } from "../errors";
import { turnPath } from "../log/paths";
import type { Turn } from "../log/shapes";
import type { ModelMessage, ModelReply, ModelRequest, ModelTool } from "../models/types";
import { jsonSchemaOf } from "../question/schema";
import type { ChatSoFar, ReplyOutput, Steps } from "../run/steps";
import { askUserTool } from "./ask-user/tool";
import { askUserToolWithSecrets } from "./ask-user/with-secrets";
import type { Equipment } from "./equipment";
import { readReply } from "./output/read-reply";
import { splitThinking } from "./output/thinking";
import { toValidRequest } from "./request";
import {
  noteCurrentTrimmed,
  noteEarlierTrimmed,
  tokensOf,
  tokensOnceCut,
  trimToFit,
  type Conversation,
} from "./trim";
import type { AgentDefinition } from "./types";

/** After an overflow, the next request is at most this share of the one that was refused. */
const SHRINK = 0.6;

/** Gives the function that makes one call to the model. `current` is this run's messages before that turn. */
export function createTurnTaker(
  steps: Steps,
  agent: AgentDefinition,
  equipment: Equipment,
  { hidden }: { hidden: boolean },
) {
  /** An overflow lowers it for the turns that follow, too. */
  let maxTokens = agent.history?.maxTokens ?? Infinity;
  let earlier: ChatSoFar | undefined;

  async function prepare(index: number, current: ModelMessage[]): Promise<Conversation> {
    // Here, so that the app's function is not timed as the model.
    await equipment.model();
    earlier ??= await steps.chatSoFar({
      withToolCalls: true,
      maxTokens,
      tokensOf: (exchange) => tokensOnceCut(exchange, maxTokens),
    });
    return {
      instructions: await instructionsOf(steps, agent),
      tools: await offeredTools(steps, agent, equipment),
      earlier,
      current: [...current, ...steps.messagesOf(index)],
    };
  }

  async function generate(conversation: Conversation, output: ReplyOutput): Promise<ModelReply> {
    let refusedTokens = Infinity;
    let refusal: unknown;
    for (;;) {
      const { request, isEarlierTrimmed, isCurrentTrimmed } = trimToFit(conversation, maxTokens);
      if (refusal && tokensOf(request) >= refusedTokens) throw refusal;
      if (isEarlierTrimmed) await noteEarlierTrimmed(steps, conversation.earlier);
      if (isCurrentTrimmed) await noteCurrentTrimmed(steps);
      try {
        return await send(request, output);
      } catch (error) {
        if ((Object(error) as { contextOverflow?: unknown }).contextOverflow !== true) throw error;
        if (!agent.history) throw withHistoryRemedy(error);
        refusal = error;
        refusedTokens = tokensOf(request);
        maxTokens = refusedTokens * SHRINK;
      }
    }
  }

  async function send(request: ModelRequest, output: ReplyOutput): Promise<ModelReply> {
    const model = await equipment.model();
    const { signal, reasoning: onReasoning } = output;
    signal.throwIfAborted();
    return model.generate(toValidRequest(request), {
      signal,
      onText: splitThinking(output).add,
      onReasoning,
      onArguments: output.arguments,
      run: steps.info,
    });
  }

  return (index: number, current: ModelMessage[]): Promise<Turn> =>
    steps.reply(turnPath(steps.path, index), {
      hidden,
      showReasoning: agent.showReasoning ?? false,
      // After Continue, the time limit leaves one call alone, or a slow model could never finish.
      checksTime: () => !steps.wasContinued(index),
      prepare: () => prepare(index, current),
      async generate(conversation, output) {
        const limits = { ...steps.limits, secrets: steps.hasSecretKey };
        return readReply(await generate(conversation, output), conversation.tools, limits);
      },
    });
}

function withHistoryRemedy(cause: unknown): AskbackError {
  const { code, message, retryable } = toRunError(cause);
  const remedy = "To let long chats go on, give the agent the option history.";
  return new AskbackError(code, `${message} ${remedy}`, { retryable, cause });
}

async function instructionsOf(steps: Steps, { instructions }: AgentDefinition): Promise<string> {
  return typeof instructions === "function"
    ? steps.callApp("instructions", () => instructions(steps.info))
    : instructions;
}

async function offeredTools(
  steps: Steps,
  agent: AgentDefinition,
  equipment: Equipment,
): Promise<ModelTool[]> {
  const own = Object.entries(await equipment.tools());
  const tools = own.map(([name, { description, input }]): ModelTool => ({
    name,
    description,
    parameters: jsonSchemaOf(input),
  }));
  if (agent.humanInput ?? steps.run.canAsk) {
    if (!steps.run.unattended) tools.push(steps.hasSecretKey ? askUserToolWithSecrets() : askUserTool);
    else if (steps.run.unattended === "inferred") await steps.noteUnattended();
  }
  return tools;
}
