import type { Json } from "../json";

/** Recorded when the run starts. */
export interface RunInfo {
  chatId: string;
  userId?: string;
  /** From `authorize` or `createChat`: trusted. */
  context?: unknown;
  /** Sent with the message: not trusted. */
  page?: Json;
}

/** What agents and workflows have in common. */
export interface AgentSettings {
  name: string;
  /** What a router or an orchestrator reads to pick this agent. */
  description?: string;
  /** `null` never expires. @default 300_000 */
  askUserTimeoutMs?: number | null;
  /** When to raise a checkpoint. @default { toolCalls: 50, timeoutMinutes: 5 } */
  pauseAfter?: { toolCalls?: number; timeoutMinutes?: number } | false;
  /** `null` waits for ever. @default 300_000 */
  inactivityTimeoutMs?: number | null;
}
