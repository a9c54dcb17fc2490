import { parseJson, type Json } from "./json";

// JavaScript keeps whole numbers exactly only up to 2^53. Past that, an id quietly becomes another id.

/** In JSON text: a string, so that digits inside one are passed over, or a number. */
const TOKEN = /"[^"\\]*(?:\\[^][^"\\]*)*"|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/gi;

/** Parses JSON, and gives each number that would be rounded as its text. `rounded` says where those are. */
export function parseKeepingDigits(json: string): { value: Json; rounded: string[][] } {
  const plain = parseJson(json) ?? null;
  const quoted = json.replace(TOKEN, (token) => (wouldBeRounded(token) ? `"${token}"` : token));
  if (quoted === json) return { value: plain, rounded: [] };
  const value = parseJson(quoted) ?? null;
  return { value, rounded: placesThatDiffer(plain, value, []) };
}

function wouldBeRounded(token: string): boolean {
  const number = Number(token);
  if (token.startsWith('"') || Math.abs(number) <= Number.MAX_SAFE_INTEGER) return false;
  if (!Number.isFinite(number)) return true;
  // It must be written out again with the same digits, since that is what an approval shows.
  if (significantDigits(token) !== significantDigits(String(number))) return true;
  // 6.02e23 is a measure, and means no more than those digits. One that is written in full means each of them.
  return /^-?\d+$/.test(token) && BigInt(token) !== BigInt(number);
}

function significantDigits(number: string): string {
  const [mantissa = ""] = number.toLowerCase().split("e");
  return /[1-9](?:\d*[1-9])?/.exec(mantissa.replace(".", ""))?.[0] ?? "";
}

function placesThatDiffer(plain: unknown, kept: unknown, path: string[]): string[][] {
  if (typeof plain !== "object" || plain === null) return plain === kept ? [] : [path];
  const others = kept as Record<string, unknown>;
  return Object.entries(plain).flatMap(([key, part]) => placesThatDiffer(part, others[key], [...path, key]));
}
