import { toStorable } from "../agent/output/result";
import { noteEarlierTrimmed, tokensOfMessages } from "../agent/trim";
import { AskbackError, StepError } from "../errors";
import { checkPositive } from "../limits";
import { itemId, keyedPath, trimmedPath } from "../log/paths";
import type { Caveat } from "../log/records";
import { agentStepKind, INTERRUPTED } from "../log/shapes";
import type { Agent, AgentSettings } from "../protocol/agent";
import { toSpec } from "../question/input";
import { hasDefaultDeadline } from "../question/kinds";
import type { ClosedFor, QuestionInput } from "../question/types";
import { answersTo, asAgent, definitionOf } from "../run/definition";
import type { EffectContext } from "../run/effect";
import { MAY_HAVE_HAPPENED, withCaveats } from "../run/history/sentences";
import type { ChatSoFar, ChildOptions, ShownItem, Steps } from "../run/steps";

/** What all workflows take. */
export interface WorkflowSettings extends AgentSettings {
  /** Lets a chat go on when it outgrows the models. Past `maxTokens`, the chat so far loses its oldest exchanges. */
  history?: { maxTokens: number };
}

/** Makes an agent of a function over recorded steps. Every workflow is one of these. */
export function defineFlow(
  settings: WorkflowSettings,
  children: readonly Agent[],
  execute: (flow: Flow, input: string) => Promise<string>,
): Agent {
  children.forEach(definitionOf);
  const maxTokens = settings.history?.maxTokens;
  checkPositive(`history.maxTokens of "${settings.name}"`, maxTokens);
  return asAgent(settings, {
    children,
    async execute(steps, input) {
      const earlier = await steps.chatSoFar({ withToolCalls: false, maxTokens, tokensOf: tokensOfMessages });
      if (earlier.isPartial) await noteEarlierTrimmed(steps, earlier);
      const flow = new Flow(steps, earlier);
      const text = await execute(flow, input);
      await flow.checkAllVisited();
      return text;
    },
  });
}

export type StepFunction<T> = (context: {
  signal: AbortSignal;
  callId: string;
  progress(): void;
}) => T | Promise<T>;

/** The steps of one workflow, each under a key. It notices when the code no longer matches the log. */
export class Flow {
  readonly #usedKeys = new Set<string>();
  /** Steps that the log has and this replay has not come by yet. */
  readonly #unvisited: Set<string>;

  constructor(
    readonly steps: Steps,
    /** The chat before this run. Only the outermost agent has one. */
    readonly earlier: ChatSoFar,
  ) {
    this.#unvisited = new Set(steps.recordedPaths().filter((path) => !steps.recorded(path)?.optional));
    this.#unvisited.delete(trimmedPath(steps.path));
  }

  pathOf(key: string): string {
    return keyedPath(this.steps.path, key);
  }

  async run(
    key: string,
    agent: Agent,
    input: string,
    options: Omit<ChildOptions, "kind"> = {},
  ): Promise<string> {
    const { name, formerNames = [] } = definitionOf(agent);
    if (typeof input !== "string") throw new TypeError(`The input of run("${key}") must be a string.`);
    const kind = options.isInternal ? "a call to the model" : agentStepKind(name);
    const path = await this.#enter(key, kind, formerNames.map(agentStepKind));
    const label = options.isInternal ? undefined : name;
    await this.steps.child(path, agent, withCaveats(input, this.steps.run.caveats), {
      label,
      ...options,
      kind,
    });
    return this.#resultAt(path);
  }

