import { outsideCode } from "./code-spans";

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

/** The words that may stand between an opener and the name. Any other word there means that this is prose. */
const SYNTAX =
  /^(?:tool|calls?|section|begin|start|sep|use|functions?|invoke|name|type|id|json|python|tag|channel|commentary|analysis|to|dsml|minimax|antml)$/i;

/** Where the reply's text ends in a call to one of these tools, and which. */
export function findCallMarkup(text: string, tools: string[]): { at: number; tool: string } | undefined {
  for (const at of outsideCode(text, OPENER)) {
    const tool = toolNamedIn(text.slice(at, at + HEAD_LENGTH), tools);
    if (tool) return reachesTheEnd(text.slice(at).trimEnd()) ? { at, tool } : undefined;
  }
  return undefined;
}

function toolNamedIn(head: string, tools: string[]): string | undefined {
  // Some models write the arguments first.
  const inJson = /^[^\s{]*\s*\[?\{[^]*?"name"\s*:\s*"([\w-]+)"/.exec(head)?.[1];
  if (inJson !== undefined && tools.includes(inJson)) return inJson;
  for (const [word] of head.matchAll(/[\w-]+/g)) {
    if (tools.includes(word)) return word;
    if (!word.split("_").every((part) => SYNTAX.test(part))) return undefined;
  }
  return undefined;
}

/** The text ends with the markup's last bracket, or in the middle of its arguments. No prose follows it. */
function reachesTheEnd(markup: string): boolean {
  const count = (mark: string) => markup.split(mark).length - 1;
  const isCutOff = count("{") > count("}") || count("<parameter") > count("</parameter");
  return /[>}\]]$/.test(markup) || isCutOff;
}
