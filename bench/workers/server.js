// askback's routes over HTTP with a scripted model, on POSTGRES_URL or else on SQLITE_PATH.
import { getRequestListener } from "@hono/node-server";
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { postgresStore } from "askback/postgres";
import { createAgentServer } from "askback/server";
import { sqliteStore } from "askback/sqlite";
import pg from "pg";
import { cpuMs, listen, serveWorker, watchEventLoop } from "../lib/process.js";
import { askInChats, scriptedAgents } from "../lib/scripted-agents.js";

const { POSTGRES_URL, SQLITE_PATH } = process.env;
const counts = { answersHeard: 0, statements: 0 };
const errors = [];
const working = new Set();
let stopWatching;

function openStore() {
  if (!POSTGRES_URL) return sqliteStore(SQLITE_PATH);
  const pool = new pg.Pool({ connectionString: POSTGRES_URL });
  // The store takes a connection from the pool for each statement.
  pool.on("acquire", () => counts.statements++);
  return postgresStore(pool);
}

const startServer = () =>
  createAgentServer({
    basePath: "/api",
    agents: scriptedAgents((choice) => {
      if (choice) counts.answersHeard++;
    }),
    store: openStore(),
    authorize: (request) => request.headers.get("user") ?? "user",
    onError: (error) => errors.push(error.message),
    waitUntil(work) {
      working.add(work);
      work.finally(() => working.delete(work));
    },
  });

let server = startServer();
const url = await listen(createServer(getRequestListener((request) => server.fetch(request))));

/** Resolves once every run has ended or waits for a person. */
async function idle() {
  while (working.size > 0) await Promise.all(working);
}

async function handle(path, body) {
  const post = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await server.fetch(new Request(`${url}/api${path}`, body && post));
  const text = await response.text();
  assert(response.ok, `${path} gave ${response.status}: ${text}`);
  await idle();
  return text;
}

serveWorker({
  url: () => `${url}/api`,
  idle,
  counts: () => ({ ...counts, cpuMs: cpuMs() }),
  errors: () => errors,
  askInChats: (keys) => askInChats(server, keys),
  close: () => server.close(),
  startWatching() {
    stopWatching = watchEventLoop();
  },
  /** The longest block of the event loop since `startWatching`, counting the work that a request left running. */
  async stopWatching() {
    await idle();
    return stopWatching();
  },
  /** CPU milliseconds for a request and the run that it resumes, on a new server that has never seen the chat. */
  async coldRequest(path, body) {
    await server.close();
    server = startServer();
    // Connecting and building the router cost the same for any chat, and would hide a difference.
    await handle("/chats");
    const start = cpuMs();
    const text = await handle(path, body);
    return { cpuMs: cpuMs() - start, body: JSON.parse(text) };
  },
});
