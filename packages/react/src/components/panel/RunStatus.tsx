import type { AgentItem } from "#core/protocol/types";
import { useEffect, useMemo, useRef, useState } from "react";
import { asError } from "../../hooks/use-chat-source";
import { panelLabels } from "../../labels/panel";
import { announce } from "../../lib/announce";
import { useLabels, useLocale } from "../../lib/settings";
import { activePlan, workingAgents } from "./activity";
import { PlanCount } from "./PlanProgress";
import { SmallButton } from "./SmallButton";
import type { PanelChat } from "./types";

type Control = "pause" | "resume" | "cancel" | "retry" | "settled";

interface RunStatusProps {
  chat: PanelChat;
  agents: AgentItem[];
  /** Called before a button that holds focus goes away. */
  onLeave: () => void;
}

/** What the run is doing, what went wrong, and the controls for both. */
export function RunStatus({ chat, agents, onLeave }: RunStatusProps) {
  const { activeRun: run, lastRun, connection } = chat;
  const labels = useLabels(panelLabels);
  const locale = useLocale();
  const [refused, setRefused] = useState<{ error: Error; runId: string | undefined }>();
  const runId = (run ?? lastRun)?.id;

  async function control(verb: Control) {
    if (verb !== "pause" && verb !== "resume") onLeave();
    setRefused(undefined);
    try {
      await chat[verb]();
    } catch (thrown) {
      if (verb !== "settled") setRefused({ error: asError(thrown), runId });
    }
  }

  const lost = connection === "reconnecting";
  useEffect(() => void (lost && announce(labels.reconnecting)), [lost, labels.reconnecting]);

  // Only a run that was seen under way, so that opening an old chat says nothing.
  const watched = useRef<string>(undefined);
  useEffect(() => {
    if (!run && lastRun?.status === "completed" && lastRun.id === watched.current)
      announce(labels.replied, lastRun.id);
    watched.current = run?.id;
  }, [run, lastRun, labels.replied]);

  const problem = (text: string, retry?: Control) => (
    <div data-askback="alert" data-tone="danger">
      <span role="alert" dir="auto">
        {text}
      </span>
      {retry && <SmallButton onClick={() => control(retry)}>{labels.retryFailed}</SmallButton>}
    </div>
  );

  const list = useMemo(() => new Intl.ListFormat(locale), [locale]);
  const names = workingAgents(chat, agents);
  const plan = activePlan(chat, agents);
  const state = run?.paused ? "paused" : run?.working ? "working" : "waiting";
  const failure = !run && lastRun?.status === "failed" && lastRun.error;
  return (
    <>
      {lost && (
        <div data-askback="alert" data-tone="warning">
          {labels.reconnecting}
        </div>
      )}
      {connection === "closed" && chat.error && problem(labels.requestError(chat.error), "settled")}
      {failure && problem(labels.runError(failure), "retry")}
      {refused && refused.runId === runId && problem(labels.requestError(refused.error))}
      {run && (
        <div data-askback="panel-status" data-state={state}>
          <span>
            {state === "working" && names.length > 0
              ? labels.agentsWorking(list.format(names))
              : labels[state === "waiting" ? "waitingForAnswer" : state]}
            {plan && " · "}
            {plan && <PlanCount item={plan} agents={agents} />}
          </span>
          <SmallButton onClick={() => control(run.paused ? "resume" : "pause")}>
            {run.paused ? labels.resume : labels.pause}
          </SmallButton>
          <SmallButton onClick={() => control("cancel")}>{labels.cancel}</SmallButton>
        </div>
      )}
    </>
  );
}
