import { isSameJson, sizeOf } from "../json";
import { applyDelta, type Delta } from "./delta";

/** What one agent keeps from run to run, at one place in a chat. It is JSON text. */
export class Memory {
  #text = "";
  /** Applied only when the text is wanted, so that opening a chat does not pay for them. */
  #deltas: Delta[] = [];
  /** The positions of the changes that make up the text, from the last that took nothing from an earlier one. */
  positions: number[] = [];
  /** How much is stored at those positions. */
  storedSize = 0;

  constructor(readonly agentPath: string[]) {}

  change(delta: Delta, seq: number): void {
    if (delta.every((part) => typeof part === "string")) {
      this.#deltas = [];
      this.positions = [];
      this.storedSize = 0;
    }
    this.#deltas.push(delta);
    this.positions.push(seq);
    this.storedSize += sizeOf(delta);
  }

  get text(): string {
    this.#text = this.#deltas.reduce(applyDelta, this.#text);
    this.#deltas = [];
    return this.#text;
  }
}

export class Memories {
  /** After `switchAgent`, several agents have had the same path. */
  readonly #byPath = new Map<string, Memory[]>();

  find(path: string, isNamedBy: (agentPath: string[]) => boolean): Memory | undefined {
    return this.#byPath.get(path)?.find(({ agentPath }) => isNamedBy(agentPath));
  }

  change(path: string, agentPath: string[], delta: Delta, seq: number): void {
    let memory = this.find(path, (other) => isSameJson(other, agentPath));
    if (!memory) {
      memory = new Memory(agentPath);
      this.#byPath.set(path, [...(this.#byPath.get(path) ?? []), memory]);
    }
    memory.change(delta, seq);
  }

  positions(): number[] {
    return [...this.#byPath.values()].flat().flatMap(({ positions }) => positions);
  }
}
