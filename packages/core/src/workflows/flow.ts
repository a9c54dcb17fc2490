import { MAY_HAVE_HAPPENED } from "../agent/turns";
import { AskbackError, failedPathsOf, toRunError } from "../errors";
import { checkPositive } from "../limits";
import type { Outcome } from "../log/records";
import { closeOut } from "../log/runs";
import type { AgentSettings } from "../protocol/agent";
import type { AgentItem, PlanItem } from "../protocol/types";
import { toSpec } from "../question/input";
import type { ClosedQuestion, KindOf, QuestionInput } from "../question/types";
import type { Activity } from "../run/activity";
import { asAgent, definitionOf, type Agent } from "../run/definition";
import { passGate } from "../run/gate";
import { runOnce } from "../run/once";
import { askRecorded } from "../run/recorded-ask";
import type { Scope } from "../run/scope";
import { halt } from "../timers";

type Shown = Omit<PlanItem, "id" | "agentPath"> | Omit<AgentItem, "id">;

/** Makes an agent of a function over recorded steps. Every workflow is one of these. */
export function defineFlow(
  settings: AgentSettings,
  children: readonly Agent[],
  execute: (flow: Flow, input: string) => Promise<string>,
): Agent {
  children.forEach(definitionOf);
  return asAgent(settings, {
    children,
    async execute(scope, input) {
      const flow = new Flow(scope);
      const text = await execute(flow, input);
      await flow.checkAllVisited();
      return text;
    },
  });
}

/** The recorded steps of one workflow, each under a key. */
export class Flow {
  readonly #used = new Set<string>();
  /** Steps that the log has and this pass has not come by yet. */
  readonly #unvisited = new Set<string>();

  constructor(readonly scope: Scope) {
    const prefix = `${scope.path}/`;
    for (const [path, { optional }] of scope.run.steps) {
      if (!optional && path.startsWith(prefix) && !path.includes("/", prefix.length))
        this.#unvisited.add(path);
    }
  }

  /** Starts with "@", so that it cannot be taken for a plain agent's turn. */
  pathOf(key: string): string {
    return `${this.scope.path}/@${key.replaceAll("%", "%25").replaceAll("/", "%2F")}`;
  }

  /** An agent that is not `named` is the workflow's own call to a model. */
  async run(
    key: string,
    agent: Agent,
    input: string,
    { named = true, task }: { named?: boolean; task?: AgentItem["task"] } = {},
  ): Promise<string> {
    const { scope } = this;
    const definition = definitionOf(agent);
    if (typeof input !== "string") throw new TypeError(`The input of run("${key}") must be a string.`);
    const kind = named ? `a run of "${definition.name}"` : "a call to the model";
    const path = await this.#enter(key, kind);
    if (scope.step(path)?.outcome) return this.#deliver(path);

    const child = scope.child(path, definition, named);
    const id = scope.itemId(path);
    await scope.write((tx) => {
      if (!scope.step(path)) tx.step(path, { kind });
      const item = tx.item(id);
      if (item?.type === "agent" && item.status === "running") return;
      if (item) tx.patch(id, { status: "running" });
      else if (named) tx.show({ type: "agent", id, agentPath: child.agentPath, status: "running", task });
    });
    const outcome = await definition.execute(child, input).then(
      (value): Outcome => ({ value }),
      (error: unknown): Outcome => ({
        error: { ...toRunError(error), paths: failedPathsOf(error) },
      }),
    );
    child.end();
    await scope.write((tx) => {
      if (scope.step(path)?.outcome) return;
      closeOut(tx, path, { keepText: false });
      tx.step(path, { outcome });
      if (named) tx.patch(id, { status: "error" in outcome ? "failed" : "done" });
    });
    return this.#deliver(path);
  }

