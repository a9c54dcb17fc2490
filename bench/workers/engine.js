// Runs chats in this process on askback, LangGraph or the bare client, against the scripted provider.
import assert from "node:assert/strict";
import { cpuMs, heapBytes, serveWorker } from "../lib/process.js";
import { CHOICES } from "../lib/texts.js";

const engines = {
  askback: () => import("../lib/engines/askback.js"),
  langGraph: () => import("../lib/engines/langgraph.js"),
  bare: () => import("../lib/engines/bare.js"),
};
const engine = (await engines[process.env.ENGINE]()).openEngine(process.env.SQLITE_PATH);
let trips = 0;

async function roundTrip(chatId) {
  const tag = `trip${trips++}`;
  const choice = CHOICES[trips % CHOICES.length];
  const { questionId } = await engine.send(chatId, JSON.stringify({ tag, words: 1, ask: true }));
  const { reply } = await engine.answer(chatId, questionId, choice);
  assert.equal(reply, `Going on with ${choice}.`);
}

const replyTo = async (job) => (await engine.send(job.tag, JSON.stringify(job))).reply;

serveWorker({
  close: engine.close,
  replyTo,
  /** Makes one round trip for each id, in that chat. Gives the mean CPU milliseconds. */
  async roundTrips(chatIds, { keepOpen } = {}) {
    const letGo = keepOpen ? await engine.keepOpen(chatIds[0]) : undefined;
    const start = cpuMs();
    for (const chatId of chatIds) await roundTrip(chatId);
    const spent = cpuMs() - start;
    await letGo?.();
    return spent / chatIds.length;
  },
  /** The most that the heap grew, after collection, while the reply streamed. */
  async heapDuring(job) {
    const before = heapBytes();
    const samples = [];
    const timer = setInterval(() => samples.push(heapBytes() - before), 1000);
    const reply = await replyTo(job);
    clearInterval(timer);
    assert(samples.length > 0, "The reply ended before the heap was read.");
    return { reply, growth: Math.max(...samples) };
  },
});
