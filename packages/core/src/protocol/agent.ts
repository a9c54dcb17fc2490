import type { Json } from "../json";

/**
 * Gives `context` your own type everywhere:
 * `declare module "askback" { interface Register { context: { plan: string } } }`
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- An app adds the members.
export interface Register {}

/** `unknown`, unless the app has registered a type. */
export type AppContext = Register extends { context: infer Context } ? Context : unknown;

type WithContext = Register extends { context: unknown }
  ? { /** From `authorize` or `createChat`: trusted. */ context: AppContext }
  : { /** From `authorize` or `createChat`: trusted. */ context?: unknown };

/** Recorded when the run starts. */
export interface RunInfo extends WithContext {
  chatId: string;
  userId?: string;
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
