import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright";
import { launchOptions } from "../../scripts/chromium.js";
import { BENCH } from "./build.js";
import { startWorker } from "./process.js";

/** The processes, browser and files of one row. Each row gets its own, so none inherits another's heap. */
export async function openLab() {
  const folder = await mkdtemp(join(tmpdir(), "askback-bench-"));
  const workers = [];
  let browser;
  let count = 0;
  const worker = async (name, env) => workers[workers.push(await startWorker(name, env)) - 1];
  const provider = await worker("provider");
  const providerEnv = {
    OPENAI_BASE_URL: await provider.url(),
    OPENAI_API_KEY: "none",
    // A shell that has LangSmith set up would otherwise send every run there.
    LANGSMITH_TRACING: "false",
    LANGSMITH_TRACING_V2: "false",
    LANGCHAIN_TRACING: "",
    LANGCHAIN_TRACING_V2: "false",
  };

  return {
    provider,
    providerEnv,
    worker,
    unique: () => `n${count++}`,
    file: () => join(folder, `${count++}.db`),
    host: (api, more) =>
      worker("host", { ...providerEnv, PAGES: join(BENCH, "dist/pages"), API: api, ...more }),
    engine: (name, path) => worker("engine", { ...providerEnv, ENGINE: name, SQLITE_PATH: path }),
    browser: async () => (browser ??= await chromium.launch(launchOptions())),
    async close() {
      await browser?.close();
      await Promise.all(workers.map((each) => each.stop()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}