  async ask<const I extends QuestionInput>(
    key: string,
    input: I,
    options: { timeoutMs?: number | null } = {},
  ): Promise<ClosedQuestion<KindOf<I>>> {
    const { scope } = this;
    const spec = toSpec(input);
    const isGate = spec.kind === "approval" || spec.kind === "review";
    const { timeoutMs = isGate ? null : scope.timeouts.askUserTimeoutMs } = options;
    checkPositive("timeoutMs", timeoutMs);
    const kind = `a question of kind "${spec.kind}"`;
    const question = await askRecorded(scope, await this.#enter(key, kind), spec, { timeoutMs, kind });
    await this.#inTurn(scope.ledger.questions.get(question.id)?.closedSeq);
    return structuredClone(question) as ClosedQuestion<KindOf<I>>;
  }

  async step<T>(key: string, execute: (activity: Activity) => unknown, readOnly = false): Promise<T> {
    const { scope } = this;
    const kind = "a step";
    const path = await this.#enter(key, kind);
    if (!scope.step(path)?.outcome) {
      // An open checkpoint holds every branch, but a step is no call of a model and raises none.
      if (scope.budgets.some(({ record }) => record.checkpoint)) await passGate(scope, path, {});
      const result = await runOnce(scope, path, { name: key, input: {}, kind, readOnly, execute });
      if ("refusal" in result) {
        const message = `Step "${key}" has no result. ${MAY_HAVE_HAPPENED} It was not run again.`;
        const outcome = { error: { code: "interrupted", message, retryable: true } };
        await scope.write((tx) => scope.step(path)?.outcome || tx.step(path, { outcome }));
      }
    }
    return this.#deliver(path);
  }

  /** Adds an item to the chat, once. Gives its id. */
  async show(key: string, item: Shown): Promise<string> {
    const { scope } = this;
    const kind = "an item";
    const path = await this.#enter(key, kind);
    const id = scope.itemId(path);
    if (!scope.step(path)) {
      await scope.write((tx) => {
        if (scope.step(path)) return;
        tx.step(path, { kind, outcome: {} });
        tx.show({ agentPath: scope.agentPath, ...item, id });
      });
    }
    return id;
  }

  /** For a name that the log has recorded. */
  async agentNamed(agents: readonly Agent[], name: string): Promise<Agent> {
    const agent = agents.find((candidate) => candidate.name.trim() === name.trim());
    return agent ?? this.#mismatch(`the log has the agent "${name}", which is gone`);
  }

  /** Called before anything new starts: a renamed step must fail, not take effect a second time. */
  async checkAllVisited(): Promise<void> {
    if (this.#unvisited.size) await this.#inTurn(Infinity);
    const [missed] = this.#unvisited;
    if (missed === undefined) return;
    const key = missed.slice(this.scope.path.length + 1).replace(/^@/, "");
    await this.#mismatch(`the log has "${key}", which the code no longer reaches`);
  }

  async #enter(key: string, kind: string): Promise<string> {
    if (typeof key !== "string")
      throw new TypeError("A workflow's run, ask, confirm and step take a key first.");
    if (this.#used.has(key)) {
      const message = `The key "${key}" is used twice in "${this.scope.agentPath.at(-1)}". Give each step its own, such as "${key}-" and a counter.`;
      throw new AskbackError("repeated_key", message);
    }
    this.#used.add(key);
    const path = this.pathOf(key);
    const recorded = this.scope.step(path);
    this.#unvisited.delete(path);
    if (!recorded) await this.checkAllVisited();
    else if ((recorded.kind ?? kind) !== kind)
      await this.#mismatch(`"${key}" was ${recorded.kind}, and is now ${kind}`);
    return this.scope.isLive ? path : halt();
  }

  #mismatch(detail: string): Promise<never> {
    const message = `The workflow "${this.scope.agentPath.at(-1)}" no longer matches its log: ${detail}. Restore the earlier code and retry, or send a new message.`;
    return this.scope.fail(new AskbackError("workflow_changed", message));
  }

  async #inTurn(seq = Infinity): Promise<void> {
    await this.scope.execution.inTurn(seq);
    if (!this.scope.isLive) await halt();
  }

  /** From the log, also on the first pass, so that every pass sees the same value or the same error. */
  async #deliver<T>(path: string): Promise<T> {
    const { outcome = {}, outcomeSeq } = this.scope.step(path) ?? {};
    await this.#inTurn(outcomeSeq);
    if (!("error" in outcome)) return structuredClone(outcome.value) as T;
    const { code, message, retryable, paths = [] } = outcome.error;
    throw Object.assign(new AskbackError(code, message, { retryable }), { paths: [...paths, path] });
  }
}
