import { AskbackError } from "../errors";
import type { Run } from "../log/ledger";
import { callApp } from "./activity";
import { createSteps } from "./create-steps";
import { findAgent } from "./definition";
import { Execution, type Claim } from "./execution";
import { Scope } from "./scope";
import type { RunSession } from "./session";
import { cutAgentText } from "./too-long";
import { traceAgent } from "./trace";

/** Runs a run's agent from the top, now that this process has its lease. */
export function execute(session: RunSession, run: Run, claim: Claim): void {
  const execution = new Execution(session, run, claim);
  if (run.stopped) return execution.stop();
  if (!session.isOpen) return execution.leave();

  // No other agent may stand in, not even a server's only one: it would bring its own tools to this run.
  const agent = findAgent(session.runtime.agents, run.agent);
  // An agent that has become a workflow could not make the call, and would take the old message for a new one.
  if (!agent || (run.background && !agent.inputSchemaOf)) {
    const message = `This run needs the agent "${run.agent}", which no server has. Restore it, or list that name in its successor's formerNames, and retry. Or send a new message.`;
    return execution.passOver(new AskbackError("unknown_agent", message));
  }
  const scope = new Scope(execution, { path: "", agent });
  const main = async () => {
    if (scope.ledger.secrets.size) await callApp(scope, "the secrets", () => session.secrets.learnAll());
    const text = await traceAgent(scope, () => agent.execute(createSteps(scope), run.input));
    // A model's own words hold a secret only by chance, as a year may hold a PIN. A mask would point to it.
    const lastMessage = session.log.state.items.findLast((item) => item.type === "message");
    return lastMessage?.role === "assistant" && lastMessage.text === text
      ? text
      : cutAgentText(scope.redact.text(text), session.runtime.limits);
  };
  execution.start(main, scope.timeouts.inactivityTimeoutMs ?? Infinity);
}
