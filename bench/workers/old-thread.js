// One long thread in LangGraph, whose model is sent only the newest messages.
import assert from "node:assert/strict";
import { openEngine } from "../lib/engines/langgraph.js";
import { cpuMs, serveWorker, watchEventLoop } from "../lib/process.js";
import { earlierMessage } from "../lib/texts.js";

/** About as many as askback's `history.maxTokens` leaves in workers/server.js. */
const KEPT_MESSAGES = 120;
const engine = openEngine(process.env.SQLITE_PATH, { keptMessages: KEPT_MESSAGES });
let asked = 0;

async function timed(work) {
  const stopWatching = watchEventLoop();
  const start = cpuMs();
  const value = await work();
  return { value, cpuMs: cpuMs() - start, blockMs: await stopWatching() };
}

serveWorker({
  seed: (messages) =>
    engine.seed(
      "chat",
      Array.from({ length: messages }, (_, index) => earlierMessage(index)),
    ),
  /** LangGraph keeps no thread in memory between calls, so each of these loads it. */
  async openAndAnswer(messages) {
    const job = { tag: `old${asked++}`, words: 1, ask: true };
    const { questionId } = await engine.send("chat", JSON.stringify(job));
    const open = await timed(async () => (await engine.messages("chat")).length);
    assert(open.value > messages, "LangGraph lost part of the thread.");
    const answer = await timed(() => engine.answer("chat", questionId, "MySQL"));
    assert.equal(answer.value.reply, "Going on with MySQL.");
    return { open: open.cpuMs, answer: answer.cpuMs, block: Math.max(open.blockMs, answer.blockMs) };
  },
});
