import { build } from "esbuild";
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { SHARED_PACKAGES } from "../../shared-packages.js";
import { entriesIn, journalIn } from "./app";

const interop = resolve(import.meta.dirname, "../..");
const root = resolve(interop, "..");

/** No lease lapses while a test runs. Instead, each restart sets the clock past it, so that nothing is waited for. */
const LEASE_MS = 120_000;

const oneCopy = {
  name: "one-copy",
  setup(bundler) {
    bundler.onResolve({ filter: SHARED_PACKAGES }, ({ path, kind, importer }) =>
      importer.startsWith(join(root, "packages"))
        ? bundler.resolve(path, { kind, resolveDir: interop })
        : undefined,
    );
  },
};

async function bundle(stack: string, folder: string) {
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  const outfile = join(folder, "server.mjs");
  await build({
    entryPoints: [join(import.meta.dirname, "server.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["libsql"],
    // libsql has the same interface, and need not be compiled.
    alias: { "#stack": join(import.meta.dirname, "stacks", `${stack}.ts`), "better-sqlite3": "libsql" },
    plugins: [oneCopy],
    // For the CommonJS packages in the bundle.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    tsconfig: join(root, "tsconfig.json"),
    logLevel: "error",
  });
  return outfile;
}

/** Servers for one stack, each in a process of its own, on the same SQLite files. */
export async function deploy({ stack, variant, provider }) {
  const folder = mkdtempSync(join(tmpdir(), "askback-conformance-"));
  writeFileSync(journalIn(folder), "");
  const program = await bundle(stack, folder);
  const running = new Map();
  let clockAheadMs = 0;

  /** Gives the URL of the new server's API. */
  async function start() {
    const settings = { folder, variant, provider, clockAheadMs, leaseMs: LEASE_MS };
    // The variables that turn telemetry off come from vitest.config.js.
    const env = { ...process.env, SETTINGS: JSON.stringify(settings) };
    const child = fork(program, { env, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
    let errors = "";
    child.stderr.on("data", (chunk) => (errors += chunk));
    const exited = once(child, "close");
    running.set(child, exited);
    const failed = exited.then(() => Promise.reject(new Error(`The server did not start: ${errors}`)));
    const [{ port }] = await Promise.race([once(child, "message"), failed]);
    return `http://127.0.0.1:${port}/api`;
  }

  async function killAll() {
    for (const child of running.keys()) child.kill("SIGKILL");
    await Promise.all(running.values());
    running.clear();
  }

  const deployment = {
    api: await start(),
    startAnother: start,
    entries: () => entriesIn(folder),
    /** `kill -9`, and a new process some time later. */
    async restart(downMs = LEASE_MS) {
      await killAll();
      clockAheadMs += downMs;
      deployment.api = await start();
    },
    async close() {
      await killAll();
      rmSync(folder, { recursive: true });
    },
  };
  return deployment;
}
