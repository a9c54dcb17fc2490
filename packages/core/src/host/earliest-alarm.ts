import { alarm } from "../timers";

/** An alarm whose time is set after every append. It costs a timer only when that time moves closer. */
export class EarliestAlarm {
  #pending: { at: number; stop(): void } | undefined;

  constructor(
    private readonly now: () => number,
    private readonly ring: () => void,
  ) {}

  /** A later time is ignored, and its owner finds it when the alarm rings. `Infinity` stops it, so a script can exit. */
  set(at: number): void {
    if (this.#pending && at >= this.#pending.at && at !== Infinity) return;
    this.#pending?.stop();
    const ring = () => {
      this.#pending = undefined;
      this.ring();
    };
    this.#pending = at === Infinity ? undefined : { at, stop: alarm(() => at - this.now(), ring) };
  }
}
