import type { Ledger, Run, Step } from "../log/ledger";
import { itemId } from "../log/runs";
import type { Transaction } from "../log/transaction";
import type { RunInfo } from "../protocol/agent";
import { halt } from "../timers";
import { Activity } from "./activity";
import { Budget } from "./budget";
import type { Definition } from "./definition";
import type { Execution } from "./execution";
import type { Timeouts } from "./runtime";

/**
 * One agent's place in a run. Once the scope is no longer live, whatever is awaited through it never settles,
 * which is how a function is dropped without running its `catch` or `finally`.
 */
export class Scope {
  readonly agentPath: string[];
  readonly budgets: Budget[];
  readonly timeouts: Timeouts;
  readonly #ownBudget: Budget | undefined;
  #ended = false;

  static root(execution: Execution, agent: Definition): Scope {
    return new Scope(execution, undefined, "", agent);
  }

  private constructor(
    readonly execution: Execution,
    private readonly parent: Scope | undefined,
    /** Every step of the scope is recorded under this. */
    readonly path: string,
    agent: Definition,
    named = true,
  ) {
    const inherited = parent?.timeouts ?? execution.session.runtime.timeouts;
    const {
      askUserTimeoutMs = inherited.askUserTimeoutMs,
      inactivityTimeoutMs = inherited.inactivityTimeoutMs,
    } = agent;
    this.timeouts = { askUserTimeoutMs, inactivityTimeoutMs };
    this.agentPath = [...(parent?.agentPath ?? []), ...(named ? [agent.name] : [])];
    const { pauseAfter = parent ? false : {} } = agent;
    this.#ownBudget = pauseAfter ? new Budget(this, pauseAfter) : undefined;
    this.budgets = [...(parent?.budgets ?? []), ...(this.#ownBudget ? [this.#ownBudget] : [])];
    if (this.#ownBudget) execution.budgets.add(this.#ownBudget);
  }

  /** An agent that is not `named` is a workflow's own call to a model, and asks in the workflow's name. */
  child(path: string, agent: Definition, named: boolean): Scope {
    return new Scope(this.execution, this, path, agent, named);
  }

  /** Drops whatever of this scope is still under way, such as the loser of a race. */
  end(): void {
    this.#ended = true;
    if (this.#ownBudget) this.execution.budgets.delete(this.#ownBudget);
    this.execution.sweep();
  }

  get hasEnded(): boolean {
    return this.#ended || (this.parent?.hasEnded ?? false);
  }

  get isLive(): boolean {
    return this.execution.isLive && !this.hasEnded;
  }

  get isRoot(): boolean {
    return !this.parent;
  }

  get run(): Run {
    return this.execution.run;
  }

  get ledger(): Ledger {
    return this.execution.session.log.ledger;
  }

  /** A copy, so that no caller can change what a later pass sees. */
  get info(): RunInfo {
    return structuredClone(this.run.info);
  }

  step(path: string): Step | undefined {
    return this.run.steps.get(path);
  }

  itemId(path: string): string {
    return itemId(this.run.runId, path);
  }

  until(ready: () => unknown): Promise<void> {
    return this.execution.until(this, ready);
  }

  async write<T>(decide: (tx: Transaction) => T): Promise<T> {
    const written = await this.execution.write((tx) => (this.isLive ? { result: decide(tx) } : undefined));
    return written && this.isLive ? written.result : halt();
  }

  /** Runs a user's function that is not recorded, such as `instructions`. */
  async attend<T>(name: string, task: () => T | Promise<T>): Promise<T> {
    if (!this.isLive) return halt();
    const activity = new Activity(this, name);
    const result = await activity.run(task);
    activity.close();
    if (!result || !this.isLive) return halt();
    if ("error" in result) throw result.error;
    return result.value;
  }

  /** Ends the whole run as `stopped`. */
  stop(): Promise<never> {
    if (this.isLive) this.execution.stop();
    return halt();
  }

  /** Ends the whole run as `failed`, past any `catch`. */
  fail(error: unknown): Promise<never> {
    if (this.isLive) this.execution.fail(error);
    return halt();
  }
}
