// A server on SQLite whose scripted provider takes fifty requests at a time, and refuses any more.
import { setTimeout as sleep } from "node:timers/promises";
import { createAgentServer } from "askback/server";
import { sqliteStore } from "askback/sqlite";
import { serveWorker } from "../lib/process.js";
import { askInChats, scriptedAgents } from "../lib/scripted-agents.js";

const PROVIDER_LIMIT = 50;
const PROVIDER_MS = 20;
const TWO_DAYS_MS = 2 * 86_400_000;
const seen = { mostInFlight: 0, replies: 0, failed: 0, peakBytes: 0, peakHeapBytes: 0 };
let inFlight = 0;

function noteMemory() {
  const { rss, heapUsed } = process.memoryUsage();
  seen.peakBytes = Math.max(seen.peakBytes, rss);
  seen.peakHeapBytes = Math.max(seen.peakHeapBytes, heapUsed);
}

async function provider() {
  inFlight++;
  seen.mostInFlight = Math.max(seen.mostInFlight, inFlight);
  const isRefused = inFlight > PROVIDER_LIMIT;
  await sleep(PROVIDER_MS);
  inFlight--;
  if (isRefused) throw new Error("Too many requests.");
  seen.replies++;
}

const server = createAgentServer({
  basePath: "/api",
  agents: scriptedAgents(provider),
  store: sqliteStore(process.env.SQLITE_PATH),
  authorize: () => null,
  onError: () => seen.failed++,
  limits: { tickMs: null },
});

serveWorker({
  /** Asks with the clock set back, so that every deadline has passed for any other process. */
  async askLongAgo(count) {
    const { now } = Date;
    Date.now = () => now() - TWO_DAYS_MS;
    const keys = Array.from({ length: count }, (_, index) => ({ userId: `user-${index}`, chatId: "chat" }));
    await askInChats(server, keys);
    await server.close();
  },
  async tick() {
    const idleBytes = process.memoryUsage.rss();
    const timer = setInterval(noteMemory, 20);
    const start = performance.now();
    await server.tick();
    const seconds = (performance.now() - start) / 1000;
    clearInterval(timer);
    noteMemory();
    await server.close();
    return { ...seen, idleBytes, seconds };
  },
});
