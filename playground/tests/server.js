import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const next = createRequire(import.meta.url).resolve("next/dist/bin/next");

/** Serves the built playground on a free port, with a new database, and scripted unless `env` says otherwise. */
export async function startPlayground(env) {
  const folder = mkdtempSync(join(tmpdir(), "askback-playground-"));
  let child;

  function listen(port) {
    child = spawn(process.execPath, [next, "start", "-H", "127.0.0.1", "-p", port], {
      cwd: join(import.meta.dirname, ".."),
      stdio: ["ignore", "pipe", "inherit"],
      env: {
        ...process.env,
        NEXT_TELEMETRY_DISABLED: "1",
        PLAYGROUND_DB: join(folder, "chats.db"),
        OPENAI_API_KEY: "",
        OPENAI_BASE_URL: "",
        ...env,
      },
    });
    return new Promise((resolve, reject) => {
      let output = "";
      child.stdout.on("data", (chunk) => {
        output += chunk;
        if (output.includes("Ready")) resolve(/http:\/\/127\.0\.0\.1:\d+/.exec(output)[0]);
      });
      child.on("exit", () => reject(new Error(`The playground did not start. Is it built?\n${output}`)));
    });
  }

  async function kill(signal = "SIGKILL") {
    if (child.kill(signal)) await once(child, "exit");
  }

  const url = await listen("0");
  return {
    url,
    kill,
    startAgain: () => listen(new URL(url).port),
    async stop() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
