import { fromStore } from "../log/pages";
import { chatsInLine, dueChats } from "../log/wake";
import type { ChatKey } from "../protocol/types";
import type { Runtime } from "../run/runtime";
import { keyText } from "../stores/types";
import { within } from "../timers";
import type { Session } from "./session";
import type { Slots } from "./slots";

/** Chats that a tick opens together: enough to share a commit, and few enough to keep the heap small. */
const PAGE = 25;
/** One slow chat, such as a huge one that converts, keeps the next page waiting only this long. */
const PAGE_PATIENCE_MS = 500;

type WithSession = (key: ChatKey, task: (session: Session) => Promise<void>) => Promise<void>;

/**
 * Finds the work that no request brings. What is on the clock is served at once. Runs are resumed as slots come
 * free; until then they wait in the store, where they cost no memory and any server can take them.
 */
export class Ticker {
  #isStopped = false;
  /** One promise for each chat that a tick set to work, until that work rests. */
  readonly #working = new Set<Promise<void>>();
  readonly #dueFaults = new Faults();
  readonly #lineFaults = new Faults();
  #currentPass: Promise<unknown> = Promise.resolve();
  #nextPass: Promise<void> | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly slots: Slots,
    private readonly withSession: WithSession,
  ) {}

  /** Resolves when no run is left in line, and those resumed meanwhile have ended or wait for a person. */
  async tick(): Promise<void> {
    const earlier = new Set(this.#working);
    if (await this.#serveDue()) await this.#resumeRuns();
    await Promise.all([...this.#working].filter((work) => !earlier.has(work)));
  }

  /** Ticks every `ms` until the returned function is called. A round never waits for the runs of an earlier one. */
  keepTicking(ms: number): () => void {
    let isServing = false;
    let isFailing = false;
    const onFault = (error: unknown) => {
      // Once for an outage, not once a second.
      if (!isFailing) this.runtime.report(error, { source: "store" });
      isFailing = true;
    };
    const timer = setInterval(async () => {
      if (isServing) return;
      isServing = true;
      try {
        const hasWork = await this.#serveDue();
        isFailing = false;
        if (hasWork && !this.#nextPass) this.#resumeRuns().catch(onFault);
      } catch (error) {
        onFault(error);
      }
      isServing = false;
    }, ms);
    timer.unref?.();
    return () => clearInterval(timer);
  }

  /** Some of the chats that a tick would serve right now. */
  async someDue(limit: number): Promise<ChatKey[]> {
    const { store, now } = this.runtime;
    const due = await fromStore(() => dueChats(store, now(), limit));
    const inLine = this.slots.hasFree ? await fromStore(() => chatsInLine(store, limit)) : [];
    return [...due, ...inLine];
  }

  stop(): void {
    this.#isStopped = true;
  }

  /** Serves deadlines, reminders, deliveries and lapsed leases. `false` when nothing was due or in line. */
  async #serveDue(): Promise<boolean> {
    const { store } = this.runtime;
    // What falls due meanwhile is the next tick's, so this one comes to an end.
    const now = this.runtime.now();
    // Most ticks find nothing, and then this is their only query.
    const isIdle = (await fromStore(() => store.due(now, 1))).length === 0;
    if (!isIdle) {
      for await (const keys of this.#pages((limit) => dueChats(store, now, limit))) {
        const served = keys.map((key) => this.#serve(key, this.#dueFaults, (session) => session.serveDue()));
        await within(PAGE_PATIENCE_MS, Promise.all(served));
      }
    }
    this.#dueFaults.endPass();
    return !isIdle;
  }

  /** Resolves when each run that is in line now has been taken up. Ticks that overlap share one pass. */
  #resumeRuns(): Promise<void> {
    // The pass under way may have had its last look at the store, so a caller waits for the one after it.
    this.#nextPass ??= this.#currentPass.then(() => {
      this.#nextPass = undefined;
      const pass = this.#passOverLine();
      this.#currentPass = pass.catch(() => {});
      return pass;
    });
    return this.#nextPass;
  }

  async #passOverLine(): Promise<void> {
    for await (const keys of this.#pages((limit) => chatsInLine(this.runtime.store, limit))) {
      const starts: Promise<void>[] = [];
      for (const key of keys) {
        const slot = await this.slots.take();
        if (this.#isStopped) return slot();
        starts.push(this.#serve(key, this.#lineFaults, (session) => session.resume(slot)));
      }
      await within(PAGE_PATIENCE_MS, Promise.all(starts));
    }
    this.#lineFaults.endPass();
  }

  /** A chat leaves the list once it is served. One that stays is passed over, so that it cannot keep the others waiting. */
  async *#pages(list: (limit: number) => Promise<ChatKey[]>): AsyncGenerator<ChatKey[]> {
    let lastList = new Set<string>();
    let stuckCount = 0;
    while (!this.#isStopped) {
      // Each list has the stuck chats again, so it is made twice as long: that keeps their cost in line with their number.
      const limit = stuckCount + Math.max(PAGE, stuckCount);
      const keys = await fromStore(() => list(limit));
      if (this.#isStopped) return;
      const fresh = keys.filter((key) => !lastList.has(keyText(key)));
      lastList = new Set(keys.map(keyText));
      for (let start = 0; start < fresh.length && !this.#isStopped; start += PAGE) {
        yield fresh.slice(start, start + PAGE);
      }
      if (keys.length < limit) return;
      stuckCount = keys.length - fresh.length;
    }
  }

  /** Resolves once the chat has been served. The work that this starts goes on. */
  #serve(key: ChatKey, faults: Faults, start: (session: Session) => Promise<void>): Promise<void> {
    let untilIdle: Promise<void> | undefined;
    const served = this.withSession(key, async (session) => {
      await start(session);
      untilIdle = session.untilIdle();
    }).catch((error: unknown) => {
      const isKnown = this.#dueFaults.has(key) || this.#lineFaults.has(key);
      faults.add(key);
      if (!isKnown) this.runtime.report(error, { source: "store", ...key });
    });
    const work = served.then(() => untilIdle);
    this.#working.add(work);
    void work.then(() => this.#working.delete(work));
    return served;
  }
}

/** The chats that failed in this pass or the last, so that one which keeps failing is reported once. */
class Faults {
  #last = new Set<string>();
  #current = new Set<string>();

  has(key: ChatKey): boolean {
    return this.#last.has(keyText(key)) || this.#current.has(keyText(key));
  }

  add(key: ChatKey): void {
    this.#current.add(keyText(key));
  }

  endPass(): void {
    this.#last = this.#current;
    this.#current = new Set();
  }
}
