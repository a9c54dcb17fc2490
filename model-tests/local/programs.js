import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";

const WHERE_TO_GET = {
  "llama-server": "llama.cpp (`brew install llama.cpp`, or `llama.cpp=8646` from conda-forge)",
  ollama: "Ollama (https://ollama.com/download, or `ollama` from conda-forge)",
};

export function requireProgram(name, purpose) {
  if (!spawnSync(name, ["--help"]).error) return;
  throw new Error(
    `${name} is needed ${purpose}, and is not on PATH. Install ${WHERE_TO_GET[name]}, ` +
      "or set OPENAI_BASE_URL and OPENAI_MODEL to use a server of yours.",
  );
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a server, and waits until `readyUrl` answers. Gives a function that stops it. */
export async function startServer(command, args, { readyUrl, env }) {
  const child = spawn(command, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  let lastOutput = "";
  child.stderr.on("data", (chunk) => (lastOutput = (lastOutput + chunk).slice(-2000)));
  process.once("exit", () => child.kill("SIGKILL"));

  const isReady = () =>
    fetch(readyUrl).then(
      (response) => response.ok,
      () => false,
    );
  while (!(await isReady())) {
    const hasEnded = child.exitCode !== null || child.signalCode !== null;
    if (hasEnded) throw new Error(`${command} did not start:\n${lastOutput}`);
    await setTimeout(200);
  }
  return () => child.kill("SIGKILL");
}
