// Checks the tarball as a user meets it: linted, then installed in an empty app outside the checkout.
import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, expect as baseExpect } from "@playwright/test";
import { build } from "esbuild";
import { launchOptions } from "./chromium.js";
import { root, run } from "./setup.js";

const expect = baseExpect.configure({ timeout: 30_000 });
const { name, version, exports, devDependencies, peerDependencies } = JSON.parse(
  readFileSync(join(root, "package.json"), "utf8"),
);
const app = mkdtempSync(join(tmpdir(), "askback-app-"));
process.on("exit", () => rmSync(app, { recursive: true, force: true }));

const install = (...specs) =>
  run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...specs], { cwd: app });
const evaluate = (code) =>
  spawnSync(process.execPath, ["--input-type=module", "-e", code], {
    cwd: app,
    encoding: "utf8",
    timeout: 60_000,
  });

function assertLoads(entries) {
  const { status, stderr } = evaluate(entries.map((entry) => `import "${entry}";`).join(""));
  assert.equal(status, 0, stderr);
}

/** The error may come on import, on making the store or on its first use. */
function assertNamesPeer(entry, peer, store) {
  const { stdout } = evaluate(`try {
    const entry = await import("${entry}");
    const { createChat } = await import("askback");
    await createChat({ store: ${store} }).send("Hello");
  } catch (error) { console.log(error.message); }
  process.exit();`);
  assert.match(
    stdout,
    new RegExp(`(["'\`]|install )${peer}\\b`),
    `Without ${peer}, ${entry} gave: ${stdout}`,
  );
  console.log(`Without ${peer}: ${stdout.trim()}`);
}

/** For faults of the built declarations that only an installed package can show. */
function assertCompiles(fileName, ...flags) {
  const file = join(app, fileName);
  cpSync(join(import.meta.dirname, "packed-app", fileName), file);
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
  run("npm", ["exec", "--", "tsc", ...options, ...flags, file]);
}

async function runMainJob() {
  cpSync(join(import.meta.dirname, "packed-app"), app, { recursive: true });
  await build({
    absWorkingDir: app,
    entryPoints: ["client.jsx"],
    outdir: "public",
    bundle: true,
    format: "esm",
    jsx: "automatic",
  });
  const server = fork("server.js", { cwd: app });
  process.on("exit", () => server.kill("SIGKILL"));
  const [port] = await once(server, "message");
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${port}`);
    await page.getByRole("textbox").fill("Set up a project");
    await page.keyboard.press("Enter");
    const card = page.locator('[data-askback="question"]');
    await expect(card).toContainText("Which database?");
    await page.reload();
    // A card ignores clicks for a moment after it appears.
    await expect(async () => {
      const choice = card.getByRole("button", { name: "Postgres" });
      if (await choice.isVisible()) await choice.click({ timeout: 2_000 });
      await expect(card).toContainText("Answered: Postgres", { timeout: 1_000 });
    }).toPass({ timeout: 30_000 });
    await expect(page.getByText('was told "User answered: Postgres"')).toBeVisible();
  } finally {
    await browser.close();
    server.kill("SIGKILL");
  }
}

// A git URL as the argument checks that way of installing instead.
let [source] = process.argv.slice(2);
if (!source) {
  source = join(app, `${name}-${version}.tgz`);
  run("npm", ["pack", "--loglevel=warn", "--pack-destination", app]);
  run("npm", ["exec", "--", "publint", "run", source, "--strict"]);
  run("npm", [
    "exec",
    "--",
    "attw",
    source,
    "--format",
    "table-flipped",
    "--profile",
    "esm-only",
    "--exclude-entrypoints",
    "styles.css",
  ]);
}

writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
install(source);

const entries = Object.keys(exports)
  .filter((path) => exports[path].endsWith(".js"))
  .map((path) => name + path.slice(1));
assertLoads(
  entries.filter((entry) => !/\/(react|sqlite|postgres|openai|ai-sdk|langgraph|openai-agents)$/.test(entry)),
);
assertNamesPeer("askback/sqlite", "libsql", 'entry.sqliteStore("chats.db")');
assertNamesPeer("askback/postgres", "pg", 'entry.postgresStore("postgres://127.0.0.1:1/none")');

install(...Object.keys(peerDependencies).map((peer) => `${peer}@${devDependencies[peer]}`));
assertLoads(entries);
// Apart, since the type that the first registers would reach the second.
assertCompiles("context.ts");
assertCompiles("exports.ts", "--declaration");
await runMainJob();
console.log("The installed package runs the main job: ask, reload, answer, go on.");
