import type { Json } from "../../json";
import { externalTurnPath } from "../../log/paths";
import type { ExternalOutcome } from "../../log/shapes";
import type { Agent } from "../../protocol/agent";
import { asAgent } from "../../run/definition";
import type { EffectEnd } from "../../run/effect";
import type { Steps } from "../../run/steps";
import { endWithoutReply, MOST_BAD_TURNS, tooManyBadTurns } from "../loop";
import { askInterrupts, leftoversOf } from "./answers";
import { recall } from "./memory";
import { turnEffect } from "./turn";
import { currentInput, type TurnInput } from "./turn-input";
import type { ExternalAgentOptions } from "./types";

/** With nobody to wait for, an agent that keeps asking would spin. */
const MOST_UNATTENDED_TURNS = 50;

/** Gives an agent of another framework durable questions. `turn` runs it until it is done or needs a person. */
export function externalAgent<State = Json, Data = Json>(options: ExternalAgentOptions<State, Data>): Agent {
  if (typeof options.turn !== "function") throw new TypeError(`"${options.name}" needs a turn function.`);
  const agent = options as unknown as ExternalAgentOptions;
  return asAgent(options, { execute: (steps, input) => runExternal(steps, agent, input) });
}

async function runExternal(steps: Steps, agent: ExternalAgentOptions, input: string): Promise<string> {
  let next: Omit<TurnInput, "path"> = {
    message: input,
    answers: leftoversOf(steps, recall(steps)),
    waitingCalls: [],
  };
  let badTurns = 0;
  for (let index = 0; ; index++) {
    const path = externalTurnPath(steps.path, index);
    const { text, interrupts, openCalls, stop } = await takeTurn(steps, agent, { ...next, path });
    if (stop) return steps.stop();
    if (!interrupts.length) return text.trim() ? text : endWithoutReply(steps, path);

    // Turns from before a retry do not count, or the retry would fail without trying.
    const isRecent = (steps.recorded(path)?.outcomeSeq ?? 0) > steps.run.startSeq;
    const isMalformed = interrupts.every(({ fault }) => fault);
    badTurns = isRecent && isMalformed ? badTurns + 1 : 0;
    if (badTurns >= MOST_BAD_TURNS)
      throw tooManyBadTurns({ type: "malformed", fault: interrupts[0]?.fault ?? "" });
    if (steps.run.unattended && index >= MOST_UNATTENDED_TURNS) return steps.stop();
    next = {
      message: undefined,
      answers: await askInterrupts(steps, path, interrupts),
      waitingCalls: openCalls,
    };
  }
}

async function takeTurn(
  steps: Steps,
  agent: ExternalAgentOptions,
  planned: TurnInput,
): Promise<ExternalOutcome> {
  const { path } = planned;
  const attempt = () => steps.once(path, turnEffect(steps, agent, currentInput(steps, planned)));
  let end: EffectEnd | undefined = steps.recorded(path)?.outcome;
  if (!end) {
    await steps.admit(path, { checksCalls: true, checksTime: () => true, droppable: true });
    end = await attempt();
  }
  // The person does not want the calls to run again. What they wrote goes to the agent in place of the yes.
  if ("refusal" in end && end.refusal.feedback?.trim()) end = await attempt();
  if ("refusal" in end) return steps.stop();
  return (end as { value: unknown }).value as ExternalOutcome;
}
