import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { askUserTool, langGraphAgent } from "askback/langgraph";
import { createAgent as createGraph, humanInTheLoopMiddleware, tool } from "langchain";
import Database from "libsql";
import { join } from "node:path";
import type { App } from "../app";

/** `variant` is the middleware's mode. */
export function createAgent({ provider, tools, settings, folder, variant }: App) {
  const { baseURL, apiKey, model } = provider;
  const graph = createGraph({
    model: new ChatOpenAI({ model, apiKey, maxRetries: 0, configuration: { baseURL } }),
    tools: [askUserTool(), ...Object.values(tools).map(({ run, ...fields }) => tool(run, fields))],
    middleware: [humanInTheLoopMiddleware({ interruptOn: { pay: true }, interruptMode: variant })],
    checkpointer: new SqliteSaver(new Database(join(folder, "graph.db"), { timeout: 60_000 })),
  });
  return langGraphAgent(graph, settings);
}
