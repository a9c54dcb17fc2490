import { firstOutsideCode } from "./code-spans";

// When a server fails to parse a model's own way of writing a call, that markup arrives as the reply's text.

/** How the families of models start a call. */
const OPENERS = [
  // Hermes, Qwen, GLM, Granite, Phi
  /<\|?tool_calls?\|?>/,
  // Claude, MiniMax, DeepSeek
  /<(?:\w+:|｜DSML｜)?(?:function_calls?|tool_call|tool_use|invoke)\b/,
  // Llama, Qwen Coder
  /<function=|<\|python_tag\|>/,
  // Mistral
  /\[TOOL_CALLS\]/,
  // DeepSeek, Kimi
  /<[｜|]tool[▁_]calls?[▁_](?:section_)?(?:begin|start)[｜|]>/,
  // gpt-oss
  /<\|channel\|>\w+ to=/,
  // Llama with no tag at all: the call's JSON at the start of a line
  /^\[?\{\s*(?:"type"\s*:\s*"function",\s*)?"name"\s*:\s*"[\w.-]+"\s*,\s*"(?:arguments|parameters)"/,
];
const OPENER = new RegExp(OPENERS.map(({ source }) => source).join("|"), "gm");

/** The tool's name comes within this many characters of the opener. */
const HEAD_LENGTH = 200;

/** The word at a place where markup puts a name: after a quote, a tag, `=` or `functions.`, or on a new line. */
const NAME = /["'>\]=.\n]\s*([\w-]+)(?=\s*["'<>[{(:\n]|\s*$)/g;

/** Where the reply's text ends in a call to one of these tools, and which. */
export function findCallMarkup(text: string, tools: string[]): { at: number; tool: string } | undefined {
  const at = firstOutsideCode(text, OPENER);
  if (at === undefined) return undefined;
  const markup = text.slice(at).trimEnd();
  const names = Array.from(markup.slice(0, HEAD_LENGTH).matchAll(NAME), ([, name = ""]) => name);
  const tool = names.find((name) => tools.includes(name));
  return tool && reachesTheEnd(markup) ? { at, tool } : undefined;
}

/** The text ends with the markup's last bracket, or in the middle of its arguments. No prose follows it. */
function reachesTheEnd(markup: string): boolean {
  const count = (mark: string) => markup.split(mark).length - 1;
  const isCutOff = count("{") > count("}") || count("<parameter") > count("</parameter");
  return /[>}\]]$/.test(markup) || isCutOff;
}
