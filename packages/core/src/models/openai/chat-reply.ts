import { isRecord } from "../../json";
import { brokenStream } from "../provider/errors";
import { CUT_OFF, type Listeners } from "../provider/messages";
import { argumentsOf, fieldsOf, keep, listOf, textOf, usageOf, type Fields } from "../provider/read";
import { providerSchema } from "../provider/tool-schema";
import type { ModelRequest } from "../types";
import type { ReplyReader } from "./api";
import { addReasoning, readParts, reasoningTextOf } from "./reasoning";
import { addFragment, type StreamedCall } from "./tool-calls";

const TRUNCATED = /length|max_tokens|content_filter/i;
const FAILED = /error|abort|insufficient_system_resource|malformed/i;

export function chatReader(
  { tools }: ModelRequest,
  source: string,
  { onText, onReasoning, onArguments }: Listeners,
): ReplyReader {
  const toolNames = tools.map((tool) => tool.name);
  const calls: StreamedCall[] = [];
  const reasoning: Fields = {};
  const thinking: Fields = {};
  let text = "";
  let reason = "";
  let usage: ReturnType<typeof usageOf>;

  function readDelta(delta: Fields, whole: boolean) {
    const thought = reasoningTextOf(delta);
    if (thought) onReasoning?.(thought);
    const { content } = delta;
    const said = content && typeof content === "object" ? readParts(content, thinking) : textOf(content);
    const piece = said || textOf(delta.refusal);
    if (piece) {
      text += piece;
      onText(piece);
    }
    addReasoning(reasoning, delta);
    if (!delta.tool_calls) return;
    for (const [index, fragment] of listOf(delta.tool_calls).entries()) {
      onArguments?.(argumentsOf(fieldsOf(fragment.function).arguments));
      addFragment(calls, whole ? { ...fragment, index } : fragment, toolNames);
    }
  }

  /** Empty arguments mean `{}` only if the model is known to have finished, or had nothing to fill in. */
  function finalArguments(call: StreamedCall) {
    if (call.arguments.trim()) return call.arguments;
    const tool = tools.find(({ name }) => name === call.name);
    const properties = tool && providerSchema(tool.parameters).properties;
    const finished = reason ? !TRUNCATED.test(reason) : Object.keys(fieldsOf(properties)).length === 0;
    return finished ? "{}" : CUT_OFF;
  }

  function callData({ id, extra }: StreamedCall) {
    const referredTo = listOf(reasoning.reasoning_details).some((block) => block.id === id);
    if (!referredTo && !extra) return {};
    return { providerData: keep(source, { ...(referredTo && { id }), ...(isRecord(extra) && { extra }) }) };
  }

  return {
    read(chunk) {
      if (chunk.usage || chunk.x_groq) usage = usageOf(chunk.usage ?? fieldsOf(chunk.x_groq).usage) ?? usage;
      const choice: unknown = Array.isArray(chunk.choices) ? chunk.choices[0] : chunk.choices;
      if (!isRecord(choice)) return false;
      if (choice.error) throw { error: choice.error };
      if (isRecord(choice.delta)) readDelta(choice.delta, false);
      else if (isRecord(choice.message) && !text && !calls.length) readDelta(choice.message, true);
      // A later `stop` does not undo a limit or a failure.
      if (choice.finish_reason && !TRUNCATED.test(reason)) reason = textOf(choice.finish_reason);
      if (reason && FAILED.test(reason)) throw { error: `The reply ended with "${reason}".` };
      return false;
    },
    finish(marked) {
      if (!reason && !(marked && (text || calls.length))) throw brokenStream();
      const data = {
        ...(Object.keys(reasoning).length > 0 && { fields: reasoning }),
        ...("text" in thinking && { thinking }),
      };
      return {
        text,
        toolCalls: calls
          .filter((call) => call.name || call.arguments.trim())
          .map((call) => ({ name: call.name, arguments: finalArguments(call), ...callData(call) })),
        ...(usage && { usage }),
        ...(TRUNCATED.test(reason) && { truncated: true }),
        ...(Object.keys(data).length > 0 && { providerData: keep(source, data) }),
      };
    },
  };
}
