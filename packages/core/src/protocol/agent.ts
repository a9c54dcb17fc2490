import type { Json } from "../json";

/** Recorded when the run starts. */
export interface RunInfo {
  chatId: string;
  userId?: string;
  /** From `authorize` or `createChat`: trusted. */
  context?: unknown;
  /** Sent with the message: not trusted. */
  page?: Json;
  /** The text of the message that started the run. */
  request?: string;
}

/** What agents and workflows have in common. */
export interface AgentSettings {
  /** Waiting runs find their agent by this. To change it, list the old one in `formerNames`. */
  name: string;
  /** What people read in place of the name. */
  title?: string;
  /** Names that this agent had, so that runs which wait outlive a renaming. */
  formerNames?: readonly string[];
  /** What a router or an orchestrator reads to pick this agent. */
  description?: string;
  /** `null` never expires. @default 300_000 */
  askUserTimeoutMs?: number | null;
  /** When to raise a checkpoint. @default { toolCalls: 50, timeoutMinutes: 5 } */
  pauseAfter?: { toolCalls?: number; timeoutMinutes?: number } | false;
  /** `null` waits for ever. @default 300_000 */
  inactivityTimeoutMs?: number | null;
}

declare const opaque: unique symbol;

/** What `defineAgent` and the workflows give. */
export interface Agent {
  readonly name: string;
  readonly description?: string;
  readonly [opaque]: true;
}
