// Runs `test`, `measure` or `serve` with the model that the environment names, or else with a small local one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { root, run, installPackages } from "../scripts/setup.js";
import { serveLocalModel } from "./local/serve.js";

const [command, ...args] = process.argv.slice(2);

async function chooseModel() {
  const { OPENAI_BASE_URL, OPENAI_MODEL, OPENAI_API_KEY } = process.env;
  if (!OPENAI_BASE_URL && !OPENAI_MODEL) return serveLocalModel();
  if (!OPENAI_MODEL) throw new Error("OPENAI_BASE_URL is set and OPENAI_MODEL is not. Name the model too.");
  if (!OPENAI_BASE_URL && !OPENAI_API_KEY) {
    throw new Error("OPENAI_MODEL is set alone. Add OPENAI_BASE_URL, or OPENAI_API_KEY for OpenAI itself.");
  }
  return { OPENAI_MODEL };
}

/** Does not block, because this process has to keep reading the model server's output. */
async function runNode(nodeArgs, variables) {
  const env = { ...process.env, ...variables };
  const child = spawn(process.execPath, nodeArgs, { cwd: root, stdio: "inherit", env });
  process.once("exit", () => child.kill());
  const [code] = await once(child, "exit");
  process.exit(code ?? 1);
}

/** A second server of the local model, whose context a test can fill in seconds. */
async function serveSmallContext() {
  const { OPENAI_BASE_URL, OPENAI_MODEL } = process.env;
  if (OPENAI_BASE_URL || OPENAI_MODEL) return {};
  return { SMALL_CONTEXT_BASE_URL: (await serveLocalModel({ contextTokens: 1024 })).OPENAI_BASE_URL };
}

const commands = {
  async test(variables) {
    run(process.execPath, [
      "scripts/turbo.js",
      "--chromium",
      "@askback/playground#build",
      "--output-logs=errors-only",
    ]);
    await runNode(["node_modules/vitest/vitest.mjs", "run", "-c", "model-tests/vitest.config.js", ...args], {
      ...variables,
      ...(await serveSmallContext()),
    });
  },
  async measure(variables) {
    installPackages();
    await runNode(["--import", "tsx", "model-tests/measure/index.ts", ...args], variables);
  },
  serve(variables) {
    for (const [name, value] of Object.entries(variables)) console.log(`export ${name}=${value}`);
  },
};

// A signal skips the exit handlers, which stop the model server.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

try {
  await commands[command](command === "serve" ? await serveLocalModel() : await chooseModel());
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
