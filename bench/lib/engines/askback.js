import assert from "node:assert/strict";
import { sqliteStore } from "askback/sqlite";
import { createServer } from "../../apps/askback/server.js";

/** Each call opens the chat anew, as LangGraph loads its checkpoint for each. */
export function openEngine(path) {
  const server = createServer(sqliteStore(path));

  async function turn(chatId, act) {
    const chat = server.chat({ userId: "user", chatId });
    await act(chat);
    const { pending, lastRun } = await chat.settled();
    await chat.close();
    return { questionId: pending[0]?.id, reply: lastRun?.text };
  }

  return {
    send: (chatId, text) => turn(chatId, (chat) => chat.send(text)),
    answer: (chatId, questionId, choice) =>
      turn(chatId, async (chat) => assert((await chat.answer(questionId, choice)).ok)),
    /** Keeps the chat in memory, as a tab's stream does. Gives the function that lets it go. */
    async keepOpen(chatId) {
      const chat = server.chat({ userId: "user", chatId });
      await chat.settled();
      return () => chat.close();
    },
    close: () => server.close(),
  };
}
