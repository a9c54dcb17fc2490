import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { cpuMs } from "../lib/process.js";
import { percentile, summariseEach } from "../lib/sample.js";

const ANSWERS = Number(process.env.BENCH_ANSWERS ?? 2000);
const CLIENTS = 32;

/** With node:http, because `fetch` would take as much CPU from the servers as they need for the answer. */
async function answer(url, { userId, questionId }) {
  const headers = { "content-type": "application/json", user: userId };
  const sent = request(`${url}/questions/${questionId}/answer`, { method: "POST", headers });
  const [response] = await once(sent.end('{"answer":"Postgres"}'), "response");
  assert.equal(response.statusCode, 200, await text(response));
}

/** Each server asks half of the questions, and each is to be answered on the other. */
async function askAll(lab, servers) {
  const halves = servers.map(async (server, index) => {
    const keys = Array.from({ length: ANSWERS / 2 }, () => ({ userId: lab.unique(), chatId: "chat" }));
    const ids = await server.askInChats(keys);
    const questions = keys.map(({ userId }, at) => ({ userId, questionId: ids[at] }));
    return { url: await servers[1 - index].url(), questions };
  });
  return Promise.all(halves);
}

/** Each client sends its next answer when the last was accepted. Gives the milliseconds that each took. */
async function answerAll(halves) {
  const waits = [];
  async function client({ url, questions }) {
    while (questions.length > 0) {
      const start = performance.now();
      await answer(url, questions.pop());
      waits.push(performance.now() - start);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, (_, index) => client(halves[index % 2])));
  return waits;
}

async function measureRound(lab, cluster, servers) {
  async function totals() {
    const [first, second, database] = await Promise.all([...servers, cluster].map((each) => each.counts()));
    return {
      heard: first.answersHeard + second.answersHeard,
      statements: first.statements + second.statements,
      commits: database.commits,
      walBytes: database.walBytes,
      firstCpuMs: first.cpuMs,
      secondCpuMs: second.cpuMs,
      databaseCpuMs: database.cpuMs,
      clientCpuMs: cpuMs(),
    };
  }
  const halves = await askAll(lab, servers);
  const before = await totals();
  const start = performance.now();
  const waits = await answerAll(halves);
  await Promise.all(servers.map((server) => server.idle()));
  const seconds = (performance.now() - start) / 1000;
  const after = await totals();

  const { heard, ...perAnswer } = Object.fromEntries(
    Object.keys(after).map((name) => [name, (after[name] - before[name]) / waits.length]),
  );
  assert.equal(heard, 1, "The model must hear of each answer once.");
  assert.deepEqual(await cluster.query("SELECT id FROM askback_chats WHERE status <> 'idle'"), []);
  for (const server of servers) assert.deepEqual(await server.errors(), []);
  const latency = { p50Ms: percentile(waits, 50), p99Ms: percentile(waits, 99) };
  return { perSecond: waits.length / seconds, ...latency, ...perAnswer };
}

/** Answers a second for two servers, each with the run that it resumes, and what one answer costs. */
export default async function postgres(lab, { rounds = 3 }) {
  const cluster = await lab.worker("postgres");
  const env = { POSTGRES_URL: await cluster.url() };
  const servers = [await lab.worker("server", env), await lab.worker("server", env)];
  // Warms the compiler.
  await measureRound(lab, cluster, servers);
  const samples = [];
  for (let round = 0; round < rounds; round++) samples.push(await measureRound(lab, cluster, servers));
  await Promise.all(servers.map((server) => server.stop()));
  const [{ server_version }] = await cluster.query("SHOW server_version");
  return { version: server_version.split(" ")[0], clients: CLIENTS, ...summariseEach(samples) };
}
