import { failedPathsOf, toRunError } from "../errors";
import type { Outcome } from "../log/records";
import { closeOut } from "../log/runs";
import type { Definition } from "./definition";
import { Scope } from "./scope";
import type { ChildOptions, Steps } from "./steps";

interface Child extends ChildOptions {
  agent: Definition;
  input: string;
  stepsFor(scope: Scope): Steps;
}

/** See `Steps.child`. */
export async function runChild(parent: Scope, path: string, child: Child): Promise<Outcome> {
  const { agent, isInternal, kind, label, task } = child;
  const recorded = parent.step(path)?.outcome;
  if (recorded) return recorded;

  const scope = new Scope(parent.execution, { parent, path, agent, isInternal });
  const id = parent.itemId(path);
  await parent.write((tx) => {
    if (!parent.step(path)) tx.step(path, { kind, label });
    if (isInternal) return;
    const item = tx.item(id);
    if (!item) tx.show({ type: "agent", id, ...scope.speaker, status: "running", task });
    // A retry takes up an agent that had failed.
    else if (item.type === "agent" && item.status !== "running") tx.patch(id, { status: "running" });
  });

  let outcome: Outcome;
  try {
    outcome = { value: await agent.execute(child.stepsFor(scope), parent.redact.text(child.input)) };
  } catch (error) {
    outcome = { error: { ...toRunError(error), paths: failedPathsOf(error) } };
  }
  scope.end();
  outcome = parent.redact.outcome(outcome);

  await parent.write((tx) => {
    if (parent.step(path)?.outcome) return;
    closeOut(tx, path, { keepText: false });
    tx.step(path, { outcome });
    if (!isInternal) tx.patch(id, { status: "error" in outcome ? "failed" : "done" });
  });
  return parent.step(path)?.outcome ?? outcome;
}
