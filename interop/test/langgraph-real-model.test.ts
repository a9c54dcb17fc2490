// Not part of CI. Start `npm run serve:model`, set the variables that it prints, and run in interop/:
//   REAL_MODEL=1 npx vitest run langgraph-real-model
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { memoryStore } from "askback";
import { askUserTool } from "askback/langgraph";
import { createAgent, createMiddleware, humanInTheLoopMiddleware, tool } from "langchain";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { chatWith } from "./support/langgraph";

const { REAL_MODEL, OPENAI_BASE_URL, OPENAI_MODEL, OPENAI_API_KEY = "none" } = process.env;

/** The small model chooses no tools. It must call one after the person's message, and is offered none after that. */
function agentThatMustCall(onlyTool, middleware = []) {
  const lastRequest = { messages: [] };
  const forcing = createMiddleware({
    name: "forcing",
    wrapModelCall(request, handler) {
      lastRequest.messages = request.messages;
      const isFirst = request.messages.at(-1).type === "human";
      return handler(isFirst ? { ...request, toolChoice: "required" } : { ...request, tools: [] });
    },
  });
  const configuration = { baseURL: OPENAI_BASE_URL };
  const graph = createAgent({
    model: new ChatOpenAI({ model: OPENAI_MODEL, apiKey: OPENAI_API_KEY, configuration }),
    systemPrompt: "Help with any task. Use ask_user for what you do not know.",
    tools: [onlyTool],
    middleware: [forcing, ...middleware],
    checkpointer: new MemorySaver(),
  });
  return { graph, lastRequest };
}

describe.runIf(REAL_MODEL)(`${OPENAI_MODEL}, calls forced with tool_choice`, { timeout: 900_000 }, () => {
  test("its question outlives the chat, and it is given the answer", async () => {
    const { graph, lastRequest } = agentThatMustCall(askUserTool());
    const store = memoryStore();
    const before = chatWith(graph, {}, { store });
    const { pending } = await before.send("Ask me which city I live in. Then welcome me to that city.");
    console.log("Asked:", JSON.stringify(pending));
    expect(pending).toMatchObject([{ kind: "ask" }]);
    await before.chat.close();

    const after = chatWith(graph, {}, { store });
    await after.chat.settled();
    const { lastRun } = await after.answer("Lisbon");
    console.log("Ended:", JSON.stringify(lastRun));
    expect(lastRun.status).toBe("completed");
    expect(lastRequest.messages.at(-1).text).toBe("User answered: Lisbon");
  });

  test("its call waits for approval, and runs once as edited", async () => {
    const send = vi.fn(({ city }) => `Sent a postcard to ${city}.`);
    const fields = {
      name: "send_postcard",
      description: "Sends a postcard.",
      schema: z.object({ city: z.string() }),
    };
    const approval = humanInTheLoopMiddleware({ interruptOn: { send_postcard: true } });
    const app = chatWith(
      agentThatMustCall(
        tool((input) => send(input), fields),
        [approval],
      ).graph,
    );
    const { pending } = await app.send("Send a postcard to Paris.");
    console.log("Asked:", JSON.stringify(pending));
    expect(pending).toMatchObject([{ kind: "approval", tool: "send_postcard" }]);
    expect(send).not.toHaveBeenCalled();

    const { lastRun } = await app.answer({ input: { city: "Lisbon" } });
    console.log("Ended:", JSON.stringify(lastRun));
    expect(lastRun.status).toBe("completed");
    expect(send.mock.calls).toEqual([[{ city: "Lisbon" }]]);
  });
});
