import { randomUuid } from "../../id";
import type { Json } from "../../json";
import type { ExternalMemory } from "../../log/shapes";
import type { Steps } from "../../run/steps";

export interface Memory extends ExternalMemory {
  /** Set while `state` is one that a turn saved part-way, with all that the turn was given in it. */
  delivered?: {
    turnId: string;
    /** How often the turn has saved in this way. What it said before the last time stays in the chat. */
    saveCount: number;
    /** How many of the messages that were typed at this turn are in the state. */
    typedCount: number;
  };
}

export function recall(steps: Steps): Memory {
  return (steps.recall() as Memory | undefined) ?? { threadId: randomUuid() };
}

export const toMemoryJson = (memory: Memory) => memory as unknown as Json;
