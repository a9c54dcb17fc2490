import { AskbackError, failedPathsOf, report, toRunError } from "../errors";
import type { Session } from "../host/session";
import type { Run } from "../log/ledger";
import { RUN_LEASE } from "../log/records";
import { cancelQuestionsUnder, endRun, type Ending } from "../log/runs";
import type { Transaction } from "../log/transaction";
import { afterMicrotasks, alarm } from "../timers";
import type { Budget } from "./budget";
import { Scope } from "./scope";

/** Work that can be told to stop. */
export interface Abortable {
  scope: Scope;
  abort(): void;
  /**
   * When the run stops or changes hands, `disposable` work is aborted at once, and a `call` is left to finish
   * because it has effects. A `read` is left to finish too, but holds up no handover. A workflow's `signal` is
   * left alone, since a call may have been given it.
   */
  role: "disposable" | "call" | "read" | "signal";
}

interface Waiter {
  scope: Scope;
  ready(): unknown;
  resolve(): void;
}

/**
 * One pass over a run's function, under the lease. It lasts until the run ends, or until only questions are
 * outstanding; then it is dropped, and the next pass starts from the top.
 */
export class Execution {
  readonly budgets = new Set<Budget>();
  /** Any phase but `live` starts nothing new. */
  #phase: "live" | "stopping" | "leaving" | "lost" | "ending" | "over" = "live";
  readonly #work = new Set<Abortable>();
  readonly #waiters = new Set<Waiter>();
  #turns: { seq: number; resolve(): void }[] = [];
  #busy = 0;
  #writes = 0;
  /** Rises whenever the function may have moved, which makes a rest that was decided on earlier void. */
  #moves = 0;
  #idleCheckDue = false;
  #stopStallAlarm = () => {};
  readonly #idleCheck = afterMicrotasks(() => this.#onIdle());
  readonly #release: () => void;
  readonly #unlisten: () => void;
  #root: Scope | undefined;

