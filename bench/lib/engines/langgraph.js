import { Command, interrupt } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { AIMessage, createAgent, createMiddleware, HumanMessage, tool } from "langchain";
import Database from "libsql";
import * as z from "zod";

const askUser = tool((question) => interrupt(question), {
  name: "ask_user",
  description: "Asks the person a question.",
  schema: z.object({ question: z.string(), choices: z.array(z.string()) }),
});

/** The counterpart of askback's `history`. A slice is the cheapest way to trim: no token is counted. */
const keepNewest = (count) =>
  createMiddleware({
    name: "KeepNewest",
    wrapModelCall(request, handler) {
      const newest = request.messages.slice(-count);
      return handler({ ...request, messages: newest.slice(newest.findIndex(HumanMessage.isInstance)) });
    },
  });

export function openEngine(path, { keptMessages } = {}) {
  // askback's driver, which needs no compiler. NORMAL is what better-sqlite3, the checkpointer's own, would use.
  const db = new Database(path);
  db.exec("PRAGMA synchronous = NORMAL");
  const agent = createAgent({
    model: new ChatOpenAI({ model: "fake", configuration: { baseURL: process.env.OPENAI_BASE_URL } }),
    systemPrompt: "Help set up projects. Ask when you are unsure.",
    tools: [askUser],
    checkpointer: new SqliteSaver(db),
    middleware: keptMessages ? [keepNewest(keptMessages)] : [],
  });
  const threadOf = (chatId) => ({ configurable: { thread_id: chatId } });

  async function turn(chatId, input) {
    const stream = await agent.stream(input, { ...threadOf(chatId), streamMode: ["messages", "updates"] });
    let reply = "";
    let questionId;
    for await (const [mode, chunk] of stream) {
      if (mode === "updates") questionId ??= chunk.__interrupt__?.[0].id;
      else if (AIMessage.isInstance(chunk[0])) reply += chunk[0].text;
    }
    return { questionId, reply };
  }

  return {
    send: (chatId, text) => turn(chatId, { messages: [new HumanMessage(text)] }),
    answer: (chatId, questionId, choice) => turn(chatId, new Command({ resume: { [questionId]: choice } })),
    close: () => db.close(),
    /** Stores these texts as one checkpoint. Even positions are the person's. */
    async seed(chatId, texts) {
      const messages = texts.map((text, index) => (index % 2 ? new AIMessage(text) : new HumanMessage(text)));
      await agent.graph.updateState(threadOf(chatId), { messages }, "model_request");
    },
    messages: async (chatId) => (await agent.graph.getState(threadOf(chatId))).values.messages,
  };
}
