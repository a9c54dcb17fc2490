// A TanStack AI route, written as its manual has it, and an HttpAgent that calls it.
import { once } from "node:events";
import { HttpAgent } from "@ag-ui/client";
import { serve } from "@hono/node-server";
import {
  chat,
  chatParamsFromRequest,
  mergeAgentTools,
  toolDefinition,
  toServerSentEventsResponse,
} from "@tanstack/ai";
import { createOpenaiChatCompletions } from "@tanstack/ai-openai";
import { agUiAgent } from "askback/ag-ui";
import type { App } from "../app";

export async function createAgent({ provider: { model, apiKey, baseURL }, tools, settings }: App) {
  const adapter = createOpenaiChatCompletions(model, apiKey, { baseURL, maxRetries: 0 });
  const serverTools = Object.values(tools).map(({ name, description, schema, run }) =>
    toolDefinition({ name, description, inputSchema: schema, needsApproval: name === "pay" }).server(run),
  );

  async function route(request) {
    const { messages, threadId, runId, parentRunId, resume, tools } = await chatParamsFromRequest(request);
    const run = { messages, threadId, runId, parentRunId, resume };
    return toServerSentEventsResponse(chat({ adapter, ...run, tools: mergeAgentTools(serverTools, tools) }));
  }

  const server = serve({ fetch: route, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  return agUiAgent(new HttpAgent({ url: `http://127.0.0.1:${server.address().port}` }), settings);
}
