export interface ChatLimits {
  /** How long after its last sign of life a process counts as dead. @default 30_000 */
  leaseMs: number;
  /** How long `close` waits for running tools. @default 25_000 */
  closeMs: number;
  /** Choices in one question from a model. @default 500 */
  choices: number;
  /** Fields in one form, or questions in one call, from a model. @default 100 */
  fields: number;
  /** Messages that wait in one chat. @default 50 */
  queuedMessages: number;
  /** How often a run's process may die at one step before the run fails. @default 3 */
  attempts: number;
  /**
   * Runs that one process resumes at a time after a deadline, a crash or a shutdown. The others wait in the store.
   * A person's own message or answer never waits. @default 50
   */
  resumedRuns: number;
  /** Characters in one reply of a model, with its reasoning and its calls. A longer one is cut off. @default 1_000_000 */
  replyLength: number;
  /** Characters in a result, as JSON. A tool's is shortened, and a workflow's step fails. @default 2_000_000 */
  resultLength: number;
  /** Characters in a tool's progress text. A longer one keeps its end. @default 50_000 */
  progressLength: number;
}

export const CHAT_LIMITS: ChatLimits = {
  leaseMs: 30_000,
  closeMs: 25_000,
  choices: 500,
  fields: 100,
  queuedMessages: 50,
  attempts: 3,
  resumedRuns: 50,
  replyLength: 1_000_000,
  resultLength: 2_000_000,
  progressLength: 50_000,
};

/** For a question's deadline, and for a silent call. */
export const DEFAULT_TIMEOUT_MS = 300_000;

/** How deep a call's arguments or its result may nest. Far deeper, and they could be neither stored nor drawn. */
export const MOST_DEPTH = 100;

/** How the correction starts that a model gets for a reply past `replyLength`. */
export const REPLY_TOO_LONG = "Your reply was too long";

/** Throws unless the value is absent or a number above zero. */
export function checkPositive(name: string, value: unknown): void {
  if (value === undefined || value === null || (typeof value === "number" && value > 0)) return;
  throw new TypeError(`${name} must be a number above 0, but it is ${String(value)}.`);
}

export function withDefaults<T extends object>(defaults: T, given: Partial<T> = {}): T {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    if (!(name in defaults)) {
      throw new TypeError(`There is no limit "${name}". The limits are ${Object.keys(defaults).join(", ")}.`);
    }
    // Only `tickMs` gives `null` a meaning.
    if (value === null && name !== "tickMs") {
      throw new TypeError(`limits.${name} must be a number above 0, but it is null.`);
    }
    checkPositive(`limits.${name}`, value);
  }
  return { ...defaults, ...Object.fromEntries(entries) };
}
