import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { root } from "./setup.js";

const gzipped = (contents) => gzipSync(contents, { level: 9 }).length;

/**
 * Bundles a module as an app would: minified, split at `import()`, React left out.
 * `initial` is the gzipped bytes that load before it runs, `lazy` those that it can load later,
 * and `files` the minified bytes that each source file adds to `initial`.
 */
export async function measureBundle(source, resolveDir = root) {
  const { metafile, outputFiles } = await build({
    stdin: { contents: source, loader: "tsx", resolveDir },
    absWorkingDir: resolveDir,
    // The root tsconfig's `paths` would lead to source, not to what is published.
    tsconfigRaw: "{}",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    jsx: "automatic",
    external: ["react", "react-dom"],
    define: { "process.env.NODE_ENV": '"production"' },
    outdir: "out",
    write: false,
    metafile: true,
    logLevel: "error",
  });

  function reachedBy(...kinds) {
    // A Set's loop also visits what is added on the way.
    const chunks = new Set(["out/stdin.js"]);
    for (const chunk of chunks) {
      for (const { kind, path, external } of metafile.outputs[chunk].imports) {
        if (kinds.includes(kind) && !external) chunks.add(path);
      }
    }
    return [...chunks];
  }
  const bytesOf = (chunks) =>
    chunks.reduce(
      (sum, chunk) =>
        sum + gzipped(outputFiles.find(({ path }) => path === join(resolveDir, chunk)).contents),
      0,
    );

  const eager = reachedBy("import-statement");
  const files = eager
    .flatMap((chunk) => Object.entries(metafile.outputs[chunk].inputs))
    .flatMap(([file, { bytesInOutput }]) => (bytesInOutput ? [[file, bytesInOutput]] : []));
  const initial = bytesOf(eager);
  const lazy = bytesOf(reachedBy("import-statement", "dynamic-import")) - initial;
  return { initial, lazy, files: Object.fromEntries(files) };
}

const SCRIPT_BUDGETS = [
  ["useAgent, AskUserCard, PauseCheckpoint", 16_000],
  ["useAgent, AskUserCard, PauseCheckpoint, Modal", 26_000],
  ["useAgent, AgentPanel", 32_000],
];
const STYLESHEET_BUDGET = 6_500;

/** One row for each budget, in bytes. Needs a build. */
export async function measureBudgets() {
  const rows = [];
  for (const [name, budget] of SCRIPT_BUDGETS) {
    rows.push({ name, budget, ...(await measureBundle(`export { ${name} } from "askback/react";`)) });
  }
  const initial = gzipped(readFileSync(join(root, "dist/styles.css")));
  return [...rows, { name: "styles.css", budget: STYLESHEET_BUDGET, initial, lazy: 0, files: {} }];
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const kB = (bytes) => `${(bytes / 1000).toFixed(2)} kB`;
  for (const { name, budget, initial, lazy, files } of await measureBudgets()) {
    const over = initial > budget;
    console.log(
      `${over ? "OVER" : "ok  "} ${name}: ${kB(initial)} of ${kB(budget)}, and ${kB(lazy)} on demand`,
    );
    if (over || process.argv.includes("--why")) {
      const largest = Object.entries(files).sort(([, a], [, b]) => b - a);
      for (const [file, bytes] of largest.slice(0, 15)) console.log(`       ${kB(bytes)} minified  ${file}`);
    }
    const strays = Object.keys(files).filter((file) =>
      /node_modules\/zod\/|core\/src\/(agent|run|host)\//.test(file),
    );
    if (strays.length)
      console.log(`     It must load neither zod nor the agent loop, but has ${strays.join(", ")}`);
    if (over || strays.length) process.exitCode = 1;
  }
}
