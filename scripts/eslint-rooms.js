// ESLint rules that keep imports flowing one way. Types count too, since they tie files together just as much.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import ts from "typescript";

const CORE = resolve(import.meta.dirname, "../packages/core/src");

/** Each row imports only the rows above it. "." is the helpers at the root. */
const ROOMS = [
  ["."],
  ["question"],
  ["protocol"],
  ["client"],
  ["stores", "models", "channels"],
  ["log"],
  ["run"],
  ["host"],
  ["agent"],
  ["workflows"],
  ["server", "adapters"],
  ["index.ts"],
];

/** All that an agent or a workflow may import of the engine. None of it can write to the log. */
const OPEN_TO_AGENTS = [
  "log/paths.ts",
  "log/records.ts",
  "log/shapes.ts",
  "run/definition.ts",
  "run/effect.ts",
  "run/history/sentences.ts",
  "run/same-question.ts",
  "run/steps.ts",
];

const inCore = (file) => relative(CORE, file).replaceAll(sep, "/");
const rowOf = (room) => ROOMS.findIndex((row) => row.includes(room));

function roomOf(file) {
  const [first, ...rest] = inCore(file).split("/");
  return rest.length || first === "index.ts" ? first : ".";
}

function resolveImport(file, specifier) {
  if (!specifier.startsWith(".")) return undefined;
  const base = resolve(dirname(file), specifier);
  return [`${base}.ts`, `${base}.tsx`, join(base, "index.ts")].find((candidate) => existsSync(candidate));
}

/** A rule that asks `faultOf(file, imported)` about each import of a file of ours. */
function importRule(faultOf) {
  return {
    create(context) {
      const check = ({ source }) => {
        const imported = typeof source?.value === "string" && resolveImport(context.filename, source.value);
        const message = imported && faultOf(context.filename, imported);
        if (message) context.report({ node: source, message });
      };
      return { "ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression": check };
    },
  };
}

function roomFault(file, imported) {
  const from = roomOf(file);
  const to = roomOf(imported);
  if (rowOf(from) < 0) return `${from}/ is no room. Add it to ROOMS in scripts/eslint-rooms.js.`;
  if (from === to) return undefined;
  if (rowOf(to) >= rowOf(from))
    return `${from} may not import ${to}, which is not above it. See docs/architecture.md.`;
  const isAgent = from === "agent" || from === "workflows";
  const isClosed =
    ["log", "run", "host", "stores"].includes(to) && !OPEN_TO_AGENTS.includes(inCore(imported));
  return isAgent && isClosed ? "An agent touches the engine only through Steps." : undefined;
}

/** For a package's source: what each file imports, and what each folder does. Read once for each lint run. */
const graphsBySource = new Map();

function graphsFor(file) {
  const source = file.slice(0, file.lastIndexOf(`${sep}src${sep}`) + "/src".length);
  if (graphsBySource.has(source)) return graphsBySource.get(source);
  const files = new Map();
  const folders = new Map();
  for (const name of readdirSync(source, { recursive: true }).filter((entry) => /\.tsx?$/.test(entry))) {
    const path = join(source, name);
    const { importedFiles } = ts.preProcessFile(readFileSync(path, "utf8"));
    const imports = importedFiles.flatMap(({ fileName }) => resolveImport(path, fileName) ?? []);
    files.set(path, imports);
    folders.set(folderOf(path), [...(folders.get(folderOf(path)) ?? []), ...imports.map(folderOf)]);
  }
  graphsBySource.set(source, { files, folders });
  return { files, folders };
}

/** An entry point gathers its folder's files and sits above them, so it counts as a folder of its own. */
const folderOf = (file) => (file.endsWith(`${sep}index.ts`) ? file : dirname(file));

function leadsTo(graph, start, goal) {
  // A Set's loop also visits what is added on the way.
  const reached = new Set([start]);
  for (const node of reached) for (const next of graph.get(node) ?? []) reached.add(next);
  return reached.has(goal);
}

function cycleFault(file, imported) {
  const { files, folders } = graphsFor(file);
  if (leadsTo(files, imported, file)) return "This import closes a cycle of files.";
  const from = folderOf(file);
  const to = folderOf(imported);
  return from !== to && leadsTo(folders, to, from) ? "This import closes a cycle of folders." : undefined;
}

export const rooms = { rules: { order: importRule(roomFault), "no-cycle": importRule(cycleFault) } };
