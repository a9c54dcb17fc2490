import { toRunError } from "../errors";
import type { Settled } from "./activity";
import type { Scope } from "./scope";
import type { Reply } from "./steps";
import type { Attributes, Span } from "./tracer";

// Spans in OpenTelemetry's GenAI conventions. They hold names, ids and counts, and never content.

const KIND_INTERNAL = 0;
const KIND_CLIENT = 2;
const STATUS_ERROR = 2;

interface Operation {
  name: "invoke_agent" | "chat" | "execute_tool";
  /** What follows the operation in the span's name. */
  subject?: string;
  attributes?: Attributes;
}

function trace<T>(
  scope: Scope,
  { name, subject, attributes }: Operation,
  task: (span?: Span) => Promise<T>,
): Promise<T> {
  const { tracer } = scope.runtime;
  if (!tracer) return task();
  const { info, runId } = scope.run;
  const options = {
    kind: name === "chat" ? KIND_CLIENT : KIND_INTERNAL,
    attributes: {
      "gen_ai.operation.name": name,
      "gen_ai.agent.name": scope.speaker.agentPath.at(-1),
      "gen_ai.conversation.id": info.chatId,
      "askback.run.id": runId,
      ...attributes,
    },
  };
  return tracer.startActiveSpan(subject ? `${name} ${subject}` : name, options, async (span) => {
    // A suspended agent's function never returns, so its span ends with the execution.
    const end = scope.execution.atEnd(() => span.end());
    try {
      return await task(span);
    } catch (error) {
      markFailed(scope, span, error);
      throw error;
    } finally {
      end();
    }
  });
}

/** Only the error's code, since its message may quote the chat. */
function markFailed(scope: Scope, span: Span | undefined, error: unknown): void {
  span?.setAttributes({ "error.type": scope.redact.text(toRunError(error).code) });
  span?.setStatus({ code: STATUS_ERROR });
}

export function traceAgent(scope: Scope, task: () => Promise<string>): Promise<string> {
  return trace(scope, { name: "invoke_agent", subject: scope.speaker.agentPath.at(-1) }, task);
}

export function traceChat(scope: Scope, task: () => Promise<Settled<Reply> | undefined>) {
  return trace(scope, { name: "chat" }, async (span) => {
    const settled = await task();
    if (settled && "error" in settled) markFailed(scope, span, settled.error);
    const usage = settled && "value" in settled ? settled.value.usage : undefined;
    span?.setAttributes({
      "gen_ai.usage.input_tokens": usage?.inputTokens,
      "gen_ai.usage.output_tokens": usage?.outputTokens,
    });
    return settled;
  });
}

export function traceTool<T>(
  scope: Scope,
  path: string,
  tool: string,
  task: () => Promise<Settled<T> | undefined>,
) {
  const attributes = { "gen_ai.tool.name": tool, "gen_ai.tool.call.id": scope.itemId(path) };
  return trace(scope, { name: "execute_tool", subject: tool, attributes }, async (span) => {
    const settled = await task();
    if (settled && "error" in settled) markFailed(scope, span, settled.error);
    return settled;
  });
}
