import {
  Client as Client2,
  SSEClientTransport as Sse2,
  StreamableHTTPClientTransport as Http2,
} from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { SSEClientTransport as Sse1 } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createChat, defineAgent } from "askback";
import { scriptedModel } from "askback/testing";
import { onTestFinished } from "vitest";

export const VERSIONS = [
  { name: "@modelcontextprotocol/client 2", Client: Client2, Stdio: Stdio2, Http: Http2, Sse: Sse2 },
  { name: "@modelcontextprotocol/sdk 1", Client: Client1, Stdio: Stdio1, Http: Http1, Sse: Sse1 },
];
export const INFO = { name: "askback-test", version: "1.0.0" };
export const CAN_ASK = { capabilities: { elicitation: { form: {}, url: {} } } };

export const said = (text) => ({ content: [{ type: "text", text }] });
export const never = () => new Promise(() => {});

/** A chat whose scripted model makes one call, and then says what came back. */
export function calling(tools, name, input = {}, { userId = "user-a", ...settings } = {}) {
  const model = scriptedModel([
    { toolCalls: [{ name, input }] },
    ({ messages }) => ({ text: messages.at(-1).text }),
  ]);
  const chat = createChat({
    agent: defineAgent({ name: "a", instructions: "", model, tools, ...settings }),
    userId,
  });
  onTestFinished(() => chat.close());
  const progress = new Set<string>();
  const item = () => chat.getState().items.find(({ type }) => type === "tool");
  chat.subscribe(() => item()?.progress && progress.add(item().progress));
  const told = chat.run("Go").then(({ text, error }) => error?.message ?? text);
  // A test may end while the run waits, and closing the chat then rejects this.
  told.catch(() => {});
  return { chat, model, told, item, progress };
}
