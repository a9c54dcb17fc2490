export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value as a store would give it back, so that a first run and a resumed one see the same thing. */
export function toJson(value: unknown): Json | undefined {
  const text = JSON.stringify(value) as string | undefined;
  return text === undefined ? undefined : (JSON.parse(text) as Json);
}

/** Leaves out what is `undefined`, so that it is as absent here as in a process that reads it from the store. */
export const asStored = <T extends object>(value: T) => toJson(value) as T;

/** JSON with sorted keys: equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

export const isSameJson = (a: unknown, b: unknown) => canonicalJson(a) === canonicalJson(b);

/** Whether lists and objects nest more than `limit` deep. It never goes deeper than that itself. */
export function nestsDeeperThan(value: unknown, limit: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return limit === 0 || Object.values(value).some((part) => nestsDeeperThan(part, limit - 1));
}

/** A copy in which each string, keys too, has gone through `change`. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((part: unknown) => mapStrings(part, change)) as T;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, part]) => [change(key), mapStrings(part, change)]);
  return Object.fromEntries(entries) as T;
}

/** `undefined` when the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** About as many characters as its JSON has, found without making that. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  const PER_MEMBER = 12;
  let size = 0;
  for (const member of Object.values(value)) size += PER_MEMBER + sizeOf(member);
  return size;
}
