import { failedPathsOf, toRunError } from "../errors";
import type { ChatLimits } from "../limits";
import type { Outcome } from "../log/records";
import { closeOut } from "../log/runs";
import type { Transaction } from "../log/transaction";
import type { Definition } from "./definition";
import { answersUnder } from "./history/recap";
import { section, sections, withCaveats } from "./history/sentences";
import { Scope } from "./scope";
import type { ChildOptions, Steps } from "./steps";
import { showToolEnd, showToolStart, toolEndingOf } from "./tool-item";
import { cutAgentText, cutOutcome, noticeCutResult } from "./too-long";
import { traceAgent } from "./trace";

interface Child extends ChildOptions {
  agent: Definition;
  input: string;
  stepsFor(scope: Scope): Steps;
}

/** See `Steps.child`. */
export async function runChild(parent: Scope, path: string, child: Child): Promise<void> {
  const { agent, isInternal, kind, label, task, call } = child;
  if (parent.step(path)?.outcome) return;

  const scope = new Scope(parent.execution, { parent, path, agent, isInternal });
  const input = parent.redact.text(child.input);
  const id = parent.itemId(path);
  await parent.write((tx) => {
    if (call) startCall(tx, parent, call, input);
    if (!parent.step(path)) tx.step(path, { kind, label });
    if (isInternal) return;
    const item = tx.item(id);
    if (!item) tx.show({ type: "agent", id, ...scope.speaker, status: "running", task });
    // A retry takes up an agent that had failed.
    else if (item.type === "agent" && item.status !== "running") tx.patch(id, { status: "running" });
  });

  let outcome: Outcome;
  let thrown: unknown;
  try {
    const execute = () => agent.execute(child.stepsFor(scope), input);
    outcome = { value: await (isInternal ? execute() : traceAgent(scope, execute)) };
  } catch (error) {
    thrown = error;
    // The run goes on without a call or a task, so nothing else would tell of its failure.
    if (call || task) parent.execution.session.report(error, "tool");
    outcome = { error: { ...toRunError(error), paths: failedPathsOf(error) } };
  }
  scope.end();
  const whole = parent.redact.hideOutcome(outcome);

  await parent.write((tx) => {
    if (parent.step(path)?.outcome) return;
    closeOut(tx, path, { keepText: false });
    tx.step(path, { outcome: withinLimits(whole, parent.runtime.limits) });
    if (call) endCall(tx, parent, call, { path, outcome: whole, thrown });
    if (!isInternal) tx.patch(id, { status: "error" in outcome ? "failed" : "done" });
  });
}

function withinLimits(outcome: Outcome, limits: ChatLimits): Outcome {
  if ("error" in outcome) return cutOutcome(outcome, limits);
  return { value: cutAgentText(String(outcome.value), limits) };
}

type AgentCall = NonNullable<ChildOptions["call"]>;

interface AgentEnd {
  path: string;
  outcome: Outcome;
  thrown: unknown;
}

function startCall(tx: Transaction, scope: Scope, { path, tool }: AgentCall, agentInput: string): void {
  if (scope.step(path)?.agentInput === undefined) tx.step(path, { agentInput });
  const item = tx.item(scope.itemId(path));
  if (!item) showToolStart(tx, scope, path, tool);
  // A retry takes up a call that the failure had left as interrupted.
  else if (item.type === "tool" && item.status !== "running") tx.patch(item.id, { status: "running" });
}

/** The caller also learns what the person said meanwhile, so that it does not ask again. */
function endCall(tx: Transaction, scope: Scope, call: AgentCall, agent: AgentEnd): void {
  const answers = section("Asked of the user", answersUnder(scope.run, agent.path));
  const outcome = cutOutcome(agent.outcome, scope.runtime.limits);
  if ("error" in outcome) {
    const error = { ...outcome.error, message: sections(outcome.error.message, answers) };
    tx.step(call.path, { outcome: { error } });
  } else {
    const text = String(outcome.value);
    const told = sections(withCaveats(outcome.told ?? text, scope.run.caveats), answers);
    tx.step(call.path, { outcome: { value: text, told } });
  }
  showToolEnd(tx, scope, call.path, call.tool, toolEndingOf(scope, outcome, agent.thrown));
  if (outcome !== agent.outcome) noticeCutResult(tx, scope.itemId(call.path));
}
