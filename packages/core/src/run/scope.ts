import type { Ledger, Run, Step } from "../log/ledger";
import { itemId } from "../log/paths";
import type { Transaction } from "../log/transaction";
import type { AgentSettings } from "../protocol/agent";
import { halt } from "../timers";
import { Budget } from "./budget";
import { answersTo } from "./definition";
import type { Execution } from "./execution";
import type { Redactor } from "./redact";
import type { Runtime, Timeouts } from "./runtime";

const DEFAULT_PAUSE_AFTER = { toolCalls: 50, timeoutMinutes: 5 };
const NO_PAUSE = { toolCalls: Infinity, timeoutMinutes: Infinity };

interface ScopeOptions {
  parent?: Scope;
  path: string;
  agent: AgentSettings;
  /** A workflow's own call to a model is no agent to the person, and asks in the workflow's name. */
  isInternal?: boolean;
}

/**
 * One agent's place in a run. Once the scope is no longer live, whatever is awaited through it never settles,
 * which is how a function is dropped without running its `catch` or `finally`.
 */
export class Scope {
  /** Every step of the scope is recorded under this. */
  readonly path: string;
  /** Who is at work here, as items and questions say it. */
  readonly speaker: { agentPath: string[]; agentTitles?: string[] };
  /** Its own, and those of the agents around it. */
  readonly budgets: Budget[];
  readonly timeouts: Timeouts;
  readonly #parent: Scope | undefined;
  /** The agents that `speaker` names. */
  readonly #agents: AgentSettings[];
  readonly #ownBudget: Budget | undefined;
  #ended = false;

  constructor(
    readonly execution: Execution,
    { parent, path, agent, isInternal }: ScopeOptions,
  ) {
    this.path = path;
    this.#parent = parent;
    const outer = parent ? parent.#agents : [];
    this.#agents = isInternal ? outer : [...outer, agent];
    this.speaker = speakerOf(this.#agents);

    const inherited = parent?.timeouts ?? this.runtime.timeouts;
    const {
      askUserTimeoutMs = inherited.askUserTimeoutMs,
      inactivityTimeoutMs = inherited.inactivityTimeoutMs,
    } = agent;
    // A job that opens the chat knows better than its agents how long its person may take.
    const { askUserTimeoutMs: forThisRun = askUserTimeoutMs } = this.run;
    this.timeouts = { askUserTimeoutMs: forThisRun, inactivityTimeoutMs };

    this.budgets = [...(parent?.budgets ?? [])];
    this.#ownBudget = this.#createBudget(agent);
    if (this.#ownBudget) {
      this.budgets.push(this.#ownBudget);
      execution.budgets.add(this.#ownBudget);
    }
  }

  /** Drops whatever of this scope is still under way, such as the loser of a race. */
  end(): void {
    this.#ended = true;
    if (this.#ownBudget) this.execution.budgets.delete(this.#ownBudget);
    this.execution.abortEndedScopes();
  }

  get hasEnded(): boolean {
    return this.#ended || (this.#parent?.hasEnded ?? false);
  }

  get isLive(): boolean {
    return this.execution.isLive && !this.hasEnded;
  }

  get isOutermost(): boolean {
    return !this.#parent;
  }

  get runtime(): Runtime {
    return this.execution.session.runtime;
  }

  /** Whatever the app's code made goes through this before it is stored or sent. */
  get redact(): Redactor {
    return this.execution.session.secrets.redactor;
  }

  get run(): Run {
    return this.execution.run;
  }

  get ledger(): Ledger {
    return this.execution.session.log.ledger;
  }

  /** Whether a recorded `agentPath` means this agent, under its present names or its former ones. */
  isNamedBy(agentPath: string[]): boolean {
    const agents = this.#agents;
    return agentPath.length === agents.length && agents.every((agent, i) => answersTo(agent, agentPath[i]));
  }

  /** How a child of this scope is named in an item. */
  speakerFor(child: AgentSettings): Scope["speaker"] {
    return speakerOf([...this.#agents, child]);
  }

  step(path: string): Step | undefined {
    return this.run.steps.get(path);
  }

  itemId(path: string): string {
    return itemId(this.run.runId, path);
  }

  until(isReady: () => boolean): Promise<void> {
    return this.execution.until(this, isReady);
  }

  untilUnpaused(): Promise<void> {
    return this.until(() => !this.execution.session.log.state.activeRun?.paused);
  }

  async write<T>(decide: (tx: Transaction) => T): Promise<T> {
    const written = await this.execution.write((tx) => (this.isLive ? { result: decide(tx) } : undefined));
    return written && this.isLive ? written.result : halt();
  }

  /** The defaults are the outermost agent's: a nested one is limited only where it says so. */
  #createBudget({ pauseAfter }: AgentSettings): Budget | undefined {
    if (pauseAfter === false || (!pauseAfter && !this.isOutermost)) return undefined;
    const defaults = this.isOutermost ? DEFAULT_PAUSE_AFTER : NO_PAUSE;
    return new Budget({
      run: this.run,
      path: this.path,
      maxCalls: pauseAfter?.toolCalls ?? defaults.toolCalls,
      maxMs: (pauseAfter?.timeoutMinutes ?? defaults.timeoutMinutes) * 60_000,
      checkpoint: { ...this.speaker, timeoutMs: this.timeouts.askUserTimeoutMs },
      now: this.runtime.now,
    });
  }
}

function speakerOf(agents: AgentSettings[]): Scope["speaker"] {
  const agentPath = agents.map(({ name }) => name);
  if (!agents.some(({ title }) => title)) return { agentPath };
  return { agentPath, agentTitles: agents.map(({ name, title }) => title || name) };
}
