// Compiled, never run: each real package's types must fit askback's structural ones.
import { anthropic } from "@ai-sdk/anthropic";
import { google } from "@ai-sdk/google";
import type { CopilotClient } from "@github/copilot-sdk";
import type { Client as Client2 } from "@modelcontextprotocol/client";
import type { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import type { PageAgentCore } from "@page-agent/core";
import * as ai7 from "ai";
import * as ai6 from "ai6";
import { anthropic as anthropic3 } from "anthropic3";
import { defineAgent, type Chat, type LocalChat } from "askback";
import { aiSdkModel, aiSdkTools } from "askback/ai-sdk";
import { copilotOptions } from "askback/copilot";
import { mcpTools } from "askback/mcp";
import { openaiModel } from "askback/openai";
import { connectPageAgent } from "askback/page-agent";
import type { useAskUser } from "askback/react";
import type { AzureOpenAI, OpenAI } from "openai";
import type { OpenAI as OpenAI7 } from "openai7";
import * as z from "zod";

export async function mcp(one: Client1, two: Client2, client: OpenAI) {
  const tools = {
    ...(await mcpTools(one)),
    ...(await mcpTools(two, { needsApproval: ({ annotations }) => !annotations?.readOnlyHint })),
  };
  defineAgent({ name: "a", instructions: "", model: openaiModel({ client, model: "m" }), tools });
  // @ts-expect-error Not an MCP client.
  await mcpTools(client);
}

export function pageAgent(agent: PageAgentCore, asker: ReturnType<typeof useAskUser>, remote: Chat) {
  connectPageAgent(agent, asker, { pauseAfter: { toolCalls: 10 } });
  // @ts-expect-error A remote chat cannot ask.
  connectPageAgent(agent, remote);
}

export async function copilot(client: CopilotClient, chat: LocalChat) {
  await client.createSession({ model: "m", ...copilotOptions(chat) });
  await client.resumeSession("id", { ...copilotOptions(chat) });
}

export function openai(client: OpenAI | AzureOpenAI | OpenAI7) {
  openaiModel({ client, model: "m", temperature: 0, top_k: 5, stream_options: null });
  openaiModel({ client, model: "m", api: "responses", reasoning: { effort: "low" } });
  // @ts-expect-error A parameter that OpenAI knows keeps its type.
  openaiModel({ client, model: "m", temperature: "warm" });
}

export function aiSdkModels(
  any6: Exclude<ai6.LanguageModel, string>,
  any7: Exclude<ai7.LanguageModel, string>,
) {
  aiSdkModel(any6);
  aiSdkModel(any7, { reasoning: "low", providerOptions: { anthropic: { thinking: { type: "adaptive" } } } });
  aiSdkModel(google("m"), { tools: { google_search: google.tools.googleSearch({}) } });
  aiSdkModel(anthropic("m"), { tools: { web_search: anthropic.tools.webSearch_20250305() } });
  aiSdkModel(anthropic3("m"), { tools: { web_search: anthropic3.tools.webSearch_20250305() } });
  // @ts-expect-error A name is not a model.
  aiSdkModel("anthropic/m");
}

export async function aiSdkToolSets(any6: ai6.ToolSet, any7: ai7.ToolSet) {
  const inputSchema = z.object({ amount: z.number() });
  const six = ai6.tool({ inputSchema, execute: ({ amount }) => amount });
  const seven = ai7.tool({ inputSchema, execute: ({ amount }) => amount });
  const tools = await aiSdkTools(
    { six, seven },
    {
      needsApproval: {
        six: ({ amount }) => amount > 1,
        seven: ({ amount }, run) => amount > 1 && { text: run.chatId },
      },
    },
  );
  defineAgent({ name: "a", instructions: "", model: aiSdkModel(anthropic("m")), tools });
  await aiSdkTools(any6, { needsApproval: { anything: true } });
  await aiSdkTools(any7);
  // @ts-expect-error There is no such tool.
  await aiSdkTools({ seven }, { needsApproval: { sevne: true } });
  // @ts-expect-error The input has no such field.
  await aiSdkTools({ seven }, { needsApproval: { seven: ({ total }) => total > 1 } });
}
