import { resolve } from "node:path";
import * as kit from "askback/react";
import ts from "typescript";
import api from "virtual:api";
import { expect, test } from "vitest";
import { compilerOptions, root } from "../.storybook/read-api.js";
import { nameOf, snippetOf } from "../src/docs/page";
import introduction from "../src/Introduction.mdx?raw";

const files = Object.values(import.meta.glob("../src/**/*.stories.tsx", { eager: true }));

/** Each story with what it inherits from its meta. */
const stories = files.flatMap(({ default: meta, ...exported }) =>
  Object.entries(exported).map(([name, story]) => ({
    title: `${meta.title}/${name}`,
    isOnAPage: ![...(meta.tags ?? []), ...(story.tags ?? [])].includes("!autodocs"),
    component: meta.component,
    exportName: nameOf(meta.component),
    args: { ...meta.args, ...story.args },
    argTypes: { ...meta.argTypes, ...story.argTypes },
    parameters: { ...meta.parameters, ...story.parameters },
    source: { ...meta.parameters?.docs?.source, ...story.parameters?.docs?.source },
    hasOwnRender: Boolean(story.render),
    hasOwnArgs: Boolean(story.args),
  })),
);

const codeOf = (story) => story.source.code ?? story.source.transform?.("", story) ?? snippetOf(story);
const isHook = (name) => name.startsWith("use");
const membersOf = (name) => [...api[name].inputs, ...api[name].result];

function typeFaults(snippets) {
  const sources = new Map(
    snippets.map(({ title, code }) => [resolve(root, `${title.replaceAll("/", ".")}.tsx`), code]),
  );
  const names = [...sources.keys()];
  // An app's bundler declares this for it.
  sources.set(resolve(root, "stylesheets.d.ts"), 'declare module "*.css";');

  const options = { ...compilerOptions(), noUnusedLocals: true };
  const host = ts.createCompilerHost(options);
  host.getCurrentDirectory = () => root;
  host.readFile = (name) => sources.get(resolve(name)) ?? ts.sys.readFile(name);
  const program = ts.createProgram([...sources.keys()], options, host);
  return names
    .map((name) => program.getSourceFile(name))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map((fault) => ts.formatDiagnostic(fault, host));
}

test("every export has a page", () => {
  const withPage = new Set(stories.filter((story) => story.isOnAPage).map((story) => story.exportName));
  expect(Object.keys(kit).filter((name) => !withPage.has(name))).toEqual([]);
});

test("a prop's type, default and meaning come from the source", () => {
  expect(api.AskbackProvider.inputs.find(({ name }) => name === "inputGuardMs")).toEqual({
    name: "inputGuardMs",
    required: false,
    type: { summary: "number" },
    defaultValue: "500",
    description: expect.stringContaining("ignores input"),
  });
  expect(api.Markdown.inputs.map(({ name }) => name).sort()).toEqual(["renderCode", "streaming", "text"]);
  expect(api.useAgent.inputs.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["api", "chatId", "chat"]),
  );
  expect(api.useChats.result.map(({ name }) => name)).toContain("rename");
});

test.each(Object.keys(kit))("%s and each of its members has a description", (name) => {
  expect(api[name].description).not.toBe("");
  expect(
    membersOf(name)
      .filter((member) => !member.description)
      .map((member) => member.name),
  ).toEqual([]);
});

test("every optional prop says its default", () => {
  const missing = Object.keys(kit)
    .filter((name) => !isHook(name))
    .flatMap((name) =>
      api[name].inputs
        .filter((prop) => !prop.required && !prop.defaultValue && prop.name !== "children")
        .map((prop) => `${name}.${prop.name}`),
    );
  expect(missing).toEqual([]);
});

test("a component's stories have no args but its props", () => {
  const strays = stories
    .filter(({ exportName }) => exportName)
    .flatMap(({ title, args, argTypes, exportName }) =>
      Object.keys({ ...args, ...argTypes })
        .filter((arg) => !api[exportName].inputs.some(({ name }) => name === arg))
        .map((arg) => `${title}: ${arg}`),
    );
  expect(strays).toEqual([]);
});

test("a story that draws something other than its args brings its own code", () => {
  const untrue = stories.filter(
    (story) => story.isOnAPage && story.hasOwnRender && !story.hasOwnArgs && !story.source.code,
  );
  expect(untrue.map(({ title }) => title)).toEqual([]);
});

test("every snippet compiles as a file of its own, and imports only what an app can", () => {
  const snippets = [
    ...stories
      .filter((story) => story.isOnAPage)
      .map((story) => ({ title: story.title, code: codeOf(story) })),
    { title: "Introduction", code: introduction.match(/```tsx\n(.*?)```/s)[1] },
  ];
  expect(snippets.filter(({ code }) => !code)).toEqual([]);

  const imported = snippets.flatMap(({ code }) =>
    ts.preProcessFile(code).importedFiles.map((file) => file.fileName),
  );
  expect(imported.filter((name) => !/^(askback(\/|$)|react$|zod$)/.test(name))).toEqual([]);

  // The wrong one shows that the compiler sees askback's types.
  const wrong = {
    title: "Wrong",
    code: 'import { Markdown } from "askback/react"; export default <Markdown text={1} />;',
  };
  expect(typeFaults([...snippets, wrong])).toEqual([expect.stringMatching(/^Wrong\.tsx.*TS2322/)]);
});
