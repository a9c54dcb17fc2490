import type { Channel } from "../channels/types";
import type { SharedOptions } from "../host/host";
import { CHAT_LIMITS, type ChatLimits } from "../limits";
import type { Agent } from "../protocol/agent";
import type { User } from "../protocol/types";
import { DEFAULT_TIMEOUTS, type Timeouts } from "../run/runtime";
import type { Store } from "../stores/types";

export interface ServerLimits extends ChatLimits {
  /** How often the server calls `tick` itself; `null` for never. @default 1000 */
  tickMs: number | null;
  /** @default 1_048_576 */
  bodyBytes: number;
  /** Characters in the id of a chat, a message or a question. @default 256 */
  idLength: number;
  /** How deep the JSON of a body may nest. @default 64 */
  depth: number;
  /** For each user, in each process. @default 3000 */
  requestsPerMinute: number;
  /** For each user, in each process. @default 50 */
  streamsPerUser: number;
  /**
   * How long a stream lasts. The client then opens another, so `authorize` is asked again. Keep it below a
   * serverless function's time limit. @default 240_000
   */
  streamMs: number;
}

export const SERVER_LIMITS: ServerLimits = {
  ...CHAT_LIMITS,
  tickMs: 1000,
  bodyBytes: 1_048_576,
  idLength: 256,
  depth: 64,
  requestsPerMinute: 3000,
  streamsPerUser: 50,
  streamMs: 240_000,
};

type Identity = string | User | null | undefined;

export interface ServerOptions extends SharedOptions {
  /** Where the routes are mounted, such as `/api/agent`. */
  basePath: string;
  /** A chat starts with the first. */
  agents: readonly Agent[];
  store: Store;
  /** Says who is calling. `null` gives 401. */
  authorize(request: Request): Identity | Promise<Identity>;
  /** Gives the text that a browser gets in place of a thrown message. By default it gets that message. */
  formatError?(error: unknown): string;
  channels?: readonly Channel[];
  limits?: Partial<ServerLimits>;
  /** Other origins whose pages may call this server, such as `https://app.example.com`. */
  allowedOrigins?: readonly string[];
  /** Keeps a serverless function alive while a run works: `after` from `next/server`, or the host's own. */
  waitUntil?: (work: Promise<unknown>) => void;
}

export function checkOptions({
  basePath,
  agents,
  store,
  authorize,
  channels = [],
  allowedOrigins = [],
}: ServerOptions) {
  const need = (ok: unknown, message: string) => {
    if (!ok) throw new TypeError(`createAgentServer needs ${message}`);
  };
  need(
    typeof basePath === "string" && /^(\/|$)/.test(basePath),
    'a basePath that starts with "/", such as "/api/agent".',
  );
  need(Array.isArray(agents), "a list of agents.");
  need(store, 'a store, such as memoryStore() or sqliteStore("chats.db").');
  need(
    typeof authorize === "function",
    "authorize(request), which gives the user's id or null. There is no default, because anyone could then read any chat.",
  );
  need(
    new Set(channels.map(({ name }) => name)).size === channels.length,
    "a name of its own for each channel.",
  );
  for (const origin of allowedOrigins) {
    need(
      /^[a-z][\w+.-]*:\/\/[^/*]+$/.test(origin),
      `whole origins in allowedOrigins, such as "https://app.example.com", but got "${origin}".`,
    );
  }
}

export const environment = (name: string) => (typeof process === "undefined" ? undefined : process.env[name]);

export function timeoutsFromEnvironment(): Timeouts {
  const read = (name: string, fallback: number | null) => {
    const text = environment(name)?.trim();
    if (!text) return fallback;
    if (text === "never") return null;
    if (/^\d+$/.test(text) && Number(text) > 0) return Number(text);
    throw new TypeError(
      `${name} must be a whole number of milliseconds above 0, or "never", but it is "${text}".`,
    );
  };
  return {
    askUserTimeoutMs: read("AGENT_SERVER_ASK_USER_TIMEOUT_MS", DEFAULT_TIMEOUTS.askUserTimeoutMs),
    inactivityTimeoutMs: read("AGENT_SERVER_INACTIVITY_TIMEOUT_MS", DEFAULT_TIMEOUTS.inactivityTimeoutMs),
  };
}
