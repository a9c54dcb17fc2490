import { report } from "../errors";
import { randomId } from "../id";
import { ChatLog, isStoreError, type ChangeListener } from "../log/chat-log";
import { settleOverdue } from "../log/questions";
import { RUN_LEASE } from "../log/records";
import type { Transaction } from "../log/transaction";
import { earliest, needsOwner, nextDeliveries } from "../log/write";
import type { ChatKey } from "../protocol/types";
import { Execution } from "../run/execution";
import type { Runtime } from "../run/runtime";
import { alarm, sleep } from "../timers";
import { claimDeliveries, deliver, enqueueDeliveries } from "./deliveries";

/** Something in this process that holds a lease, or must finish before the process may go. */
export interface Holder {
  /** Asked to finish soon. */
  handOver(): void;
  /** Out of time. */
  abandon(): void;
}

const RETRY_MS = 1000;

/**
 * One chat while this process has a use for it: it makes the appends one at a time, keeps its leases, and takes
 * up whatever the log says is due. With its last use it goes, and nothing of the chat stays in memory.
 */
export class Session {
  readonly log: ChatLog;
  readonly #listeners = new Set<ChangeListener>();
  readonly #waits = new Set<() => void>();
  readonly #holders = new Map<string, Holder>();
  readonly #unwatch: () => void;
  #queue: Promise<unknown> = Promise.resolve();
  #uses = 0;
  #phase: "open" | "closing" | "gone" = "open";
  #syncQueued = false;
  #notBefore = 0;
  #alarm: { at: number; stop(): void } | undefined;

