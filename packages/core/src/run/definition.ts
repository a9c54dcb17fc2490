import type { AgentOptions } from "../agent/types";
import { checkPositive } from "../limits";
import type { AgentSettings } from "../protocol/agent";
import type { Scope } from "./scope";

declare const opaque: unique symbol;

/** What `defineAgent` and the workflows give. */
export interface Agent {
  readonly name: string;
  readonly description?: string;
  readonly [opaque]: true;
}

export interface Definition extends AgentSettings {
  execute(scope: Scope, input: string): Promise<string>;
  /** Present on a plain agent. */
  options?: AgentOptions;
  /** The agents that a workflow is known to run. */
  children?: readonly Agent[];
}

export function asAgent(settings: AgentSettings, parts: Omit<Definition, keyof AgentSettings>): Agent {
  const { name, description, askUserTimeoutMs, pauseAfter, inactivityTimeoutMs } = settings;
  if (typeof name !== "string" || !name.trim())
    throw new TypeError("An agent needs a name that is not blank.");
  checkPositive(`askUserTimeoutMs of "${name}"`, askUserTimeoutMs);
  checkPositive(`inactivityTimeoutMs of "${name}"`, inactivityTimeoutMs);
  if (pauseAfter) {
    checkPositive(`pauseAfter.toolCalls of "${name}"`, pauseAfter.toolCalls);
    checkPositive(`pauseAfter.timeoutMinutes of "${name}"`, pauseAfter.timeoutMinutes);
  }
  const definition: Definition = {
    name,
    description,
    askUserTimeoutMs,
    pauseAfter,
    inactivityTimeoutMs,
    ...parts,
  };
  return definition as unknown as Agent;
}

export function definitionOf(agent: Agent): Definition {
  const definition = agent as unknown as Definition | undefined;
  if (typeof definition?.execute === "function") return definition;
  throw new TypeError("That is not an agent. Make one with defineAgent or a workflow function.");
}

/** Agents are found by name after a restart, so two with one name could be mixed up. */
export function checkAgents(owner: string, agents: readonly Agent[]): Definition[] {
  const definitions = agents.map(definitionOf);
  const twin = definitions.find(({ name }, index) => definitions.findIndex((d) => d.name === name) !== index);
  if (twin) throw new TypeError(`${owner} has two agents named "${twin.name}". Give each its own name.`);
  return definitions;
}