  async ask<const I extends QuestionInput>(
    key: string,
    input: I,
    options: { timeoutMs?: number | null } = {},
  ): Promise<ClosedFor<I>> {
    const { steps } = this;
    const spec = toSpec(input);
    const { timeoutMs = hasDefaultDeadline(spec) ? steps.askUserTimeoutMs : null } = options;
    checkPositive("timeoutMs", timeoutMs);
    const kind = `a question of kind "${spec.kind}"`;
    const question = await steps.ask(await this.#enter(key, kind), spec, {
      timeoutMs,
      kind,
      revealsSecrets: true,
    });
    await steps.inLogOrder(steps.closedSeqOf(question.id) ?? Infinity);
    return structuredClone(question) as ClosedFor<I>;
  }

  async step<T>(key: string, fn: StepFunction<T>, readOnly = false): Promise<T> {
    const { steps } = this;
    const kind = "a step";
    const path = await this.#enter(key, kind);
    if (steps.recorded(path)?.outcome) return this.#resultAt(path);

    // An open checkpoint holds every branch, but a step is no call of a model and raises none.
    await steps.waitOutCheckpoint(path);
    const callId = itemId(steps.run.runId, path);
    const execute = async ({ signal, progress }: EffectContext) => ({
      value: toStorable(await fn({ signal, callId, progress: () => progress() })),
    });
    const result = await steps.once(path, { name: key, input: {}, kind, readOnly, execute });
    if ("refusal" in result) {
      const message = `Step "${key}" has no result. ${MAY_HAVE_HAPPENED} It was not run again.`;
      await steps.refuse(path, { code: INTERRUPTED, message, retryable: true });
    }
    return this.#resultAt(path);
  }

  /** Adds an item to the chat, once. Gives its id. */
  async show(key: string, item: ShownItem, caveat?: Caveat): Promise<string> {
    const kind = "an item";
    return this.steps.show(await this.#enter(key, kind), item, { kind, caveat });
  }

  /** For a name that the log has recorded. */
  async agentNamed(agents: readonly Agent[], name: string): Promise<Agent> {
    const agent = agents.find(
      (candidate) => candidate.name.trim() === name.trim() || answersTo(definitionOf(candidate), name),
    );
    return agent ?? this.#mismatch(`the log has the agent "${name}", which is gone`);
  }

  /** Called before anything new starts: a renamed step must fail, not take effect a second time. */
  async checkAllVisited(): Promise<void> {
    if (this.#unvisited.size) await this.steps.inLogOrder(Infinity);
    const [missed] = this.#unvisited;
    if (missed === undefined) return;
    const key = missed.slice(this.steps.path.length + 1).replace(/^@/, "");
    await this.#mismatch(`the log has "${key}", which the code no longer reaches`);
  }

  /** Gives the step's path, once it is clear that the log agrees with the code about what happens there. */
  async #enter(key: string, kind: string, formerKinds: string[] = []): Promise<string> {
    if (typeof key !== "string")
      throw new TypeError("A workflow's run, ask, confirm and step take a key first.");
    if (this.#usedKeys.has(key)) {
      const message = `The key "${key}" is used twice in "${this.#name}". Give each step its own, such as "${key}-" and a counter.`;
      throw new AskbackError("repeated_key", message);
    }
    this.#usedKeys.add(key);
    const path = this.pathOf(key);
    const recorded = this.steps.recorded(path);
    this.#unvisited.delete(path);
    if (!recorded) await this.checkAllVisited();
    else if (recorded.kind && recorded.kind !== kind && !formerKinds.includes(recorded.kind)) {
      await this.#mismatch(`"${key}" was ${recorded.kind}, and is now ${kind}`);
    }
    await this.steps.checkLive();
    return path;
  }

  get #name(): string | undefined {
    return this.steps.agentPath.at(-1);
  }

  #mismatch(detail: string): Promise<never> {
    const message = `The workflow "${this.#name}" no longer matches its log: ${detail}. Restore the earlier code and retry, or send a new message.`;
    return this.steps.fail(new AskbackError("workflow_changed", message));
  }

  /** From the log, also the first time, so that every replay sees the same value or the same error. */
  async #resultAt<T>(path: string): Promise<T> {
    const { outcome = {}, outcomeSeq = Infinity } = this.steps.recorded(path) ?? {};
    await this.steps.inLogOrder(outcomeSeq);
    if ("error" in outcome) throw new StepError(outcome.error, [...(outcome.error.paths ?? []), path]);
    return structuredClone(outcome.value) as T;
  }
}