  constructor(
    readonly runtime: Runtime,
    key: ChatKey,
    private readonly onGone: () => void,
  ) {
    this.log = new ChatLog(runtime.store, key, runtime.agents[0]?.name ?? "", (events) => this.#tell(events));
    this.#unwatch = runtime.store.watch(key, (rev) => this.#syncSoon(rev));
  }

  get isOpen(): boolean {
    return this.#phase === "open";
  }

  get isGone(): boolean {
    return this.#phase === "gone";
  }

  /** Keeps the session in memory until the returned function is called. */
  use(): () => void {
    let counted = 1;
    this.#uses += counted;
    return () => {
      this.#uses -= counted;
      counted = 0;
      if (!this.#uses) this.dispose();
    };
  }

  /** While it is held, leases in this holder's name are renewed, and never counted as lapsed here. */
  hold(id: string, holder: Holder): () => void {
    const release = this.use();
    this.#holders.set(id, holder);
    return () => {
      if (!this.#holders.delete(id)) return;
      // Not the listeners: one may let go while it hears of an append that the others have yet to hear of.
      for (const check of [...this.#waits]) check();
      this.#arm();
      release();
    };
  }

  /** Called after every change to the log, and when the session goes. */
  listen(listener: ChangeListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Waits on the log and the holders. Also resolves when the session goes. */
  until(done: () => unknown): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (this.#phase !== "gone" && !done()) return;
        this.#waits.delete(check);
        resolve();
      };
      this.#waits.add(check);
      check();
    });
  }

  /** Whether this process has anything under way for the chat but waiting for a person. */
  get isAtWork(): boolean {
    return [...this.#holders.keys()].some((id) => !this.log.ledger.questions.has(id) && !this.#isResting(id));
  }

  rested(): Promise<void> {
    return this.until(() => !this.isAtWork);
  }

  /** For a person's verb: reads first, since "nothing to do" on an old copy would go unchecked. */
  act<T>(decide: (tx: Transaction) => T): Promise<T> {
    return this.#enqueue(async () => {
      await this.log.read();
      return this.#commit(decide);
    });
  }

  /** Reads, and does whatever has fallen due. */
  sync(): Promise<void> {
    return this.act(() => {});
  }

  /**
   * For work in the background, which has no caller to tell: outlasts a store that is down, for as long as
   * `keepTrying` says. A write that failed may have been stored, so `decide` must look before it adds.
   */
  async persist<T>(decide: (tx: Transaction) => T, keepTrying = () => true): Promise<T | undefined> {
    for (let attempt = 0; this.#phase !== "gone"; attempt++) {
      try {
        return await this.#enqueue(() => this.#commit(decide));
      } catch (error) {
        if (!isStoreError(error)) throw error;
        if (!attempt) report(error);
        if (!keepTrying()) break;
        await sleep(Math.min(50 * 2 ** attempt, RETRY_MS));
      }
    }
    return undefined;
  }

  /** Starts nothing new, and resolves when what is under way has been handed over. */
  async handOver(): Promise<void> {
    if (this.#phase === "open") this.#phase = "closing";
    await this.#queue;
    for (const holder of [...this.#holders.values()]) holder.handOver();
    await this.until(() => !this.#holders.size);
    await this.#queue;
  }

  dispose(): void {
    if (this.#phase === "gone") return;
    this.#phase = "gone";
    this.#alarm?.stop();
    this.#unwatch();
    this.onGone();
    for (const holder of [...this.#holders.values()]) holder.abandon();
    this.#tell([]);
  }

  #tell(events: Parameters<ChangeListener>[0]): void {
    for (const listener of [...this.#listeners]) listener(events);
    for (const check of [...this.#waits]) check();
  }

  #isResting(holder: string): boolean {
    return this.log.work.leases[RUN_LEASE]?.holder === holder && !this.log.state.activeRun?.working;
  }

  #enqueue<T>(task: () => Promise<T>): Promise<T> {
    const release = this.use();
    const result = this.#queue.then(task).finally(() => {
      this.#arm();
      release();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #commit<T>(decide: (tx: Transaction) => T): Promise<T> {
    if (this.log.stale) await this.log.read();
    for (;;) {
      const tx = this.log.begin();
      // An append of its own, so that the verb then decides on a ledger that holds it.
      if (settleOverdue(tx, (holder) => this.#holders.has(holder))) {
        await this.#append(tx);
        continue;
      }
      const result = decide(tx);
      if (await this.#append(tx)) return result;
    }
  }

  /** Claims in the same append whatever the chat needs done, so that no crash can fall between the two. */
  async #append(tx: Transaction): Promise<boolean> {
    const { agents, channels, limits } = this.runtime;
    const until = tx.now + limits.leaseMs;
    const owner = this.isOpen && agents.length && needsOwner(tx.state, tx.work) ? randomId() : undefined;
    if (owner) tx.work.leases[RUN_LEASE] = { holder: owner, until };
    if (channels) enqueueDeliveries(tx, channels);
    const deliveries = channels && this.isOpen ? claimDeliveries(tx) : [];

    const changed = tx.events.length || JSON.stringify(tx.work) !== JSON.stringify(this.log.work);
    if (!changed && this.#renewAt() > tx.now) return true;
    for (const lease of Object.values(tx.work.leases)) {
      if (this.#holders.has(lease.holder)) lease.until = until;
    }
    if (!(await this.log.append(tx))) return false;

    const { run } = this.log.ledger;
    if (owner && run && this.#phase !== "gone") new Execution(this, run, owner).start();
    for (const delivery of deliveries) void deliver(this, delivery);
    return true;
  }

  #renewAt(): number {
    const held = Object.values(this.log.work.leases).filter(({ holder }) => this.#holders.has(holder));
    return earliest(held.map(({ until }) => until)) - (this.runtime.limits.leaseMs * 2) / 3;
  }

  #dueAt(): number {
    const { state, work } = this.log;
    const others = Object.values(work.leases).filter(({ holder }) => !this.#holders.has(holder));
    const due = earliest([
      this.#renewAt(),
      this.#notBefore || null,
      ...state.pending.map(({ expiresAt }) => expiresAt),
      ...others.map(({ until }) => until),
      ...(this.runtime.channels && this.isOpen ? nextDeliveries(work).map(({ dueAt }) => dueAt) : []),
    ]);
    return Math.max(due, this.#notBefore);
  }

  #arm(): void {
    if (this.#phase === "gone") return;
    const at = this.#dueAt();
    // A later time is found when the alarm rings. No time at all must stop it, or a script could not exit.
    if (this.#alarm && at >= this.#alarm.at && at !== Infinity) return;
    this.#alarm?.stop();
    const ring = () => {
      this.#alarm = undefined;
      this.#syncSoon();
    };
    this.#alarm = at === Infinity ? undefined : { at, stop: alarm(() => at - Date.now(), ring) };
  }

  #syncSoon(rev?: number): void {
    if (this.#phase === "gone" || (rev !== undefined && rev <= this.log.head.rev)) return;
    if (rev === undefined && this.#syncQueued) return;
    if (rev === undefined) this.#syncQueued = true;
    void this.#enqueue(async () => {
      if (rev === undefined) this.#syncQueued = false;
      // A store may tell of this session's own write before that write has resolved.
      if (this.#phase === "gone" || (rev !== undefined && rev <= this.log.head.rev)) return;
      try {
        await this.log.read();
        await this.#commit(() => {});
        this.#notBefore = 0;
      } catch (error) {
        if (!this.#notBefore) report(error);
        this.#notBefore = Date.now() + RETRY_MS;
      }
    });
  }
}
