import { AIMessage, ToolMessage, type BaseMessage } from "@langchain/core/messages";
import type { ExternalTurn } from "../../agent/external/types";
import type { Usage } from "../../protocol/types";

type ToolEvent = { toolCallId?: string; name: string } & (
  | { event: "on_tool_start"; input: unknown }
  | { event: "on_tool_end"; output: unknown }
  | { event: "on_tool_error"; error: unknown }
  | { event: "on_tool_event" }
);

/** What a graph streams: the path of the subgraph, the mode and its data. */
export type Chunk =
  | [string[], "messages", [BaseMessage, { langgraph_checkpoint_ns?: string }]]
  | [string[], "tools", ToolEvent]
  | [string[], "tasks", { interrupts?: { id?: string }[] }];

/** Shows a graph's text and calls in the chat, and adds up its tokens. */
export class Reporter {
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  /** The message whose text was shown last, unless a call has been shown since. */
  #speaking: BaseMessage | undefined;
  /** What each call threw. Its result has only a sentence for the model, without the class or the stack. */
  readonly #thrown = new Map<string | undefined, unknown>();

  constructor(private readonly turn: Pick<ExternalTurn, "text" | "tool">) {}

  /** Takes a chunk before its turn, since the checkpoint may show a call's result before its events are reported. */
  peek([, mode, data]: Chunk): void {
    if (mode === "tools" && data.event === "on_tool_error") this.#thrown.set(data.toolCallId, data.error);
  }

  report([, mode, data]: Chunk): void {
    // Any chunk is a sign of life.
    this.turn.text("");
    if (mode === "messages") this.#message(...data);
    if (mode === "tools") this.#toolEvent(data);
  }

  result(id: string, output: unknown): void {
    if (!ToolMessage.isInstance(output)) return this.turn.tool({ id, status: "done", output });
    if (output.status !== "error") return this.turn.tool({ id, status: "done", output: output.content });
    this.turn.tool({ id, status: "failed", output: this.#thrown.get(id) ?? output.content });
  }

  #message(message: BaseMessage, { langgraph_checkpoint_ns: path = "" }): void {
    if (!AIMessage.isInstance(message)) return;
    this.usage.inputTokens += message.usage_metadata?.input_tokens ?? 0;
    this.usage.outputTokens += message.usage_metadata?.output_tokens ?? 0;
    // A model that a tool calls speaks to that tool, and not to the person.
    if (!message.text || /(^|\|)tools:/.test(path)) return;
    if (this.#speaking && this.#speaking.id !== message.id) this.turn.text("\n\n");
    this.#speaking = message;
    this.turn.text(message.text);
  }

  #toolEvent(event: ToolEvent): void {
    const { toolCallId: id, name } = event;
    if (!id) return;
    if (event.event === "on_tool_end") this.result(id, event.output);
    if (event.event === "on_tool_error") this.turn.tool({ id, status: "failed", output: event.error });
    if (event.event === "on_tool_start") {
      this.#speaking = undefined;
      this.turn.tool({ id, name, input: parsed(event.input) });
    }
  }
}

/** LangChain reports a tool's arguments as JSON, and the input of a tool that takes a string as it is. */
function parsed(input: unknown): unknown {
  try {
    return JSON.parse(input as string);
  } catch {
    return input;
  }
}
