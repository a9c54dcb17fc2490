// Type-checks each ts and tsx block of the docs as a module of its own, and follows their relative links.
// The pages for other stacks import packages that only interop/ installs, so it checks their types, with --stacks.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { marked } from "marked";
import ts from "typescript";
import { SHARED_PACKAGES } from "../interop/shared-packages.js";
import { root } from "./setup.js";

const STACK_PAGES = ["langgraph", "openai-agents", "ag-ui", "use-chat"].map((name) =>
  join("docs", `${name}.md`),
);
const interop = join(root, "interop");
const checksStacks = process.argv.includes("--stacks");
const namedPages = process.argv.slice(2).filter((argument) => argument !== "--stacks");

function tokensOf(markdown) {
  const tokens = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const anchors = new Set();
  for (const { type, text } of tokensOf(readFileSync(page, "utf8"))) {
    if (type !== "heading") continue;
    const slug = text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

function linksOf(token) {
  if (token.type === "link" || token.type === "image") return [token.href];
  if (token.type !== "html") return [];
  return Array.from(token.raw.matchAll(/\b(?:src|srcset|href)="([^"]+)"/g), ([, href]) => href);
}

function linkFault(page, href) {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(href)) return undefined;
  const [path, anchor] = href.split("#").map(decodeURIComponent);
  const target = path ? resolve(dirname(page), path) : page;
  if (relative(root, target).startsWith("..") || !existsSync(target))
    return "leads to no file of this repository";
  if (anchor && target.endsWith(".md") && !anchorsOf(target).has(anchor)) return "leads to no heading";
}

/** Gives askback's source the same copy of each stack as the examples get. */
function withInteropPackages(options, host) {
  const cache = ts.createModuleResolutionCache(root, host.getCanonicalFileName, options);
  return (literals, importer, _redirect, _options, file) =>
    literals.map((literal) => {
      const isOurs = resolve(importer).startsWith(join(root, "packages"));
      const from = isOurs && SHARED_PACKAGES.test(literal.text) ? join(interop, "types.ts") : importer;
      const mode = ts.getModeForUsageLocation(file, literal, options);
      return ts.resolveModuleName(literal.text, from, options, host, cache, undefined, mode);
    });
}

/** `blocks` maps made-up file names to `{ text, page, line }`. */
function typeFaults(blocks) {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  options.moduleDetection = ts.ModuleDetectionKind.Force;

  // An app's bundler declares this for it.
  const ambient = join(root, "stylesheets.d.ts");
  const files = new Map([...blocks, [ambient, { text: 'declare module "*.css";' }]]);
  const host = ts.createCompilerHost(options);
  host.getCurrentDirectory = () => root;
  host.readFile = (file) => files.get(resolve(file))?.text ?? ts.sys.readFile(file);
  if (checksStacks) host.resolveModuleNameLiterals = withInteropPackages(options, host);
  const program = ts.createProgram([...files.keys()], options, host);

  return [...blocks].flatMap(([name, { page, line }]) => {
    const file = program.getSourceFile(name);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ start, messageText }) =>
        `${page}:${line + file.getLineAndCharacterOfPosition(start ?? 0).line}: ` +
        ts.flattenDiagnosticMessageText(messageText, "\n"),
    );
  });
}

const markdownIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));
const isStackPage = (page) => STACK_PAGES.includes(relative(root, resolve(root, page)));
const allPages = [...markdownIn("."), ...markdownIn("docs")];
const pages = namedPages.length ? namedPages : allPages.filter((page) => !checksStacks || isStackPage(page));

const blocks = new Map();
const faults = [];
let links = 0;
for (const page of pages) {
  const path = resolve(root, page);
  const markdown = readFileSync(path, "utf8");
  // An example finds its packages from the folder that it is said to be in.
  const examplePath = checksStacks ? join(interop, basename(path)) : path;
  let offset = 0;
  for (const token of tokensOf(markdown)) {
    for (const href of linksOf(token)) {
      links++;
      const fault = linkFault(path, href);
      if (fault) faults.push(`${page}: the link to ${href} ${fault}.`);
    }
    const language = token.type === "code" && token.lang?.match(/^(tsx?|typescript)\b/)?.[1];
    if (!language || (isStackPage(page) && !checksStacks)) continue;
    offset = markdown.indexOf(token.raw.split("\n")[0], offset) + 1;
    const line = markdown.slice(0, offset).split("\n").length + 1;
    blocks.set(`${examplePath}.${blocks.size}.${language === "tsx" ? "tsx" : "ts"}`, {
      text: token.text,
      page,
      line,
    });
  }
}
faults.push(...typeFaults(blocks));

for (const fault of faults) console.error(fault);
console.log(`${pages.length} pages, ${blocks.size} examples, ${links} links, ${faults.length} faults.`);
if (faults.length) process.exitCode = 1;
