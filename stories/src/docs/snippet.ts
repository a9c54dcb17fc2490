// Writes "Show code" from the same values that a story draws, so that the two cannot drift apart.

const WIDTH = 90;

/** An expression that is printed as it is. */
export class Code {
  constructor(readonly text: string) {}
}

export const deadlineIn = (ms: number) => new Code(`Date.now() + ${ms}`);

const codeOfCallback = new WeakMap<object, string>();

function printable<Callback extends object>(callback: Callback, code: string) {
  codeOfCallback.set(callback, code);
  return callback;
}

export const replies = (result: object) => printable(() => result, `() => (${literal(result)})`);
export const neverReplies = () => printable(() => new Promise(() => {}), "() => new Promise(() => {})");
export const rejects = (message: string) =>
  printable(() => Promise.reject(new Error(message)), `() => Promise.reject(new Error(${literal(message)}))`);

export const indent = (text: string) => text.replace(/^(?=.)/gm, "  ");

/** Invisible characters are escaped, so that nobody pastes one unawares. */
const quoted = (text: string) =>
  JSON.stringify(text).replace(/\p{Cf}/gu, (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`);

function bracketed(open: string, parts: string[], close: string) {
  const space = open === "{" && parts.length > 0 ? " " : "";
  const line = open + space + parts.join(", ") + space + close;
  if (line.length <= WIDTH - 10 && !line.includes("\n")) return line;
  return `${open}\n${indent(parts.join(",\n"))},\n${close}`;
}

const givenEntries = (value: object) => Object.entries(value).filter(([, each]) => each !== undefined);

export function literal(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (value instanceof Error) return `new ${value.name}(${quoted(value.message)})`;
  if (typeof value === "function") return codeOfCallback.get(value) ?? "console.log";
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return bracketed("[", value.map(literal), "]");
  if (typeof value !== "object" || value === null) return String(value);
  const keyOf = (key: string) => (/^[a-z_]\w*$/i.test(key) ? key : quoted(key));
  return bracketed(
    "{",
    givenEntries(value).map(([key, each]) => `${keyOf(key)}: ${literal(each)}`),
    "}",
  );
}

const isPlainText = (value: unknown): value is string =>
  typeof value === "string" && !/["&<>{}\\\p{C}]/u.test(value);

export function element(name: string, { children, ...props }: Record<string, unknown>): string {
  const attributes = givenEntries(props).map(([prop, value]) =>
    isPlainText(value) ? `${prop}="${value}"` : `${prop}={${literal(value)}}`,
  );
  const line = [name, ...attributes].join(" ");
  const fits = line.length <= WIDTH - 10 && !line.includes("\n");
  const opening = fits ? `<${line}` : `<${name}\n${indent(attributes.join("\n"))}\n`;
  if (children === undefined) return `${opening}${fits ? " " : ""}/>`;
  const isMarkup = children instanceof Code;
  const inside = isMarkup ? children.text : isPlainText(children) ? children : `{${literal(children)}}`;
  return `${opening}>\n${indent(inside)}\n</${name}>`;
}

interface Module {
  /** What it takes from `askback/react`. */
  uses: string[];
  /** Any other import lines. */
  imports?: string[];
  /** The statements before `return`. */
  body?: string[];
  jsx: string;
  /** Sample data. It comes last, since the component is what a reader came for. */
  data?: string;
}

export function moduleOf({ uses, imports = [], body = [], jsx, data }: Module): string {
  const returned = jsx.includes("\n") ? `return (\n${indent(jsx)}\n);` : `return ${jsx};`;
  const parts = [
    [
      '"use client";',
      `import { ${uses.join(", ")} } from "askback/react";`,
      ...imports,
      'import "askback/styles.css";',
    ].join("\n"),
    `export function Example() {\n${indent([...body, returned].join("\n"))}\n}`,
    data,
  ];
  return parts.filter(Boolean).join("\n\n");
}

export const IMPORT_QUESTION = 'import type { Question } from "askback";';

export const sampleQuestions = (questions: unknown) => `const questions: Question[] = ${literal(questions)};`;

/** For a component that takes `question` or `questions`. */
export function questionsSnippet(name: string, { question, questions, ...props }: Record<string, unknown>) {
  const prop = questions ? "questions" : "question";
  return moduleOf({
    uses: [name],
    imports: [IMPORT_QUESTION],
    body: ["// In an app, `useAgent` gives these: chat.pending, chat.answer, chat.decline, chat.extend."],
    jsx: element(name, { [prop]: new Code(prop), ...props }),
    data: questions ? sampleQuestions(questions) : `const question: Question = ${literal(question)};`,
  });
}

export const receiptsSnippet = (questions: unknown[]) =>
  moduleOf({
    uses: ["QuestionCard"],
    imports: [IMPORT_QUESTION],
    jsx: "questions.map((question, index) => <QuestionCard key={index} question={question} />)",
    data: sampleQuestions(questions),
  });

const HOOKS = {
  chat: { hook: "useAgent", type: "UseAgentResult", options: '{ api: "/api/agent", chatId: "support" }' },
  inbox: { hook: "useInbox", type: "UseInboxResult", options: '{ api: "/api/agent" }' },
};

/** For a component that takes what a hook returns: the code that an app writes, then the state that is shown. */
export function hookSnippet(name: string, prop: keyof typeof HOOKS, args: Record<string, unknown>) {
  const { hook, type, options } = HOOKS[prop];
  return moduleOf({
    uses: [name, hook, `type ${type}`],
    body: [`const ${prop} = ${hook}(${options});`],
    jsx: element(name, { ...args, [prop]: new Code(prop) }),
    data: `// The story shows the moment at which \`${prop}\` holds this.\nexport const shown: Partial<${type}> = ${literal(args[prop])};`,
  });
}
