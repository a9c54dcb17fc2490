import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/** Starts a built worker. Each of its functions becomes an async method, and `stop` ends it. */
export async function startWorker(name, env = {}) {
  const child = fork(new URL(`../dist/workers/${name}.js`, import.meta.url), {
    env: { ...process.env, NODE_ENV: "production", ...env },
    execArgv: ["--expose-gc", ...(process.env.BENCH_NODE_FLAGS?.split(" ") ?? [])],
  });
  const exited = once(child, "exit");
  const died = exited.then(([code]) => Promise.reject(new Error(`The ${name} worker exited (${code}).`)));
  const [names] = await Promise.race([once(child, "message"), died]);
  const calls = new Map();
  child.on("message", ({ id, ...reply }) => calls.get(id)(reply));

  async function call(method, args) {
    const id = calls.size;
    const reply = new Promise((resolve) => calls.set(id, resolve));
    child.send({ id, method, args });
    const { value, error } = await Promise.race([reply, died]);
    if (error) throw new Error(`${name}.${method}: ${error}`);
    return value;
  }

  return {
    ...Object.fromEntries(names.map((method) => [method, (...args) => call(method, args)])),
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

/** The worker's side. It ends with its parent. */
export function serveWorker(methods) {
  process.on("disconnect", () => process.exit());
  process.on("message", async ({ id, method, args }) => {
    try {
      process.send({ id, value: await methods[method](...args) });
    } catch (error) {
      process.send({ id, error: error.stack });
    }
  });
  process.send(Object.keys(methods));
}

/** This process's CPU time, user and system. */
export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** What is left on the heap after collection. */
export function heapBytes() {
  for (let pass = 0; pass < 3; pass++) globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** The function that it gives stops watching, and gives the longest gap between two turns of a 1 ms timer. */
export function watchEventLoop() {
  let last = performance.now();
  let longestMs = 0;
  const timer = setInterval(() => {
    const now = performance.now();
    longestMs = Math.max(longestMs, now - last);
    last = now;
  }, 1);
  return async () => {
    // A block that has only just ended is seen on the timer's next turn.
    await sleep(2);
    clearInterval(timer);
    return Math.max(longestMs, performance.now() - last);
  };
}

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
