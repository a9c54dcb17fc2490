import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { BENCH } from "../lib/build.js";
import { chart } from "./chart.js";
import { DURABLE_FIGURES, postgresFigures } from "./durable-figures.js";
import { FIGURES } from "./figures.js";

const JSON_PATH = join(BENCH, "results.json");
const PAGE_PATH = join(BENCH, "../docs/performance.md");

/** By the name of its place in the page. */
const TABLES = {
  streaming: {
    head: ["Measure", "askback", "AI SDK", "assistant-ui", "Target, at most", "Met"],
    figures: FIGURES,
  },
  storage: { head: ["Measure", "askback", "LangGraph", "Target, at most", "Met"], figures: DURABLE_FIGURES },
  postgres: { head: ["Measure", "askback"], figures: { postgres: postgresFigures } },
};

const pretty = async (filepath, text) => format(text, { ...(await resolveConfig(filepath)), filepath });

/** Empty if none of its rows has been measured. */
function table({ head, figures }, rows) {
  const lines = Object.entries(figures).flatMap(([name, read]) => (rows[name] ? read(rows[name].data) : []));
  if (lines.length === 0) return "";
  return [head, head.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Rows can be measured one by one, so each may be of another commit. */
function provenance({ rows, machine, versions }) {
  const namesByRun = new Map();
  for (const [name, { date, commit }] of Object.entries(rows)) {
    const run = `on ${date} at commit ${commit}`;
    namesByRun.set(run, [...(namesByRun.get(run) ?? []), `\`${name}\``]);
  }
  const runs = [...namesByRun].map(([run, names]) =>
    namesByRun.size > 1 ? `${run} (${names.join(", ")})` : run,
  );
  const used = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  return `Measured ${runs.join("; ")}.\n\nThe machine: ${machine}, with ${used.join(", ")}.`;
}

function fillIn(page, name, text) {
  const place = new RegExp(`(?<=<!-- ${name}: written by the benchmark -->)[^]*?(?=<!-- end of ${name} -->)`);
  if (!place.test(page)) throw new Error(`docs/performance.md has lost the comments that mark "${name}".`);
  return page.replace(place, () => `\n\n${text}\n\n`);
}

/** These rows' figures, for the terminal. */
export function tables(rows) {
  const texts = Object.values(TABLES).map((each) => table(each, rows));
  return pretty(PAGE_PATH, texts.join("\n\n"));
}

/** Writes results.json, and from it the chart and the tables of docs/performance.md. */
export async function publish(results) {
  await writeFile(JSON_PATH, await pretty(JSON_PATH, JSON.stringify(results)));
  await writeFile(join(BENCH, "../docs/performance.svg"), chart(results.rows));
  let page = await readFile(PAGE_PATH, "utf8");
  for (const [name, each] of Object.entries(TABLES)) {
    page = fillIn(page, name, table(each, results.rows) || "These rows have not been measured yet.");
  }
  await writeFile(PAGE_PATH, await pretty(PAGE_PATH, fillIn(page, "machine", provenance(results))));
}
