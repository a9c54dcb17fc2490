import { parseJson } from "../../json";
import { isBlank } from "../../question/validate";

/** Arguments that cannot be understood. The message goes back to the model. */
export class Misread extends Error {
  constructor(field: string, fault: string) {
    super(`"${field}" ${fault}`);
  }
}

/** The first of `names` that is given. Case, hyphens and underscores in keys are ignored. */
export function pick(source: Record<string, unknown>, ...names: string[]): unknown {
  const given = Object.entries(source).filter(([, value]) => !isBlank(value));
  const values = names.flatMap((name) =>
    given.filter(([key]) => key.replace(/[-_]/g, "").toLowerCase() === name.toLowerCase()).map(([, v]) => v),
  );
  // A model that fills in every key sends an empty list beside the real one.
  return values.find((value) => !Array.isArray(value) || value.length) ?? values[0];
}

const WORDS: Record<string, string> = { True: "true", False: "false", None: "null" };
const TOKEN = /"(?:[^"\\]|\\[^])*"|'(?:[^\\]|\\[^])*?'(?=\s*[,:\]}])|,\s*(?=[\]}])|[A-Za-z_]\w*(?=\s*:)|\w+/g;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\[^][^"\\]*)*"|(?<![\w.+-])-?\d+(?:\.\d+)?(?![\w.])/g;

/** A number that would not read as it was written, such as 3.10 or a long id, comes back as its text. */
function parseExact(json: string): unknown {
  if (parseJson(json) === undefined) return;
  const exact = (token: string) => (token.startsWith('"') || `${+token}` === token ? token : `"${token}"`);
  return parseJson(json.replace(STRING_OR_NUMBER, exact));
}

/**
 * JSON, or what models write for it: a code fence, single quotes, bare keys, trailing commas, raw line breaks,
 * Python's constants. Text that was cut off is never completed, because choices would be missing from it.
 */
export function parseLoose(text: string): unknown {
  const bare = text.trim().replace(/^```\w*\s([^]*)```$/, "$1");
  return (
    parseExact(bare) ??
    parseExact(
      bare.replace(TOKEN, (token, at: number) => {
        if (token.startsWith(",")) return "";
        if (/^["']/.test(token)) return JSON.stringify(unquote(token.slice(1, -1)));
        if (/^\s*:/.test(bare.slice(at + token.length, at + token.length + 9))) return `"${token}"`;
        return Object.hasOwn(WORDS, token) ? (WORDS[token] ?? token) : token;
      }),
    )
  );
}

/** Where one escape is not valid, as in C:\new\users, no backslash was meant as one. */
function unquote(body: string): string {
  const json = body.replace(/\\[^]|[^ -\uffff]|"/g, (part) =>
    part === "\\'" ? "'" : part.length > 1 ? part : JSON.stringify(part).slice(1, -1),
  );
  return (parseJson(`"${json}"`) as string | undefined) ?? body;
}

/** A list or an object that came as a string, unpacked. Anything else as it is. */
export function unpack(value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (/^\s*(null|None)\s*$/.test(value)) return undefined;
  const parsed = /^\s*([[{"]|```)/.test(value) ? parseLoose(value) : undefined;
  return parsed === undefined ? value : unpack(parsed);
}

/** A scalar as trimmed text; `undefined` for a blank or anything else. */
export function toText(value: unknown): string | undefined {
  if (typeof value === "object" || isBlank(value)) return;
  const text = String(value).trim();
  // Escaped twice, unless it is code or a path, where a backslash means itself.
  const encoded = /\\u(?!00[0-7])[\da-f]{4}/i.test(text) && !/[^\s!-~]/.test(text);
  const laidOut = /[.:?!]\\n(\\n|[-*] |\d\. )/.test(text) && !text.includes("\n");
  return (encoded || laidOut) && !/`|\b[A-Za-z]:\\/.test(text) ? unquote(text).trim() : text;
}

export function toBoolean(value: unknown, field: string): boolean | undefined {
  if (unpack(value) === undefined) return;
  if (/^(true|yes|1(\.0)?)$/i.test(toText(value) ?? "")) return true;
  if (/^(false|no|0(\.0)?)$/i.test(toText(value) ?? "")) return false;
  throw new Misread(field, "must be true or false.");
}

/** The items of a list that was written as plain text. */
export function splitList(text: string, field: string): string[] {
  const bare = text.trim().replace(/^\[([^[\]{}"]*)\]$/, "$1");
  // "[Beta] Try it" starts with a tag, not with a list.
  if (/^(?!\[[\w ]+\] )[[{]/.test(bare)) throw new Misread(field, "is not a complete JSON array.");
  if (bare.includes("\n")) return bare.split("\n").map((line) => line.replace(/^\s*([-*•]|\d+[.)])\s+/, ""));
  const quoted = /^["']/.test(bare) && parseLoose(`[${bare}]`);
  if (Array.isArray(quoted)) return quoted.map(String);
  // A comma inside brackets, or inside 1,000, separates nothing.
  const separator = [/\|/, /;/, /[，、]|(?:(?<!\d),|,(?!\d{3}\b))(?![^(]*\))/].find((mark) =>
    mark.test(bare),
  );
  const items = separator ? bare.split(separator).map((item) => item.trim()) : bare.trim() ? [bare] : [];
  // A repeat means that the commas were inside the labels: "Paris, France, Paris, Texas".
  if (new Set(items).size < items.length) throw new Misread(field, "must be a JSON array of strings.");
  return items;
}
