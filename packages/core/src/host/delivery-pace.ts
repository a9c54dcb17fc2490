import { callOnce } from "../functions";

/** How many deliveries one process has under way to one channel before it puts others off. */
const MOST_AT_ONCE = 100;
/** Half of that, so that those whose second has come find room. */
const PUT_OFF_PER_SECOND = 50;

/**
 * Keeps a flood of deadlines or retries from reaching a channel all at once. What finds no room is given a later time
 * and waits in the store, so a slow channel costs no memory and holds up no deadline.
 */
export class DeliveryPace {
  readonly #channels = new Map<string, { underWay: number; bookedUntil: number }>();

  hasRoom(channel: string): boolean {
    return this.#stateOf(channel).underWay < MOST_AT_ONCE;
  }

  /** Counts a delivery until the returned function is called. */
  start(channel: string): () => void {
    const state = this.#stateOf(channel);
    state.underWay++;
    return callOnce(() => void state.underWay--);
  }

  /** The next free time. It is a whole second, so that the deliveries of one chat share their appends. */
  book(channel: string, now: number): number {
    const state = this.#stateOf(channel);
    state.bookedUntil = Math.max(state.bookedUntil, now) + 1000 / PUT_OFF_PER_SECOND;
    return Math.ceil(state.bookedUntil / 1000) * 1000;
  }

  #stateOf(channel: string) {
    const state = this.#channels.get(channel) ?? { underWay: 0, bookedUntil: 0 };
    this.#channels.set(channel, state);
    return state;
  }
}
