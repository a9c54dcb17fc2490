import { turnPath } from "../log/paths";
import type { Turn } from "../log/shapes";
import type { ModelMessage, ModelRequest, ModelTool } from "../models/types";
import { jsonSchemaOf } from "../question/schema";
import type { Steps } from "../run/steps";
import { askUserTool } from "./ask-user/tool";
import { askUserToolWithSecrets } from "./ask-user/with-secrets";
import { readReply } from "./output/read-reply";
import { splitThinking } from "./output/thinking";
import { toValidRequest } from "./request";
import type { AgentOptions } from "./types";

interface TurnOptions {
  index: number;
  /** All that came before this turn. */
  messages: ModelMessage[];
  hidden: boolean;
}

/** One call to the model. */
export function takeTurn(steps: Steps, agent: AgentOptions, options: TurnOptions): Promise<Turn> {
  const { index, hidden } = options;
  return steps.reply(turnPath(steps.path, index), {
    hidden,
    showReasoning: agent.showReasoning ?? false,
    // After Continue, the time limit leaves one call alone, or a slow model could never finish.
    checksTime: () => !steps.wasContinued(index),
    prepare: () => prepareRequest(steps, agent, options),
    async generate(request, output) {
      const thinking = splitThinking(output);
      const reply = await agent.model.generate(request, {
        signal: output.signal,
        onText: thinking.add,
        onReasoning: output.reasoning,
        run: steps.info,
      });
      return readReply(reply, request.tools, { ...steps.limits, secrets: steps.hasSecretKey });
    },
  });
}

async function prepareRequest(
  steps: Steps,
  agent: AgentOptions,
  options: TurnOptions,
): Promise<ModelRequest> {
  const given = agent.instructions;
  const instructions =
    typeof given === "function" ? await steps.callApp("instructions", () => given(steps.info)) : given;
  const tools: ModelTool[] = Object.entries(agent.tools ?? {}).map(([name, { description, input }]) => ({
    name,
    description,
    parameters: jsonSchemaOf(input),
  }));
  if (agent.humanInput ?? steps.run.canAsk) {
    if (!steps.run.unattended) tools.push(steps.hasSecretKey ? askUserToolWithSecrets() : askUserTool);
    else if (steps.run.unattended === "inferred") await steps.noteUnattended();
  }
  const messages = [...options.messages, ...steps.messagesOf(options.index)];
  return toValidRequest({ instructions, messages, tools });
}
