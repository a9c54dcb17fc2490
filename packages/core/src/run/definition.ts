import { checkPositive } from "../limits";
import type { Agent, AgentSettings } from "../protocol/agent";
import type { Schema } from "../question/schema";
import type { Steps } from "./steps";

/** What the engine knows of an agent, whatever its kind. An `Agent` is one of these, made opaque. */
export interface Definition extends AgentSettings {
  execute(steps: Steps, input: string): Promise<string>;
  /** The agents that it is known to run. */
  children?: readonly Agent[];
  /** The schema of one of its tools, so that an edited input can be checked while its question is open. */
  inputSchemaOf?(tool: string): Schema | undefined;
  /** On an agent with a model of its own: the same agent, made to end with the JSON of a valid value. */
  withReplyFormat?(format: ReplyFormat): Agent;
}

/** A tool call carries the value, because every provider supports those alike. */
export interface ReplyFormat {
  tool: string;
  description: string;
  schema: Schema;
}

export function asAgent(settings: AgentSettings, parts: Omit<Definition, keyof AgentSettings>): Agent {
  checkSettings(settings);
  const { name, title, formerNames, description, askUserTimeoutMs, pauseAfter, inactivityTimeoutMs } =
    settings;
  const definition: Definition = {
    name,
    title,
    formerNames,
    description,
    askUserTimeoutMs,
    pauseAfter,
    inactivityTimeoutMs,
    ...parts,
  };
  return definition as unknown as Agent;
}

function checkSettings(settings: AgentSettings): void {
  const { name, formerNames = [], askUserTimeoutMs, pauseAfter, inactivityTimeoutMs } = settings;
  if (typeof name !== "string" || !name.trim())
    throw new TypeError("An agent needs a name that is not blank.");
  if (!Array.isArray(formerNames)) throw new TypeError(`formerNames of "${name}" must be a list of names.`);
  checkPositive(`askUserTimeoutMs of "${name}"`, askUserTimeoutMs);
  checkPositive(`inactivityTimeoutMs of "${name}"`, inactivityTimeoutMs);
  if (!pauseAfter) return;
  checkPositive(`pauseAfter.toolCalls of "${name}"`, pauseAfter.toolCalls);
  checkPositive(`pauseAfter.timeoutMinutes of "${name}"`, pauseAfter.timeoutMinutes);
}

export function definitionOf(agent: Agent): Definition {
  const definition = agent as unknown as Definition | undefined;
  if (typeof definition?.execute === "function") return definition;
  throw new TypeError("That is not an agent. Make one with defineAgent or a workflow function.");
}

/** Whether a name from the log means this agent. */
export function answersTo({ name, formerNames }: AgentSettings, recorded: string | undefined): boolean {
  return recorded !== undefined && (name === recorded || (formerNames?.includes(recorded) ?? false));
}

export function findAgent(
  agents: readonly Definition[],
  recorded: string | undefined,
): Definition | undefined {
  return agents.find((agent) => answersTo(agent, recorded));
}

/** Agents are found by name after a restart, so two that answer to one name could be mixed up. */
export function checkAgents(owner: string, agents: readonly Agent[]): Definition[] {
  const definitions = agents.map(definitionOf);
  const taken = new Set<string>();
  for (const { name, formerNames = [] } of definitions) {
    for (const claimed of new Set([name, ...formerNames])) {
      if (taken.has(claimed)) {
        throw new TypeError(`${owner} has two agents named "${claimed}". Give each its own name.`);
      }
      taken.add(claimed);
    }
  }
  return definitions;
}
