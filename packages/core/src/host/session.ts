import type { ErrorContext } from "../errors";
import { callOnce } from "../functions";
import { ChatLog, type ChangeListener } from "../log/chat-log";
import { nextDeliveries } from "../log/outbox";
import { isPassingStoreError } from "../log/pages";
import { RUN_LEASE } from "../log/records";
import type { Transaction } from "../log/transaction";
import { earliest, needsOwner } from "../log/write";
import type { ChatKey } from "../protocol/types";
import { nextDueAt } from "../question/schedule";
import type { Runtime } from "../run/runtime";
import { Secrets } from "../run/secrets";
import type { Job, RunSession } from "../run/session";
import { sleep } from "../timers";
import { Claims } from "./claims";
import { Committer } from "./committer";
import { Deliverer } from "./deliveries";
import type { DeliveryPace } from "./delivery-pace";
import { EarliestAlarm } from "./earliest-alarm";
import { Leases } from "./leases";
import type { Slot, Slots } from "./slots";

const RETRY_MS = 1000;

/**
 * One chat while this process has a use for it: it makes the appends one at a time, and takes up whatever the log
 * says is due. With its last use it goes, and nothing of the chat stays in memory.
 */
export class Session implements RunSession {
  readonly log: ChatLog;
  readonly secrets: Secrets;
  readonly #leases: Leases;
  readonly #claims: Claims;
  readonly #committer: Committer;
  readonly #subscribers = new Set<ChangeListener>();
  /** One check for each call of `until` that still waits. */
  readonly #checks = new Set<() => void>();
  readonly #unwatch: () => void;
  readonly #alarm = new EarliestAlarm(
    () => this.runtime.now(),
    () => this.#syncSoon(),
  );
  #queue: Promise<unknown> = Promise.resolve();
  #useCount = 0;
  #phase: "open" | "closing" | "gone" = "open";
  #isSyncQueued = false;
  /** When to try a store that is down again. */
  #retryAt: number | null = null;

  constructor(
    readonly runtime: Runtime,
    key: ChatKey,
    slots: Slots,
    pace: DeliveryPace,
    private readonly onGone: () => void,
  ) {
    this.#leases = new Leases(runtime.limits.leaseMs);
    this.#claims = new Claims(
      this,
      this.#leases,
      slots,
      (slot) => void this.#enqueue(() => this.#catchUp(slot)),
    );
    this.#committer = new Committer(this, this.#leases, this.#claims, new Deliverer(this, pace));
    this.log = new ChatLog(runtime.store, key, runtime.agents[0]?.name ?? "", (events) =>
      this.#notify(events),
    );
    this.secrets = new Secrets(runtime, this.log);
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
    this.#useCount++;
    return callOnce(() => {
      this.#useCount--;
      if (this.#useCount === 0) this.dispose();
    });
  }

  startJob(id: string, job: Job): () => void {
    const release = this.use();
    this.#leases.jobs.set(id, job);
    return callOnce(() => {
      this.#leases.jobs.delete(id);
      // Not the subscribers: a job may end while it hears of an append that the others have yet to hear of.
      for (const check of [...this.#checks]) check();
      this.#setAlarm();
      release();
    });
  }

  subscribe(listener: ChangeListener): () => void {
    this.#subscribers.add(listener);
    this.#waitForSlot();
    return () => void this.#subscribers.delete(listener);
  }

  until(isDone: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!this.isGone && !isDone()) return;
        this.#checks.delete(check);
        resolve();
      };
      this.#checks.add(check);
      check();
    });
  }

  /** Whether this process has anything under way for the chat but waiting for a person. */
  get isAtWork(): boolean {
    const { ledger, work, state } = this.log;
    const suspendedRun = state.activeRun?.working ? undefined : work.leases[RUN_LEASE]?.holder;
    return [...this.#leases.jobs.keys()].some((id) => id !== suspendedRun && !ledger.questions.has(id));
  }

  /** Resolves when this process is no longer at work on the chat. */
  untilIdle(): Promise<void> {
    return this.until(() => !this.isAtWork);
  }

  /** `prepare` fetches what the decision needs from the archive, which is not cut again in between. */
  act<T>(decide: (tx: Transaction) => T, prepare?: (log: ChatLog) => Promise<unknown>): Promise<T> {
    return this.#enqueue(() => this.#readAndCommit(decide, prepare));
  }

  /** Reads, and does whatever has fallen due. */
  sync(): Promise<void> {
    return this.act(() => {});
  }

  /** Like `sync`, for a chat that the store lists as due. */
  serveDue(): Promise<void> {
    const { log, runtime } = this;
    return this.#enqueue(async () => {
      const revRead = await this.#readAndCommit((tx) => tx.head.rev);
      // Format 1 lists a run that waits for a process as due. Any write moves it to the line of such runs.
      if (log.head.rev === revRead && needsOwner(log.state, log.work))
        await log.append(log.begin(runtime.now()));
    });
  }

  /** Like `sync`, with a slot for a run that waits for one. The slot goes back if it is not needed. */
  resume(slot: Slot): Promise<void> {
    return this.#enqueue(() => this.#readAndServe(slot));
  }

  persist<T>(decide: (tx: Transaction) => T, keepTrying = () => true): Promise<T | undefined> {
    return this.outlastOutage(() => this.#enqueue(() => this.#committer.commit(decide)), keepTrying);
  }

  async outlastOutage<T>(task: () => Promise<T>, keepTrying: () => boolean): Promise<T | undefined> {
    for (let attempt = 0; !this.isGone; attempt++) {
      try {
        return await task();
      } catch (error) {
        if (!isPassingStoreError(error)) throw error;
        if (attempt === 0) this.report(error, "store");
        if (!keepTrying()) break;
        await sleep(Math.min(50 * 2 ** attempt, RETRY_MS));
      }
    }
    return undefined;
  }

  report(error: unknown, source: ErrorContext["source"]): void {
    const { key, ledger } = this.log;
    const runId = source === "delivery" ? undefined : ledger.run?.runId;
    this.runtime.report(this.secrets.redactor.error(error), {
      source,
      chatId: key.chatId,
      userId: key.userId || undefined,
      runId,
    });
  }

  /** Starts nothing new, and resolves when what is under way has been handed over. */
  async handOver(): Promise<void> {
    const { jobs } = this.#leases;
    if (this.isOpen) this.#phase = "closing";
    await this.#queue;
    for (const job of [...jobs.values()]) job.handOver();
    await this.until(() => jobs.size === 0);
    await this.#queue;
  }

  dispose(): void {
    if (this.isGone) return;
    this.#phase = "gone";
    this.#alarm.set(Infinity);
    this.#unwatch();
    this.onGone();
    this.#claims.dispose();
    for (const job of [...this.#leases.jobs.values()]) job.abandon();
    this.#notify([]);
  }

  #notify(events: Parameters<ChangeListener>[0]): void {
    for (const subscriber of [...this.#subscribers]) subscriber(events);
    for (const check of [...this.#checks]) check();
  }

  #enqueue<T>(task: () => Promise<T>): Promise<T> {
    const release = this.use();
    const result = this.#queue.then(task).finally(() => {
      this.#claims.freeSlotIfResting();
      this.#waitForSlot();
      this.#setAlarm();
      release();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #readAndCommit<T>(
    decide: (tx: Transaction) => T,
    prepare?: (log: ChatLog) => Promise<unknown>,
  ): Promise<T> {
    await this.log.read();
    await this.log.archiveIfDue();
    await prepare?.(this.log);
    return this.#committer.commit(decide);
  }

  #nextDueAt(): number {
    if (this.#retryAt !== null) return this.#retryAt;
    const { state, work } = this.log;
    const deliveries = this.runtime.channels && this.isOpen ? nextDeliveries(work) : [];
    return earliest([
      this.#leases.nextRenewalAt(work),
      this.#leases.nextLapseAt(work),
      work.passedOver ? this.#claims.claimableAt(this.log) : null,
      ...state.pending.map(nextDueAt),
      ...deliveries.map(({ dueAt }) => dueAt),
    ]);
  }

  #setAlarm(): void {
    if (!this.isGone) this.#alarm.set(this.#nextDueAt());
  }

  /** `rev` is the revision that the store told of, where it knows it. */
  #syncSoon(rev?: number): void {
    // A store may tell of this session's own write before that write has resolved, so this is asked twice.
    const isNeedless = () => this.isGone || (rev !== undefined && rev <= this.log.head.rev);
    if (isNeedless() || (rev === undefined && this.#isSyncQueued)) return;
    if (rev === undefined) this.#isSyncQueued = true;
    void this.#enqueue(async () => {
      if (rev === undefined) this.#isSyncQueued = false;
      if (!isNeedless()) await this.#catchUp();
    });
  }

  /** A sync that has no caller to tell of a fault. */
  async #catchUp(slot?: Slot): Promise<void> {
    try {
      await this.#readAndServe(slot);
      this.#retryAt = null;
    } catch (error) {
      if (this.#retryAt === null) this.report(error, "store");
      this.#retryAt = this.runtime.now() + RETRY_MS;
    }
  }

  async #readAndServe(slot?: Slot): Promise<void> {
    if (slot) this.#claims.hold(slot);
    await this.#readAndCommit(() => {});
  }

  /** Only a chat that someone has open waits in memory. A tick finds the others in the store. */
  #waitForSlot(): void {
    if (this.#subscribers.size > 0 && this.#retryAt === null) this.#claims.waitForSlot();
  }
}
