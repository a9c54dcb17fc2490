/**
 * Hands recorded results back in the order of the log, so that a replayed `Promise.race` picks the same winner
 * as the first pass did.
 */
export class ReplayOrder {
  readonly #waiting: { seq: number; resolve(): void }[] = [];

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** Resolves when `releaseNext` comes to this position. */
  wait(seq: number): Promise<void> {
    return new Promise((resolve) => {
      const before = this.#waiting.findLastIndex((other) => other.seq <= seq);
      this.#waiting.splice(before + 1, 0, { seq, resolve });
    });
  }

  releaseNext(): void {
    this.#waiting.shift()?.resolve();
  }
}
