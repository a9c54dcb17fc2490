import assert from "node:assert/strict";
import { copyFile } from "node:fs/promises";
import { everyRequest } from "../lib/every-request.js";
import { writePlainLogs } from "../lib/plain-log.js";
import { interleave, summariseEach } from "../lib/sample.js";

const FEW = 1000;
const MANY = Number(process.env.BENCH_MESSAGES ?? 50_000);
/** A chat on which a process is warmed, so that loading and compiling code do not count as a block. */
const WARM_UP_MESSAGES = 200;
const WARM_UP_REQUESTS = 100;
const SAMPLES_PER_ROUND = 15;

/** A file whose chats have been used once since the upgrade, and how long that took for the one of this size. */
async function convertedFile(lab, messages) {
  const path = lab.file();
  writePlainLogs(path, [WARM_UP_MESSAGES, messages]);
  const server = await lab.worker("server", { SQLITE_PATH: path });
  await server.coldRequest(`/chat/chat-${WARM_UP_MESSAGES}?recent=100`);
  const start = performance.now();
  await server.coldRequest(`/chat/chat-${messages}?recent=100`);
  const convertMs = Math.round(performance.now() - start);
  // Closing moves everything into the main file, which can then be copied.
  await server.close();
  await server.stop();
  return { path, messages, convertMs };
}

async function serveCopy(lab, { path }) {
  const copy = lab.file();
  await copyFile(path, copy);
  return lab.worker("server", { SQLITE_PATH: copy });
}

/** Gives a function that measures one opening and one answer. Each size has a process, and so a heap, of its own. */
async function startAskback(lab, file) {
  const server = await serveCopy(lab, file);
  async function openAndAnswer(chat) {
    await server.coldRequest(`${chat}/messages`, { text: "Set up a project." });
    const open = await server.coldRequest(`${chat}?recent=100`);
    assert.equal(open.body.items.length, 100);
    const answer = await server.coldRequest(`/questions/${open.body.pending[0].id}/answer`, {
      answer: "MySQL",
    });
    const after = await server.coldRequest(`${chat}?recent=1`);
    assert.equal(after.body.items[0].text, "Going on with MySQL.");
    return { open: open.cpuMs, answer: answer.cpuMs };
  }
  for (let count = 0; count < WARM_UP_REQUESTS; count += 4)
    await openAndAnswer(`/chat/chat-${WARM_UP_MESSAGES}`);
  return () => openAndAnswer(`/chat/chat-${file.messages}`);
}

async function startLangGraph(lab, messages) {
  const thread = await lab.worker("old-thread", { ...lab.providerEnv, SQLITE_PATH: lab.file() });
  await thread.seed(messages);
  return () => thread.openAndAnswer(messages);
}

/** Each round gets a new copy of the file, since it ends by erasing the chat. */
async function measureBlocks(lab, file, rounds) {
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    const server = await serveCopy(lab, file);
    await everyRequest(server, `chat-${WARM_UP_MESSAGES}`, WARM_UP_MESSAGES);
    samples.push(await everyRequest(server, `chat-${file.messages}`, file.messages));
    await server.stop();
  }
  return summariseEach(samples);
}

/** What a chat's age costs: CPU milliseconds to open and to answer, and the longest blocks of the event loop. */
export default async function oldChat(lab, { rounds = 3 }) {
  const [few, many] = [await convertedFile(lab, FEW), await convertedFile(lab, MANY)];
  const askback = { few: await startAskback(lab, few), many: await startAskback(lab, many) };
  const langGraph = { few: await startLangGraph(lab, FEW), many: await startLangGraph(lab, MANY) };
  // Warms the compiler. On the long thread, that happens early in the first call.
  for (let count = 0; count < 3; count++) await langGraph.few();
  return {
    messages: { few: FEW, many: MANY },
    convertMs: many.convertMs,
    askback: await interleave(rounds * SAMPLES_PER_ROUND, askback, summariseEach),
    // One sample of the long thread takes most of a minute, which is far above any noise.
    langGraph: await interleave(Math.ceil(rounds / 3), langGraph, summariseEach),
    blockMs: await measureBlocks(lab, many, rounds),
  };
}
