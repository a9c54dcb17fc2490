import { ToolMessage } from "@langchain/core/messages";
import { DynamicStructuredTool, type StructuredToolInterface } from "@langchain/core/tools";
import { interrupt } from "@langchain/langgraph";
import { askUserTool as definition } from "../../agent/ask-user/tool";
import { isRecord } from "../../json";

/** Marks the interrupts of `ask_user`. Checkpoints hold it, so it must not change. */
export const ASK_USER_INTERRUPT = "askback_ask_user";

/** The `ask_user` tool, for the `tools` of a graph that runs in `langGraphAgent`. */
export function askUserTool(): StructuredToolInterface {
  const { name, description, parameters } = definition;
  const ask = (args: unknown, callId?: string): string =>
    interrupt({ type: ASK_USER_INTERRUPT, callId, args });

  const tool = new DynamicStructuredTool({
    name,
    description,
    schema: parameters,
    func: async (args) => ask(args),
  });
  // LangChain would refuse arguments that askback can read, such as choices given as plain strings.
  const invoke = async (input: unknown) => {
    if (!isRecord(input) || input.type !== "tool_call") return ask(input);
    const callId = String(input.id);
    return new ToolMessage({ name, tool_call_id: callId, content: ask(input.args, callId) });
  };
  return Object.assign(tool, { invoke });
}
