import { Agent, OpenAIProvider, Runner, tool } from "@openai/agents";
import { openaiAgent } from "askback/openai-agents";
import OpenAI from "openai7";
import type { App } from "../app";

export async function createAgent({ provider, tools: { pay, look }, settings }: App) {
  const toTool = ({ name, description, schema, run }, needsApproval) =>
    tool({ name, description, parameters: schema, execute: run, needsApproval });
  const agent = new Agent({
    name: "Shop",
    instructions: "Help.",
    model: provider.model,
    tools: [toTool(pay, true), toTool(look, false)],
  });
  const openAIClient = new OpenAI({ baseURL: provider.baseURL, apiKey: provider.apiKey, maxRetries: 0 });
  const runner = new Runner({ modelProvider: new OpenAIProvider({ openAIClient }) });
  return openaiAgent(agent, { ...settings, runner });
}