  constructor(
    readonly session: Session,
    readonly run: Run,
    private readonly holder: string,
  ) {
    this.#release = session.hold(holder, {
      handOver: () => this.#windDown("leaving"),
      abandon: () => this.#dispose(true),
    });
    this.#unlisten = session.listen(() => this.#onChange());
  }

  get isLive(): boolean {
    return this.#phase === "live";
  }

  get isOver(): boolean {
    return this.#phase === "over" || this.#phase === "ending";
  }

  start(): void {
    const { agents } = this.session.runtime;
    // With one agent there is no doubt who is meant, so renaming it breaks no waiting run.
    const agent = agents.length === 1 ? agents[0] : agents.find(({ name }) => name === this.run.agent);
    if (this.run.stopped) return this.stop();
    if (!this.session.isOpen) return this.#windDown("leaving");
    if (!agent) {
      const message = `This run needs the agent "${this.run.agent}", which is gone. Restore it and retry, or send a new message.`;
      return this.fail(new AskbackError("unknown_agent", message));
    }
    const root = (this.#root = Scope.root(this, agent));
    Promise.resolve()
      .then(() => agent.execute(root, this.run.input))
      .then(
        (text) => this.isLive && this.#end({ status: "completed", text }),
        (error: unknown) => this.fail(error),
      );
    this.#checkIdleSoon();
  }

  fail(error: unknown): void {
    if (this.isLive)
      this.#end({ status: "failed", error: toRunError(error), failedPaths: failedPathsOf(error) });
  }

  /** Running calls finish first, so that their results are kept. */
  stop(): void {
    if (!this.isLive) return;
    void this.write((tx) => cancelQuestionsUnder(tx, "")).catch(report);
    this.#windDown("stopping");
  }

  /** Appends only while this pass owns the run. */
  write<T>(decide: (tx: Transaction) => T): Promise<T | undefined> {
    return this.writeLate((tx) => (this.owns(tx) ? decide(tx) : undefined));
  }

  /** Appends also after the lease was lost: for the result of a call that was only slow. */
  async writeLate<T>(decide: (tx: Transaction) => T): Promise<T | undefined> {
    const done = this.busy();
    this.#writes++;
    try {
      const checked = (tx: Transaction) =>
        !this.isOver && tx.ledger.run === this.run ? decide(tx) : undefined;
      return await this.session.persist(checked, () => !this.isOver);
    } finally {
      this.#writes--;
      done();
    }
  }

  owns({ work }: Pick<Transaction, "work">): boolean {
    return work.leases[RUN_LEASE]?.holder === this.holder;
  }

  saveTime(tx: Transaction): void {
    if (this.owns(tx)) for (const budget of this.budgets) budget.saveTime(tx);
  }

  /** Keeps the pass from being dropped until the returned function is called. */
  busy(): () => void {
    let counted = 1;
    this.#busy += counted;
    this.#moves++;
    return () => {
      this.#busy -= counted;
      counted = 0;
      this.#checkIdleSoon();
    };
  }

  register(work: Abortable): () => void {
    this.#work.add(work);
    return () => {
      if (this.#work.delete(work)) this.#finishWindingDown();
    };
  }

  /** Aborts what still runs in scopes that have ended. */
  sweep(): void {
    for (const work of [...this.#work]) if (work.scope.hasEnded) work.abort();
  }

  /** Waits for the log. If the pass is dropped first, it never resolves. */
  until(scope: Scope, ready: () => unknown): Promise<void> {
    return new Promise((resolve) => {
      if (!scope.isLive) return;
      if (ready()) return resolve();
      this.#waiters.add({ scope, ready, resolve });
      this.#checkIdleSoon();
    });
  }

  /** Resolves in the order of `seq`, each only after all that the one before set off has run. */
  inTurn(seq: number): Promise<void> {
    return new Promise((resolve) => {
      this.#turns.splice(this.#turns.findLastIndex((turn) => turn.seq <= seq) + 1, 0, { seq, resolve });
      this.#checkIdleSoon();
    });
  }

  #onChange(): void {
    const { log } = this.session;
    if (this.isOver) return;
    if (log.ledger.run !== this.run) return this.#dispose(true);
    if (!this.owns(log)) return this.#windDown("lost");
    if (this.run.stopped) return this.stop();
    for (const waiter of [...this.#waiters]) {
      if (waiter.scope.isLive && !waiter.ready()) continue;
      this.#waiters.delete(waiter);
      this.#moves++;
      if (waiter.scope.isLive) waiter.resolve();
    }
    this.#checkIdleSoon();
  }

  #checkIdleSoon(): void {
    if (this.#idleCheckDue || !this.isLive || (this.#busy && !this.#turns.length)) return;
    this.#idleCheckDue = true;
    this.#idleCheck.schedule();
  }

  #onIdle(): void {
    this.#idleCheckDue = false;
    this.#stopStallAlarm();
    // A write that is being tried again may hold an earlier result than any that waits its turn.
    if (!this.isLive || this.#writes) return;
    const turn = this.#turns.shift();
    if (turn) {
      this.#moves++;
      turn.resolve();
      return this.#checkIdleSoon();
    }
    if (this.#busy || !this.session.log.state.activeRun?.working) return;
    if (this.#waiters.size || this.#hasCalls()) this.#rest();
    else this.#watchStall();
  }

  #hasCalls(): boolean {
    return [...this.#work].some(({ role }) => role === "call" || role === "read");
  }

  #rest(): void {
    const moves = this.#moves;
    const rest = (tx: Transaction) => {
      if (!this.isLive || moves !== this.#moves || !this.owns(tx) || !tx.state.activeRun?.working) return;
      this.saveTime(tx);
      tx.emit({ type: "run", change: { working: false } });
      // A call that waits in its own `ask` needs this process, so the lease is kept for it.
      if (!this.#hasCalls()) delete tx.work.leases[RUN_LEASE];
    };
    this.session.persist(rest, () => this.isLive).catch(report);
  }

  /** Nothing that is recorded is under way, so a workflow awaits something of its own. */
  #watchStall(): void {
    const limit = this.#root?.timeouts.inactivityTimeoutMs ?? Infinity;
    const [moves, at] = [this.#moves, Date.now() + limit];
    this.#stopStallAlarm = alarm(
      () => at - Date.now(),
      () => moves === this.#moves && this.fail(noActivity("the workflow", limit)),
    );
  }

  #windDown(phase: "stopping" | "leaving" | "lost"): void {
    if (this.isOver || this.#phase === "lost") return;
    this.#phase = phase;
    for (const work of [...this.#work]) {
      if (work.role === "disposable" || (work.role === "read" && phase === "leaving")) work.abort();
    }
    this.#finishWindingDown();
  }

  #finishWindingDown(): void {
    if (this.isLive || this.isOver || this.#hasCalls()) return;
    if (this.#phase === "lost") return this.#dispose(false);
    if (this.#phase === "stopping") return this.#end({ status: "stopped" });
    this.#last((tx) => {
      tx.wake();
      delete tx.work.leases[RUN_LEASE];
    });
  }

  #end(ending: Ending): void {
    this.#last((tx) => endRun(tx, this.run.stopped ? { status: "stopped" } : ending));
  }

  #last(decide: (tx: Transaction) => void): void {
    this.#phase = "ending";
    for (const work of [...this.#work]) work.abort();
    const last = (tx: Transaction) => {
      if (!this.owns(tx)) return;
      this.saveTime(tx);
      decide(tx);
    };
    this.session
      .persist(last, () => this.session.isOpen)
      .catch(report)
      .finally(() => this.#dispose(false));
  }

  #dispose(abort: boolean): void {
    if (this.#phase === "over") return;
    this.#phase = "over";
    if (abort) for (const work of [...this.#work]) work.abort();
    this.#stopStallAlarm();
    this.#idleCheck.close();
    this.#unlisten();
    this.#release();
  }
}

export function noActivity(who: string, ms: number): AskbackError {
  const message = `No activity from ${who} for ${ms / 1000} s, so the run was ended. Retry, or raise inactivityTimeoutMs.`;
  return new AskbackError("inactivity", message, { retryable: true });
}
