import { useEffect, useMemo, useRef, useState } from "react";
import { asError } from "../../hooks/use-chat-source";
import { panelLabels } from "../../labels/panel";
import { announce } from "../../lib/announce";
import { useLabels, useLocale } from "../../lib/settings";
import { activePlan, isStopping, workingAgents } from "./activity";
import { SmallButton } from "./SmallButton";
import { PlanCount } from "./PlanProgress";
import type { PanelChat } from "./types";

type Verb = "pause" | "resume" | "cancel" | "retry" | "settled";

/** Calls the run's verbs, and keeps why one was refused. `onLeave` is called before a button with focus goes. */
export function useControls(chat: PanelChat, onLeave: () => void) {
  const [refused, setRefused] = useState<{ error: Error; subject: string }>();
  const subject = `${chat.id}/${(chat.activeRun ?? chat.lastRun)?.id}`;

  async function report(request: () => Promise<unknown>) {
    setRefused(undefined);
    try {
      await request();
    } catch (thrown) {
      setRefused({ error: asError(thrown), subject });
    }
  }

  /** For a button that goes away once its request has worked. */
  function attempt(request: () => Promise<unknown>) {
    onLeave();
    return report(request);
  }

  return {
    refusal: refused?.subject === subject ? refused.error : undefined,
    attempt,
    run(verb: Verb) {
      // A chat that does not load says why in its own `error`.
      if (verb === "settled") return attempt(() => chat.settled().catch(() => {}));
      const request = () => chat[verb]();
      return verb === "pause" || verb === "resume" ? report(request) : attempt(request);
    },
  };
}

interface StatusProps {
  chat: PanelChat;
  controls: ReturnType<typeof useControls>;
}

/** What went wrong with the connection, the run or a control. */
export function Problems({ chat: { activeRun, lastRun, connection, error }, controls }: StatusProps) {
  const labels = useLabels(panelLabels);
  const isLost = connection === "reconnecting";
  useEffect(() => {
    if (isLost) announce(labels.reconnecting);
  }, [isLost, labels.reconnecting]);

  const problem = (text: string, retry?: Verb) => (
    <div data-askback="alert" data-tone="danger">
      <span role="alert" dir="auto">
        {text}
      </span>
      {retry && <SmallButton onClick={() => controls.run(retry)}>{labels.retryFailed}</SmallButton>}
    </div>
  );

  const failure = !activeRun && lastRun?.status === "failed" && lastRun.error;
  return (
    <>
      {isLost && (
        <div data-askback="alert" data-tone="warning">
          {labels.reconnecting}
        </div>
      )}
      {connection === "closed" && error && problem(labels.requestError(error), "settled")}
      {failure &&
        problem(labels.runError(failure) ?? failure.message, failure.retryable ? "retry" : undefined)}
      {controls.refusal && problem(labels.requestError(controls.refusal))}
    </>
  );
}

/** What the run is doing, with Pause and Cancel. */
export function RunStatus({ chat, controls }: StatusProps) {
  const { activeRun: run, lastRun } = chat;
  const labels = useLabels(panelLabels);
  const locale = useLocale();
  const list = useMemo(() => new Intl.ListFormat(locale), [locale]);

  // Only a run that was seen under way, so that opening an old chat says nothing.
  const watched = useRef<string>(undefined);
  useEffect(() => {
    if (!run && lastRun?.status === "completed" && lastRun.id === watched.current)
      announce(labels.replied, lastRun.id);
    watched.current = run?.id;
  }, [run, lastRun, labels.replied]);

  if (!run) return null;
  const agents = chat.items.filter((item) => item.type === "agent");
  const names = workingAgents(chat, agents);
  const plan = activePlan(chat, agents);
  const state = run.paused ? "paused" : run.working ? "working" : "waiting";
  const words = {
    // A pause lets the steps that have begun finish.
    paused: run.working ? labels.pausing : labels.paused,
    working: names.length > 0 ? labels.agentsWorking(list.format(names)) : labels.working,
    waiting: labels.waitingForAnswer,
  };
  return (
    <div data-askback="panel-status" data-state={state}>
      <span>
        {isStopping(chat) ? labels.stopping : words[state]}
        {plan && " · "}
        {plan && <PlanCount item={plan} agents={agents} />}
      </span>
      <SmallButton data-variant="quiet" onClick={() => controls.run(run.paused ? "resume" : "pause")}>
        {run.paused ? labels.resume : labels.pause}
      </SmallButton>
      <SmallButton data-variant="quiet" onClick={() => controls.run("cancel")}>
        {labels.cancel}
      </SmallButton>
    </div>
  );
}
