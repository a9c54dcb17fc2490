import type { Channel } from "../channels/types";
import type { ErrorContext } from "../errors";
import { DEFAULT_TIMEOUT_MS, type ChatLimits } from "../limits";
import type { StoreDriver } from "../stores/types";
import type { Definition } from "./definition";
import type { Tracer } from "./tracer";

export interface Timeouts {
  askUserTimeoutMs: number | null;
  inactivityTimeoutMs: number | null;
}

export const DEFAULT_TIMEOUTS: Timeouts = {
  askUserTimeoutMs: DEFAULT_TIMEOUT_MS,
  inactivityTimeoutMs: DEFAULT_TIMEOUT_MS,
};

/** What one process brings to every chat that it serves. */
export interface Runtime {
  /** Tells this host apart from the others on the same store. */
  hostId: string;
  /** The clock, in epoch milliseconds. */
  now(): number;
  /** Hears of each error that has no caller to be thrown to. It never throws. */
  report(error: unknown, context: ErrorContext): void;
  store: StoreDriver;
  agents: Definition[];
  limits: ChatLimits;
  tracer?: Tracer;
  /** Gives the text that a browser gets in place of a thrown message. */
  formatError?(error: unknown): string;
  /** For secrets, newest first. */
  secretKeys: readonly string[];
  /** For agents that name none. */
  timeouts: Timeouts;
  /** Absent outside a server: deliveries are then left to one. */
  channels?: Channel[];
}
