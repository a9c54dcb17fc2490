import type { Channel } from "../channels/types";
import { DEFAULT_TIMEOUT_MS, type ChatLimits } from "../limits";
import type { StoreDriver } from "../stores/types";
import type { Definition } from "./definition";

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
  store: StoreDriver;
  agents: Definition[];
  limits: ChatLimits;
  /** For agents that name none. */
  timeouts: Timeouts;
  /** Absent outside a server: deliveries are then left to one. */
  channels?: Channel[];
}
