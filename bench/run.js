// npm run bench [-- row ... --rounds=N --dry]. The row "report" measures nothing and only writes the page again.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, type } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { BENCH, buildAll } from "./lib/build.js";
import { openLab } from "./lib/lab.js";
import { publish, tables } from "./report/publish.js";

const ROWS = [
  "size",
  "lines",
  "round-trip",
  "old-chat",
  "long-reply",
  "overdue",
  "postgres",
  "stream",
  "markdown",
  "upload",
  "first-delta",
  "server-cpu",
  "long-log",
  "waiting",
];
const PACKAGES = [
  "openai",
  "ai",
  "@ai-sdk/react",
  "@ai-sdk/openai",
  "@assistant-ui/react",
  "@assistant-ui/react-ai-sdk",
  "react",
  "langchain",
  "@langchain/langgraph",
  "@langchain/langgraph-checkpoint-sqlite",
  "@langchain/openai",
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string" }, dry: { type: "boolean" } },
});
const rounds = values.rounds === undefined ? undefined : Number(values.rounds);
const unknown = positionals.find((name) => name !== "report" && !ROWS.includes(name));
if (unknown || !(rounds === undefined || (Number.isInteger(rounds) && rounds > 0))) {
  console.error(
    `Nothing was run. Name any of ${ROWS.join(", ")} or report, and give --rounds a whole number.`,
  );
  process.exit(1);
}

const readJson = (path) => JSON.parse(readFileSync(join(BENCH, path), "utf8"));
const results = existsSync(join(BENCH, "results.json")) ? readJson("results.json") : { rows: {} };
const chosen = ROWS.filter((name) => positionals.length === 0 || positionals.includes(name));

async function withLab(work) {
  const lab = await openLab();
  try {
    return await work(lab);
  } finally {
    await lab.close();
  }
}

if (chosen.length > 0) {
  await buildAll();
  results.machine = `${cpus()[0].model}, ${availableParallelism()} cores, ${type()}`;
  results.versions = {
    Node: process.versions.node,
    Chromium: await withLab(async (lab) => (await lab.browser()).version()),
    ...Object.fromEntries(
      PACKAGES.map((name) => [name, readJson(`node_modules/${name}/package.json`).version]),
    ),
  };
}

async function measureRow(name) {
  const start = Date.now();
  const load = Number(loadavg()[0].toFixed(1));
  const commit = execFileSync("git", ["rev-parse", "--short", "HEAD"], {
    cwd: BENCH,
    encoding: "utf8",
  }).trim();
  const { default: measure } = await import(`./rows/${name}.js`);
  const data = await withLab((lab) => measure(lab, { rounds }));
  const seconds = Math.round((Date.now() - start) / 1000);
  return { date: new Date().toISOString().slice(0, 10), commit, load, seconds, data };
}

const failed = [];
for (const name of chosen) {
  try {
    results.rows[name] = await measureRow(name);
  } catch (error) {
    // The other rows take many minutes, and do not depend on this one.
    console.error(`${name} failed:`, error);
    failed.push(name);
    continue;
  }
  console.log(`${name}: ${results.rows[name].seconds} s\n${await tables({ [name]: results.rows[name] })}`);
  // After each row, so that a run that is cut short keeps what it measured.
  if (!values.dry) await publish(results);
}
if (chosen.length === 0 && !values.dry) await publish(results);
if (failed.length > 0) {
  console.error(`These rows failed, and keep any earlier figures: ${failed.join(", ")}.`);
  process.exitCode = 1;
}
