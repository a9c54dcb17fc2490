import type { Listeners } from "../provider/messages";
import type { Fields } from "../provider/read";
import { providerSchema } from "../provider/tool-schema";
import type { ModelReply, ModelRequest, ModelTool } from "../types";

/** A change to the request, made after a server refused it. */
export type Workaround = "noStreamOptions" | "noInclude" | "noReasoning" | "emptyReasoning" | "noEncrypted";

export interface Settings {
  model: string;
  /** The API and the model: whose `providerData` may be sent back. */
  source: string;
  params: Fields;
  workarounds: ReadonlySet<Workaround>;
}

export interface ReplyReader {
  /** Takes one event, or a whole reply that was not streamed. Gives `true` when no more can follow. */
  read(event: Fields): boolean;
  /** `marked` says that the stream had its end mark. Throws if the reply is not whole. */
  finish(marked: boolean): ModelReply;
}

/** What differs between Chat Completions and Responses. */
export interface Api {
  body(request: ModelRequest, settings: Settings): Fields;
  reader(request: ModelRequest, source: string, listeners: Listeners): ReplyReader;
}

export function functionOf({ name, description, parameters }: ModelTool) {
  return { name, description, parameters: providerSchema(parameters) };
}

/** The user's parameters with the agent's tools. Providers refuse an empty list, and a choice among none. */
export function withTools(params: Fields, ours: Fields[]): Fields {
  const { tools, tool_choice, parallel_tool_calls, ...rest } = params;
  const all: unknown[] = Array.isArray(tools) ? [...ours, ...tools] : ours;
  return all.length ? { ...params, tools: all } : rest;
}
