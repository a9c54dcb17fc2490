import * as z from "zod";
import { AskbackError } from "../errors";
import { isRecord, parseJson } from "../json";
import type { ItemRange } from "../log/transcript";
import type { Schema } from "../question/schema";
import { describeIssues, parseWith } from "../question/schema";
import type { Cursor } from "../stores/types";
import type { ServerLimits } from "./options";

/**
 * A browser may name a zone that is newer than this runtime's list, or `Etc/Unknown`. That is left out, since
 * refusing it would leave the person with no way to answer.
 */
const TIME_ZONE = z
  .string()
  .regex(/^[\w+:/-]{1,64}$/, 'Expected an IANA time zone, such as "Europe/Berlin"')
  .transform((name) => (isKnownTimeZone(name) ? name : undefined));

function isKnownTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return true;
  } catch {
    return false;
  }
}

const PLAN = z.object({
  summary: z.string(),
  phases: z.array(
    z.object({
      title: z.string(),
      tasks: z.array(
        z.object({
          id: z.string(),
          agent: z.string(),
          description: z.string(),
          dependsOn: z.array(z.string()),
        }),
      ),
    }),
  ),
});

/** The members that `toSpec` leaves to the compiler. A wrong type there would break the card in someone's inbox. */
const QUESTION_MEMBERS = z
  .looseObject({
    kind: z.string(),
    title: z.string(),
    reason: z.string(),
    multiple: z.boolean(),
    allowFreeform: z.boolean(),
    editable: z.boolean(),
    toolCalls: z.number(),
    activeMs: z.number(),
    inputSchema: z.looseObject({}),
    escalate: z.looseObject({}),
    plan: PLAN,
    previousPlan: PLAN,
  })
  .partial();

/** Other languages write `null` for what is absent. */
function toQuestionMembers(given: unknown): unknown {
  if (typeof given === "string") return { text: given };
  if (!isRecord(given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}

// Strict, because a key that is ignored could turn `{ "approved": false }` into a yes.
export const BODIES = {
  message: z.strictObject({
    text: z.string(),
    id: z.string().min(1).nullish(),
    page: z.json().optional(),
    supersedes: z.array(z.string()).nullish(),
  }),
  agent: z.strictObject({ name: z.string() }),
  title: z.strictObject({ title: z.string() }),
  answer: z.strictObject({ answer: z.unknown().optional(), timeZone: TIME_ZONE.nullish() }),
  question: z.strictObject({
    key: z.string(),
    question: z.preprocess(toQuestionMembers, QUESTION_MEMBERS),
    timeoutMs: z.number().nullish(),
  }),
  feedback: z.strictObject({ feedback: z.string().nullish() }),
};

const bad = (message: string) => new AskbackError("bad_request", message);

export function checkId(id: string, { idLength }: ServerLimits): string {
  if (id.length <= idLength) return id;
  throw new AskbackError("too_large", `An id is longer than ${idLength} characters (limits.idLength).`);
}

/** Stops reading at the limit, whatever length the request claims. */
export async function readBytes(
  request: Request,
  { bodyBytes }: ServerLimits,
): Promise<Uint8Array<ArrayBuffer>> {
  const tooLarge = () =>
    new AskbackError("too_large", `The body is larger than ${bodyBytes} bytes (limits.bodyBytes).`);
  if (Number(request.headers.get("content-length")) > bodyBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  const reader = request.body?.getReader();
  let size = 0;
  while (reader) {
    const chunk = await reader.read().catch(() => Promise.reject(bad("The body was cut off.")));
    if (chunk.done) break;
    size += chunk.value.length;
    if (size > bodyBytes) throw tooLarge();
    chunks.push(chunk.value);
  }
  // Not a Blob: apps test under jsdom, whose Blob cannot be read.
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Level by level, since recursion would overflow the stack on the very bodies that this refuses. */
function checkDepth(body: unknown, limits: ServerLimits): void {
  let level = [body].filter(isNested);
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > limits.depth) {
      throw new AskbackError(
        "too_large",
        `The body nests deeper than ${limits.depth} levels (limits.depth).`,
      );
    }
    level = level.flatMap((value) => Object.values(value).filter(isNested));
  }
}

export async function readBody<T>(request: Request, schema: Schema<T>, limits: ServerLimits): Promise<T> {
  const text = new TextDecoder().decode(await readBytes(request, limits));
  const body = text.trim() ? parseJson(text) : {};
  if (body === undefined) throw bad("The body is not JSON.");
  checkDepth(body, limits);
  const parsed = await parseWith(schema, body);
  if (parsed.issues) throw bad(`The body does not fit. ${describeIssues(parsed.issues).slice(0, 500)}`);
  return parsed.value;
}

export function readWhole(name: string, text: string | undefined, fallback: number): number {
  if (!text) return fallback;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw bad(`${name} must be a whole number.`);
}

/** `undefined` asks for the whole chat. */
export function readItemRange({ recent, before }: Record<string, string | undefined>): ItemRange | undefined {
  if (recent === undefined) {
    if (before !== undefined) throw bad("before needs recent, which says how many items to give.");
    return undefined;
  }
  if (!/^\d{1,15}$/.test(recent) || Number(recent) === 0) {
    throw bad("recent must be a whole number, 1 or more.");
  }
  if (before === "") throw bad("before must be the id of an item.");
  return { recent: Number(recent), before };
}

const CURSOR = z.tuple([z.int(), z.string()]);

export interface Page {
  limit: number;
  after?: Cursor;
}

export function readPage(query: Record<string, string | undefined>): Page {
  const limit = Math.min(Math.max(readWhole("limit", query.limit, 50), 1), 200);
  if (!query.cursor) return { limit };
  try {
    return { limit, after: CURSOR.parse(JSON.parse(decodeURIComponent(hexToEscapes(query.cursor)))) };
  } catch {
    throw bad("cursor must be the `next` of an earlier page.");
  }
}

const hexToEscapes = (hex: string) => hex.replace(/../g, "%$&");

export const toHex = (bytes: Uint8Array) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** In hex, so that it can be put into a URL as it is. */
export const writeCursor = (cursor: Cursor) => toHex(new TextEncoder().encode(JSON.stringify(cursor)));
