// One server, run as a process of its own by harness.ts.
import { asStore, driverOf } from "#core/stores/types";
import { postgresStore } from "askback/postgres";
import { createAgentServer, toNodeListener } from "askback/server";
import { sqliteStore } from "askback/sqlite";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { createAgent } from "./agent";

const { database, journal, limits, clockAheadMs, hasChannel } = JSON.parse(process.env.SETTINGS);

const { now } = Date;
let aheadMs = clockAheadMs;
Date.now = () => now() + aheadMs;

/** Synchronous, so that a kill on the next line does not lose it. */
const record = (entry) => appendFileSync(journal, `${JSON.stringify({ ...entry, pid: process.pid })}\n`);

const holds = new Map();
let fault;

/** By chat: the points that it has passed, and the one at which it is to stop for good. */
const traces = new Map();
const forever = new Promise(() => {});

/** A chat that is frozen stores and does nothing more, so one kill can catch many chats, each at another point. */
async function trace(chatId, fullPoint) {
  const chat = traces.get(chatId);
  if (!chat) return;
  if (chat.isFrozen) return forever;
  // Streamed text and the time spent are written by the clock, and a point must have one name in every chat.
  const point = fullPoint.replaceAll(/\b(text|_budget),|,(text|_budget)\b/g, "");
  if (/writing (text|_budget)$/.test(point)) return;
  chat.passed.push(point);
  const numbered = `${point} #${chat.passed.filter((passed) => passed === point).length}`;
  record({ what: "point", chatId, point: numbered });
  if (numbered !== chat.freezeAt) return;
  chat.isFrozen = true;
  process.send({ frozen: chatId });
  return forever;
}

async function reach(point, { chatId = undefined, isWrite = false } = {}) {
  await trace(chatId, point);
  if (fault && (isWrite || fault.how === "kill") && --fault.after < 0) {
    const { how } = fault;
    fault = undefined;
    record({ what: "fault", point });
    if (how === "kill") process.kill(process.pid, "SIGKILL");
    throw new Error("The test made this write fail.");
  }
  if (!holds.has(point)) return;
  record({ what: "held", point });
  await holds.get(point).promise;
}

const real = driverOf(/^postgres(ql)?:/.test(database) ? postgresStore(database) : sqliteStore(database));
const store = asStore({
  ...real,
  async write(key, write) {
    const { chatId } = key;
    if (traces.get(chatId)?.isFrozen) return forever;
    if (write.entries) return archive(key, write);
    // Renewals of a lease come by the clock, and would make the count of points differ from run to run.
    if (write.events.length === 0) return real.write(key, write);
    const name = write.events.map(({ type }) => type).join();
    await reach(`before writing ${name}`, { chatId, isWrite: true });
    const won = await real.write(key, write);
    await reach(`after writing ${name}`, { chatId, isWrite: true });
    return won;
  },
});

async function archive(key, write) {
  await reach("before archiving", { isWrite: true });
  const won = await real.write(key, write);
  if (won)
    record({ what: "archived", names: [...write.entries.keys()].filter((name) => name.startsWith("part:")) });
  await reach("after archiving", { isWrite: true });
  return won;
}

async function hear({ id, type, chatId }) {
  await reach(`before telling of ${type}`, { chatId });
  record({ what: "heard", chatId, id, type });
  await reach(`after telling of ${type}`, { chatId });
}

function authorize({ headers }) {
  const id = headers.get("x-user") ?? "ann";
  return { id, groups: [["dora", "dave"].includes(id) ? "directors" : "managers"] };
}

const server = createAgentServer({
  basePath: "/api",
  agents: [createAgent({ record, reach })],
  store,
  authorize,
  channels: hasChannel ? [{ name: "journal", deliver: hear, update: hear }] : [],
  limits: { tickMs: 100, requestsPerMinute: 1e9, ...limits },
});
const http = createServer(toNodeListener(server));

const commands = {
  /** Lets `after` points pass, then kills the process or fails a write. */
  fault: (given) => void (fault = given),
  /** Kills the process once SQLite has run a script that holds this text, and before it commits. */
  async dieAfterSql(text) {
    const { prototype } = (await import("libsql")).default;
    const { exec } = prototype;
    prototype.exec = function (script) {
      exec.call(this, script);
      if (script.includes(text)) process.kill(process.pid, "SIGKILL");
    };
  },
  hold(point) {
    const hold = {};
    hold.promise = new Promise((resolve) => (hold.release = resolve));
    holds.set(point, hold);
  },
  release(point) {
    holds.get(point).release();
    holds.delete(point);
  },
  trace: ({ chatId, freezeAt }) => void traces.set(chatId, { freezeAt, passed: [] }),
  /** The tick is not awaited, since it would wait for the frozen chats. */
  passTime(ms) {
    aheadMs += ms;
    void server.tick();
  },
  tick: () => server.tick(),
  /** What a deploy does. There is no `process.exit`: with nothing left to do, the process must end by itself. */
  shutDown() {
    http.close();
    void server.close().then(() => {
      http.closeAllConnections();
      process.disconnect();
    });
    process.removeAllListeners("disconnect");
  },
};

process.on("message", async ({ id, name, argument }) => {
  await commands[name](argument);
  process.send({ id });
});
process.on("disconnect", () => process.exit(1));
http.listen(0, "127.0.0.1", () => process.send({ port: http.address().port }));
