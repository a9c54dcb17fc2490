import { parseJson } from "../../json";
import { isBlank } from "../../question/values";

// Models often miss the advertised schema in small ways. These read what was plainly meant.

/** Arguments that cannot be understood. The message goes back to the model. */
export class ArgumentError extends Error {
  constructor(field: string, fault: string) {
    super(`"${field}" ${fault}`);
  }
}

/** The first of `names` that is given. Case, hyphens and underscores in keys are ignored. */
export function pick(source: Record<string, unknown>, ...names: string[]): unknown {
  const fold = (key: string) => key.replace(/[-_]/g, "").toLowerCase();
  const given = Object.entries(source).filter(([, value]) => !isBlank(value));
  const values = names.flatMap((name) =>
    given.filter(([key]) => fold(key) === fold(name)).map(([, value]) => value),
  );
  // A model that fills in every key sends an empty list beside the real one.
  return values.find((value) => !Array.isArray(value) || value.length > 0) ?? values[0];
}

/** Without the entries that repeat an earlier one exactly. */
export function withoutRepeats<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

const PYTHON_CONSTANTS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);

const DOUBLE_QUOTED = /"(?:[^"\\]|\\[^])*"/;
/** It ends at a quote that punctuation follows, so that it may hold an apostrophe. */
const SINGLE_QUOTED = /'(?:[^\\]|\\[^])*?'(?=\s*[,:\]}])/;
const TRAILING_COMMA = /,\s*(?=[\]}])/;
const BARE_WORD = /\w+/;
const TOKEN = new RegExp(
  [DOUBLE_QUOTED, SINGLE_QUOTED, TRAILING_COMMA, BARE_WORD].map(({ source }) => source).join("|"),
  "g",
);

const STRING_OR_NUMBER = /"[^"\\]*(?:\\[^][^"\\]*)*"|(?<![\w.+-])-?\d+(?:\.\d+)?(?![\w.])/g;

/** A number that would not read as it was written, such as 3.10 or a long id, comes back as its text. */
function parseExact(json: string): unknown {
  if (parseJson(json) === undefined) return undefined;
  const quoteIfInexact = (token: string) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${token}"`;
  return parseJson(json.replace(STRING_OR_NUMBER, quoteIfInexact));
}

/**
 * JSON, or what models write for it: a code fence, single quotes, bare keys, trailing commas, raw line breaks,
 * Python's constants. Text that was cut off is never completed, because choices would be missing from it.
 */
export function parseLoose(text: string): unknown {
  const unfenced = text.trim().replace(/^```\w*\s([^]*)```$/, "$1");
  return parseExact(unfenced) ?? parseExact(unfenced.replace(TOKEN, toJsonToken));
}

function toJsonToken(token: string, start: number, whole: string): string {
  if (token.startsWith(",")) return "";
  if (/^["']/.test(token)) return JSON.stringify(resolveEscapes(token.slice(1, -1)));
  const end = start + token.length;
  const isKey = /^\s*:/.test(whole.slice(end, end + 9));
  return isKey ? `"${token}"` : (PYTHON_CONSTANTS.get(token) ?? token);
}

/** Where one escape is not valid, as in C:\new\users, no backslash was meant as one. */
function resolveEscapes(text: string): string {
  // Escapes stay, but for \', which JSON lacks. A raw control character or a quote needs one.
  const json = text.replace(/\\[^]|[^ -\uffff]|"/g, (part) => {
    if (part === "\\'") return "'";
    return part.startsWith("\\") ? part : JSON.stringify(part).slice(1, -1);
  });
  return (parseJson(`"${json}"`) as string | undefined) ?? text;
}

/** A list or an object that came as a string, unpacked. Anything else as it is. */
export function unpack(value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (/^\s*(null|None)\s*$/.test(value)) return undefined;
  const looksLikeJson = /^\s*([[{"]|```)/.test(value);
  const parsed = looksLikeJson ? parseLoose(value) : undefined;
  return parsed === undefined ? value : unpack(parsed);
}

/** Whether it is a string that seems to hold an object. */
export function isPackedObject(value: unknown): boolean {
  return typeof value === "string" && /^\s*\{/.test(value);
}

/** A scalar as trimmed text; `undefined` for a blank or anything else. */
export function toText(value: unknown): string | undefined {
  if (typeof value === "object" || isBlank(value)) return undefined;
  const text = String(value).trim();
  return isEscapedTwice(text) ? resolveEscapes(text).trim() : text;
}

function isEscapedTwice(text: string): boolean {
  // In code or a Windows path, a backslash means itself.
  if (/`|\b[A-Za-z]:\\/.test(text)) return false;
  const isAscii = !/[^\s!-~]/.test(text);
  const hasEscapedLetters = /\\u(?!00[0-7])[\da-f]{4}/i.test(text);
  const hasEscapedParagraphs = /[.:?!]\\n(\\n|[-*] |\d\. )/.test(text);
  return (isAscii && hasEscapedLetters) || (hasEscapedParagraphs && !text.includes("\n"));
}

/** Whether it is one of the ways to write true. */
export function isTrue(value: unknown): boolean {
  return /^(true|yes|1(\.0)?)$/i.test(toText(value) ?? "");
}

export function toBoolean(value: unknown, field: string): boolean | undefined {
  if (unpack(value) === undefined) return undefined;
  if (isTrue(value)) return true;
  if (/^(false|no|0(\.0)?)$/i.test(toText(value) ?? "")) return false;
  throw new ArgumentError(field, "must be true or false.");
}

export function toNumber(value: unknown, field: string): number | undefined {
  if (unpack(value) === undefined) return undefined;
  const number = Number(toText(value));
  if (!Number.isFinite(number)) throw new ArgumentError(field, "must be a number.");
  return number;
}

/** The first that occurs is the one. A comma inside brackets, or inside 1,000, separates nothing. */
const SEPARATORS = [/\|/, /;/, /[，、]|(?:(?<!\d),|,(?!\d{3}\b))(?![^(]*\))/];
const LIST_MARKER = /^\s*([-*•]|\d+[.)])\s+/;

/** The items of a list that was written as plain text. */
export function splitList(text: string, field: string): string[] {
  const list = text.trim().replace(/^\[([^[\]{}"]*)\]$/, "$1");
  // "[Beta] Try it" starts with a tag, not with a list.
  const isCutOffJson = /^(?!\[[\w ]+\] )[[{]/.test(list);
  if (isCutOffJson) throw new ArgumentError(field, "is not a complete JSON array.");
  if (list.includes("\n")) return list.split("\n").map((line) => line.replace(LIST_MARKER, ""));
  const quoted = /^["']/.test(list) && parseLoose(`[${list}]`);
  if (Array.isArray(quoted)) return quoted.map(String);

  const separator = SEPARATORS.find((mark) => mark.test(list));
  if (!separator) return list.trim() ? [list] : [];
  const items = list.split(separator).map((item) => item.trim());
  // A repeat means that the commas were inside the labels: "Paris, France, Paris, Texas".
  if (new Set(items).size < items.length) throw new ArgumentError(field, "must be a JSON array of strings.");
  return items;
}
