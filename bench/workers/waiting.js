// A server on SQLite whose scripted agent asks one question in each chat.
import assert from "node:assert/strict";
import { defineAgent } from "askback";
import { createAgentServer } from "askback/server";
import { sqliteStore } from "askback/sqlite";
import { heapBytes, serveWorker } from "../lib/process.js";

const ASK = {
  name: "ask_user",
  arguments: '{"question":"Which database?","choices":["Postgres","MySQL","SQLite"]}',
};
let onResumed;
let count = 0;

const model = {
  async generate({ messages }) {
    if (messages.at(-1).role !== "tool") return { text: "", toolCalls: [ASK] };
    onResumed(performance.now());
    return { text: "Done.", toolCalls: [] };
  },
};
const server = createAgentServer({
  basePath: "/api",
  agents: [
    defineAgent({
      name: "assistant",
      instructions: "",
      model,
      humanInput: true,
      askUserTimeoutMs: 86_400_000,
    }),
  ],
  store: sqliteStore(process.env.SQLITE_PATH),
  authorize: (request) => request.headers.get("user"),
});
const chatAt = (index) => server.chat({ userId: `user-${index}`, chatId: "chat" });

async function open() {
  const chat = chatAt(count++);
  await chat.send("Set up a project.");
  assert.equal((await chat.settled()).pending.length, 1);
  await chat.close();
}

serveWorker({
  heap: heapBytes,
  async fill(total) {
    const lane = async () => {
      while (count < total) await open();
    };
    await Promise.all(Array.from({ length: 50 }, lane));
  },
  /** Answers one question through the HTTP handler, and opens another so that as many wait as before. */
  async answer(index) {
    const chat = chatAt(index);
    const [{ id }] = (await chat.settled()).pending;
    await chat.close();
    const resumed = new Promise((resolve) => (onResumed = resolve));
    const request = new Request(`http://127.0.0.1/api/questions/${id}/answer`, {
      method: "POST",
      headers: { "content-type": "application/json", user: `user-${index}` },
      body: '{"answer":"Postgres"}',
    });
    const start = performance.now();
    assert.equal((await server.fetch(request)).status, 200);
    const spent = (await resumed) - start;
    await open();
    return spent;
  },
});
