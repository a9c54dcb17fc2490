import { AskbackError } from "../../errors";
import { asStored, canonicalJson, type Json } from "../../json";
import { keyedPath } from "../../log/paths";
import { INTERRUPTED, type ExternalOutcome } from "../../log/shapes";
import type { Usage } from "../../protocol/types";
import { approversOf } from "../../question/approvers";
import type { Approvers, ClosedQuestion } from "../../question/types";
import type { Effect, EffectContext, EffectResult } from "../../run/effect";
import { MAY_HAVE_HAPPENED, refusalText } from "../../run/history/sentences";
import type { Steps } from "../../run/steps";
import { toStorable, toToolOutput } from "../output/result";
import { isYes } from "./answers";
import { TurnDisplay } from "./display";
import { readInterrupts } from "./interrupts";
import { recall, toMemoryJson } from "./memory";
import { turnIdOf, typedInstead, type TurnInput } from "./turn-input";
import type { ExternalAgentOptions, ExternalTurn } from "./types";

/** One turn as an effect. One that delivers a yes may start a call, so it does not simply run again. */
export function turnEffect(steps: Steps, agent: ExternalAgentOptions, given: TurnInput): Effect {
  const yeses = yesesIn(given);
  return {
    ...nameCalls(agent, yeses),
    repeatable: agent.repeatable === true || yeses.length === 0,
    approvers: allApproversOf(yeses),
    rethrows: true,
    isReply: true,
    execute: (context) => runTurn(steps, agent, given, context),
  };
}

const yesesIn = ({ answers }: TurnInput) => answers.flatMap(({ questions }) => questions.filter(isYes));

/** What the card shows that asks whether the turn may run again. */
function nameCalls(agent: ExternalAgentOptions, yeses: ClosedQuestion[]): Pick<Effect, "name" | "input"> {
  const calls = yeses.map((yes) => approvedCall(yes) ?? { name: agent.name, input: yes.text });
  if (calls.length < 2) return calls[0] ?? { name: agent.name, input: {} };
  return { name: [...new Set(calls.map(({ name }) => name))].join(", "), input: calls };
}

function approvedCall(yes: ClosedQuestion | undefined): { name: string; input: Json } | undefined {
  if (yes?.kind !== "approval") return undefined;
  return { name: yes.tool, input: yes.answer ? yes.answer.input : yes.input };
}

/** Whoever had to say yes the first time has to say it again. */
function allApproversOf(yeses: ClosedQuestion[]): Approvers[] | undefined {
  const distinct = new Map(yeses.map(approversOf).map((approvers) => [canonicalJson(approvers), approvers]));
  return distinct.size ? [...distinct.values()] : undefined;
}

async function runTurn(
  steps: Steps,
  agent: ExternalAgentOptions,
  given: TurnInput,
  context: EffectContext,
): Promise<EffectResult> {
  const { path, message, answers } = given;
  const { signal } = context;
  const turnId = turnIdOf(steps, path);
  const typedCount = typedInstead(steps, path).length;
  const approvedIds = answers.filter(({ approved }) => approved).map(({ id }) => id);
  let memory = recall(steps);
  if (approvedIds.length) memory = { ...memory, started: approvedIds };
  await steps.remember(toMemoryJson(memory));

  const saveCount = memory.delivered?.turnId === turnId ? memory.delivered.saveCount : 0;
  const display = new TurnDisplay(steps, path, given.waitingCalls, saveCount);
  if ((steps.recorded(path)?.starts?.length ?? 0) > 1) await display.clearUnsavedMessages();
  signal.throwIfAborted();
  display.resume(answers);
  signal.addEventListener("abort", () => display.close());
  let hasEnded = false;
  const turn: ExternalTurn = {
    ...steps.info,
    message,
    answers,
    state: structuredClone(memory.state),
    threadId: memory.threadId,
    turnId,
    signal,
    text(delta) {
      // Text past the limit is no sign of life, so a turn that would never stop talking times out.
      if (!display.isMessageFull) context.progress();
      display.text(delta);
    },
    tool(call) {
      context.progress();
      display.tool(call);
    },
    once(callId, fn) {
      display.leaveUnreported(callId);
      return runOnce(context, given, { callId, ...display.call(callId) }, fn);
    },
    async save(state, { delivered = false } = {}) {
      if (hasEnded || signal.aborted) return;
      context.progress();
      memory = { ...memory, state: toStorable(state) };
      if (delivered) {
        const saved = { turnId, saveCount: display.keepMessages(), typedCount };
        memory = { threadId: memory.threadId, state: memory.state, delivered: saved };
      }
      await steps.remember(toMemoryJson(memory));
    },
  };

  try {
    const result = await agent.turn(turn);
    if (typeof result !== "object" || result === null || typeof (result.text ?? "") !== "string") {
      throw new AskbackError(
        "bad_turn",
        `The turn of "${agent.name}" must return an object, such as { text } or { interrupts }.`,
      );
    }
    const interrupts = readInterrupts(agent.name, result.interrupts ?? [], steps);
    const state = result.state === undefined ? memory.state : toStorable(result.state);
    if (result.text && !display.hasText) display.text(result.text);
    const openCalls = display.close();
    if (interrupts.length) for (const [, callPath] of openCalls) steps.showCall(callPath, { waiting: true });

    const text = context.cutReply(result.text ?? display.lastText);
    const stop = result.stop === true;
    const outcome: ExternalOutcome = { text, interrupts, openCalls, stop };
    const next = stop ? { ...memory, state } : { threadId: memory.threadId, state, open: interrupts };
    return {
      value: asStored(outcome) as unknown as Json,
      usage: readUsage(result.usage),
      memory: toMemoryJson(next),
    };
  } finally {
    hasEnded = true;
    display.close();
  }
}

async function runOnce<T>(
  context: EffectContext,
  given: TurnInput,
  { callId, name = callId, input = {} }: { callId: string; name?: string; input?: Json },
  fn: () => T | Promise<T>,
): Promise<T> {
  const own = given.answers.find(({ id }) => id === callId)?.questions.filter(isYes) ?? [];
  const end = await context.once(keyedPath(`${given.path}/once`, callId), {
    ...(approvedCall(own[0]) ?? { name, input }),
    approvers: allApproversOf(own.length ? own : yesesIn(given)),
    execute: async () => ({ value: toToolOutput(await fn()) }),
  });
  if ("refusal" in end) {
    const message = `${MAY_HAVE_HAPPENED} It was not run again. ${refusalText(end.refusal)}`;
    throw new AskbackError(INTERRUPTED, message);
  }
  if ("error" in end) throw new AskbackError(end.error.code, end.error.message);
  return structuredClone(end.value) as T;
}

function readUsage(usage: Partial<Usage> | undefined): Usage | undefined {
  return (
    usage && { inputTokens: Number(usage.inputTokens) || 0, outputTokens: Number(usage.outputTokens) || 0 }
  );
}
