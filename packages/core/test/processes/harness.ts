import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { scratchFile } from "../support/scratch";

/** Longer than any test, so that a test which passes with it has not waited for a lease to lapse. */
export const LONG_LEASE = { leaseMs: 600_000 };
export const SHORT_LEASE = { leaseMs: 300 };

/** Asks until `read` gives something that `accept` takes, and gives that. A throw ends the wait. */
export async function until(read, accept = Boolean) {
  const deadline = Date.now() + 40_000;
  for (let ms = 2; ; ms = Math.min(ms * 2, 50)) {
    const value = await read();
    if (accept(value)) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${accept}: ${JSON.stringify(value)}`);
    await sleep(ms);
  }
}

export const questionsIn = (state) => state.items.flatMap((item) => item.question ?? []);

function clientOf(api) {
  async function request(method, path, body?, user = "ann") {
    const headers = { "content-type": "application/json", "x-user": user };
    const response = await fetch(api + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    return { status: response.status, body: text && JSON.parse(text) };
  }
  async function state(chatId) {
    const { status, body } = await request("GET", `/chat/${chatId}`);
    if (status !== 200) throw new Error(`Reading the chat gave ${status}: ${JSON.stringify(body)}`);
    return body;
  }
  const stateWhen = (chatId, accept) => until(() => state(chatId), accept);

  return {
    api,
    request,
    state,
    stateWhen,
    send: (chatId, text, id = "first") =>
      request("POST", `/chat/${chatId}/messages`, { text, id, supersedes: [] }),
    answer: (id, answer?) => request("POST", `/questions/${id}/answer`, { answer }),
    decline: (id) => request("POST", `/questions/${id}/decline`, {}),
    decideAs: (user, verb, id) => request("POST", `/questions/${id}/${verb}`, {}, user),
    cancel: (chatId) => request("POST", `/chat/${chatId}/cancel`),
    question: async (chatId) =>
      (await stateWhen(chatId, ({ pending, activeRun }) => pending[0] && !activeRun?.working)).pending[0],
    ended: (chatId) => stateWhen(chatId, ({ lastRun, activeRun }) => lastRun && !activeRun),
  };
}

/** Servers in processes of their own, on one database. All are killed when the test ends. */
export function deployment(program, database) {
  const journal = scratchFile("journal");
  writeFileSync(journal, "");
  const children = new Map();
  onTestFinished(async () => {
    for (const child of children.keys()) child.kill("SIGKILL");
    await Promise.all(children.values());
  });

  const recorded = [];
  let bytesRead = 0;

  /** What the servers have recorded. A line that is still being written is left out. */
  function entries(match = {}) {
    // Many chats poll this, so each line is parsed only once.
    if (statSync(journal).size > bytesRead) {
      const unread = readFileSync(journal).subarray(bytesRead);
      const lines = unread.toString().split("\n").slice(0, -1);
      recorded.push(...lines.map((line) => JSON.parse(line)));
      bytesRead += unread.lastIndexOf("\n") + 1;
    }
    const wanted = Object.entries(match);
    return recorded.filter((entry) => wanted.every(([name, value]) => entry[name] === value));
  }

  async function start(limits, { clockAheadMs = 0, hasChannel = false } = {}) {
    const env = {
      ...process.env,
      SETTINGS: JSON.stringify({ database, journal, limits, clockAheadMs, hasChannel }),
    };
    const child = fork(program.path, { env, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
    const exited = once(child, "exit").then(([code, signal]) => signal ?? code);
    children.set(child, exited);
    child.setMaxListeners(0);
    let errors = "";
    child.stderr.on("data", (chunk) => (errors += chunk));

    const reply = (matches) =>
      new Promise((resolve, reject) => {
        child.on("message", function listener(message) {
          if (!matches(message)) return;
          child.off("message", listener);
          resolve(message);
        });
        void exited.then((how) => reject(new Error(`The server ended with ${how}: ${errors}`)));
      });
    let commands = 0;
    function tell(name, argument?) {
      const id = ++commands;
      child.send({ id, name, argument });
      return reply((message) => message.id === id);
    }

    const { port } = await reply((message) => message.port);
    return {
      ...clientOf(`http://127.0.0.1:${port}/api`),
      pid: child.pid,
      exited,
      tell,
      errors: () => errors,
      signal: (name) => child.kill(name),
      kill: () => child.kill("SIGKILL") && exited,
      frozen: (chatId) => reply((message) => message.frozen === chatId),
      heldAt: (point) => until(() => entries({ what: "held", point, pid: child.pid }).length),
    };
  }

  return { start, entries };
}
