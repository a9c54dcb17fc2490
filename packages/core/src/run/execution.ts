import { failedPathsOf } from "../errors";
import { callOnce } from "../functions";
import type { Run } from "../log/ledger";
import { RUN_LEASE, type PassedOver } from "../log/records";
import { cancelQuestionsUnder, endRun, type Ending } from "../log/runs";
import type { Transaction } from "../log/transaction";
import { alarm } from "../timers";
import type { Budget } from "./budget";
import { noActivity } from "./inactivity";
import { givesUpAt, passOver } from "./pass-over";
import { isAbortedOnEntering, nextPhase, type Phase, type PhaseEvent } from "./phases";
import { toPublicError } from "./public-error";
import { Scheduler } from "./scheduler";
import type { RunSession } from "./session";
import { Running, Waiters, type Abortable, type Owner } from "./under-way";

/** A process's right to execute a run. */
export interface Claim {
  /** The holder of the run's lease. */
  holder: string;
  /** Present when hosts had left this run to another. */
  passedOver?: PassedOver;
}

/**
 * One pass over a run's function, under the lease. It lasts until the run ends, or until only questions are
 * outstanding. Then the run is suspended: the function is dropped, and the next execution replays it from the top.
 */
export class Execution {
  readonly budgets = new Set<Budget>();
  readonly scheduler = new Scheduler(() => this.#onIdle());
  #phase: Phase = "live";
  readonly #running = new Running();
  readonly #waiters = new Waiters();
  readonly #endCallbacks = new Set<() => void>();
  readonly #endJob: () => void;
  readonly #unsubscribe: () => void;
  #lastWrite: Promise<unknown> = Promise.resolve();
  #stallLimitMs = Infinity;
  #stopStallAlarm = () => {};
  /** Set when this host leaves the run because it lacks something. */
  #passedOver: PassedOver | undefined;

  constructor(
    readonly session: RunSession,
    readonly run: Run,
    private readonly claim: Claim,
  ) {
    this.#endJob = session.startJob(claim.holder, {
      handOver: () => this.leave(),
      abandon: () => this.#abandon(),
    });
    this.#unsubscribe = session.subscribe(() => this.#onLogChange());
  }

  get isLive(): boolean {
    return this.#phase === "live";
  }

  /** Another process has the run, or is about to. */
  get isChangingHands(): boolean {
    return this.#phase === "leaving" || this.#phase === "lost";
  }

  get isOver(): boolean {
    return this.#phase === "ending" || this.#phase === "over";
  }

  /** Runs the outermost agent's function. It fails if it awaits something of its own for `stallLimitMs`. */
  start(main: () => Promise<string>, stallLimitMs: number): void {
    this.#stallLimitMs = stallLimitMs;
    Promise.resolve()
      .then(main)
      .then(
        (text) => this.#finish({ status: "completed", text }),
        (error: unknown) => this.fail(error),
      );
    this.scheduler.checkSoon();
  }

  fail(error: unknown): void {
    if (!this.isLive) return;
    this.session.report(error, "run");
    this.#finish({
      status: "failed",
      error: toPublicError(this.session, error),
      failedPaths: failedPathsOf(error),
    });
  }

  /** Running calls finish first, so that their results are kept. */
  stop(): void {
    if (!this.isLive) return;
    this.#inBackground(this.write((tx) => cancelQuestionsUnder(tx, "")));
    this.#windDown("stop");
  }

  /** Gives the run up to another process, once running calls have finished. */
  leave(): void {
    this.#windDown("leave");
  }

  /** Leaves the run to a host that has what this one lacks. If none has come for too long, it fails with `error`. */
  passOver(error: unknown): void {
    if (!this.isLive) return;
    const { hostId, now } = this.session.runtime;
    const earlier = this.claim.passedOver;
    if (earlier && givesUpAt(earlier) <= now()) return this.fail(error);
    this.#passedOver = passOver(earlier, hostId, now());
    this.leave();
  }

  /** Appends only while this execution has the lease. */
  write<T>(decide: (tx: Transaction) => T): Promise<T | undefined> {
    return this.writeLate((tx) => (this.#hasLease(tx) ? decide(tx) : undefined));
  }

  /** Appends also after the lease was lost: for the result of a call that was only slow. */
  async writeLate<T>(decide: (tx: Transaction) => T): Promise<T | undefined> {
    const markDone = this.scheduler.markWriting();
    const ifStillRunning = (tx: Transaction) =>
      !this.isOver && tx.ledger.run === this.run ? decide(tx) : undefined;
    // One at a time, or a write that waits to be tried again would be overtaken by those after it.
    const written = this.#lastWrite.then(() => this.session.persist(ifStillRunning, () => !this.isOver));
    this.#lastWrite = written.catch(() => {});
    try {
      return await written;
    } finally {
      markDone();
    }
  }

  saveTime(tx: Transaction): void {
    if (!this.#hasLease(tx)) return;
    for (const budget of this.budgets) budget.saveTime(tx);
  }

  /** Until the returned function is called, it is aborted when its role says so. */
  register(abortable: Abortable): () => void {
    this.#running.add(abortable);
    return () => {
      if (this.#running.delete(abortable)) this.#drainIfDone();
    };
  }

  /** Calls `callback` once: when the returned function is called, or else when this execution is over. */
  atEnd(callback: () => void): () => void {
    const end = callOnce(() => {
      this.#endCallbacks.delete(end);
      callback();
    });
    this.#endCallbacks.add(end);
    return end;
  }

  abortEndedScopes(): void {
    this.#running.abort(({ scope }) => scope.hasEnded);
  }

  /** Waits for the log. If the run is suspended first, it never resolves. */
  until(scope: Owner, isReady: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      if (!scope.isLive) return;
      if (isReady()) return resolve();
      this.#waiters.add({ scope, isReady, resolve });
      this.scheduler.checkSoon();
    });
  }

  #hasLease({ work }: Pick<Transaction, "work">): boolean {
    return work.leases[RUN_LEASE]?.holder === this.claim.holder;
  }

  #inBackground(write: Promise<unknown>): void {
    write.catch((error: unknown) => this.session.report(error, "store"));
  }

  #onLogChange(): void {
    const { log } = this.session;
    if (this.isOver) return;
    if (log.ledger.run !== this.run) return this.#abandon();
    if (!this.#hasLease(log)) return this.#windDown("loseLease");
    if (this.run.stopped) return this.stop();
    this.scheduler.progressCount += this.#waiters.release();
    this.scheduler.checkSoon();
  }

  #onIdle(): void {
    this.#stopStallAlarm();
    if (!this.session.log.state.activeRun?.working) return;
    if (this.#waiters.size || this.#running.hasCalls) this.#suspend();
    else this.#watchForStall();
  }

  #suspend(): void {
    const { progressCount } = this.scheduler;
    const suspend = (tx: Transaction) => {
      const isStillIdle = this.isLive && progressCount === this.scheduler.progressCount;
      if (!isStillIdle || !this.#hasLease(tx) || !tx.state.activeRun?.working) return;
      this.saveTime(tx);
      tx.emit({ type: "run", change: { working: false } });
      // A call that waits in its own `ask` needs this process, so the lease is kept for it.
      if (!this.#running.hasCalls) delete tx.work.leases[RUN_LEASE];
    };
    this.#inBackground(this.session.persist(suspend, () => this.isLive));
  }

  /** Nothing that is recorded is under way, so a workflow awaits something of its own. */
  #watchForStall(): void {
    const { now } = this.session.runtime;
    const { progressCount } = this.scheduler;
    const failsAt = now() + this.#stallLimitMs;
    const failIfStalled = () => {
      if (progressCount !== this.scheduler.progressCount) return;
      this.fail(noActivity("the workflow", this.#stallLimitMs));
    };
    this.#stopStallAlarm = alarm(() => failsAt - now(), failIfStalled);
  }

  /** The only place where the phase changes. `false` when the event means nothing in this phase. */
  #transition(event: PhaseEvent): boolean {
    const phase = nextPhase(this.#phase, event);
    if (!phase) return false;
    this.#phase = phase;
    this.scheduler.stop();
    this.#running.abort(({ role }) => isAbortedOnEntering(phase, role));
    if (phase === "over") this.#cleanUp();
    return true;
  }

  #windDown(event: "stop" | "leave" | "loseLease"): void {
    if (this.#transition(event)) this.#drainIfDone();
  }

  #drainIfDone(): void {
    const from = this.#phase;
    if (this.#running.hasCalls || !this.#transition("drain")) return;
    if (from === "stopping") this.#writeLast((tx) => endRun(tx, { status: "stopped" }));
    if (from === "leaving") this.#writeLast((tx) => this.#releaseLease(tx));
  }

  #releaseLease(tx: Transaction): void {
    tx.wake();
    delete tx.work.leases[RUN_LEASE];
    if (this.#passedOver) tx.work.passedOver = this.#passedOver;
  }

  #finish(ending: Ending): void {
    if (!this.#transition("finish")) return;
    this.#writeLast((tx) => endRun(tx, this.run.stopped ? { status: "stopped" } : ending));
  }

  #writeLast(decide: (tx: Transaction) => void): void {
    const write = (change: (tx: Transaction) => void) => {
      const ifStillOurs = (tx: Transaction) => {
        if (!this.#hasLease(tx)) return;
        this.saveTime(tx);
        change(tx);
      };
      return this.session.persist(ifStillOurs, () => this.session.isOpen);
    };
    // An ending that the store can never take must still end the run.
    const written = write(decide).catch((error: unknown) => {
      this.session.report(error, "store");
      return write((tx) => endRun(tx, { status: "failed", error: toPublicError(this.session, error) }));
    });
    this.#inBackground(written.finally(() => this.#transition("dispose")));
  }

  #abandon(): void {
    if (this.#transition("dispose")) this.#running.abort(() => true);
  }

  #cleanUp(): void {
    this.#stopStallAlarm();
    this.scheduler.close();
    this.#unsubscribe();
    for (const end of [...this.#endCallbacks]) end();
    this.#endJob();
  }
}
