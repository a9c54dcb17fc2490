import { AskbackError } from "../errors";
import { REPLY_TOO_LONG } from "../limits";
import { BACKGROUND_CALL_PATH, callPath, turnPath } from "../log/paths";
import { MALFORMED, type Turn } from "../log/shapes";
import type { ModelMessage } from "../models/types";
import type { Steps } from "../run/steps";
import { equip, type Equipment } from "./equipment";
import { createTurnTaker } from "./model-call";
import { handleCall } from "./tool-call";
import type { AgentDefinition } from "./types";

/** How many turns in a row may be of no use before the run fails. */
export const MOST_BAD_TURNS = 3;

/** Makes an agent's reply one for a program: it is read, and not shown. */
export interface ProgramReply {
  /** The tool that carries a structured value, and that gives it back as its result. */
  tool?: string;
  /** Reads a reply that came as text, as small models tend to send it. Gives the agent's text, or what is wrong. */
  fromText(text: string): Promise<{ text: string } | { fault: string }>;
}

/** What a turn came to. */
type Verdict =
  | { type: "final"; text: string }
  | { type: "goOn" }
  | { type: "empty" }
  /** `tell` is for a fault that the model does not learn from the recorded turn. */
  | { type: "malformed"; fault: string; tell?: boolean };

/** The agent loop. Every await is a recorded step, so running it again from the top resumes it. */
export async function runAgent(
  steps: Steps,
  agent: AgentDefinition,
  input: string,
  forProgram?: ProgramReply,
) {
  const equipment = equip(steps, agent);
  const takeTurn = createTurnTaker(steps, agent, equipment, { hidden: forProgram !== undefined });
  const followUp = await makeBackgroundCall(steps, equipment);
  // Providers refuse an empty message, and a workflow may pass one on.
  const messages: ModelMessage[] = [
    { role: "user", text: followUp ?? (input.trim() ? input : "(no input)") },
  ];
  let hasProduced = followUp !== undefined;
  let badTurns = 0;

  for (let index = 0; ; index++) {
    const path = turnPath(steps.path, index);
    const turn = await takeTurn(index, messages);
    const madeAt = steps.recorded(path)?.outcomeSeq ?? 0;
    const batch = { path, turn, madeAt, tools: equipment.tools, replyTool: forProgram?.tool };
    await Promise.all(turn.calls.map((call, n) => handleCall(steps, callPath(path, n), call, batch)));
    messages.push(...steps.messagesOf(index));

    const verdict = await judge(steps, path, turn, forProgram);
    if (verdict.type === "final") return verdict.text;
    if (verdict.type === "empty" && hasProduced) return endWithoutReply(steps, path);
    if (verdict.type === "malformed" && verdict.tell) messages.push({ role: "user", text: verdict.fault });
    if (verdict.type === "goOn") {
      hasProduced ||= turn.calls.length > 0 || turn.text.trim() !== "";
      badTurns = 0;
      continue;
    }
    // Turns from before a retry do not count, or the retry would fail without asking the model.
    if (madeAt > steps.run.startSeq) badTurns++;
    if (badTurns >= MOST_BAD_TURNS) throw tooManyBadTurns(verdict);
  }
}

/** In a run that follows up on a background approval: makes or refuses the call, and gives what to tell the model. */
async function makeBackgroundCall(steps: Steps, { tools }: Equipment): Promise<string | undefined> {
  const { background } = steps.run;
  if (!background || steps.path !== "") return undefined;
  const { call, callId } = background;
  const path = BACKGROUND_CALL_PATH;
  await handleCall(steps, path, call, { path, turn: { text: "", calls: [call] }, madeAt: 0, tools, callId });
  return steps.followUpText();
}

async function judge(steps: Steps, path: string, turn: Turn, forProgram?: ProgramReply): Promise<Verdict> {
  if (turn.calls.length) return judgeCalls(steps, path, turn, forProgram?.tool);
  if (turn.cut) return { type: "goOn" };
  if (turn.correction) return { type: "malformed", fault: turn.correction };
  if (!forProgram) return turn.text.trim() ? { type: "final", text: turn.text } : { type: "empty" };
  const read = await steps.callApp("a reply's schema", () => forProgram.fromText(turn.text));
  return "text" in read
    ? { type: "final", text: read.text }
    : { type: "malformed", fault: read.fault, tell: true };
}

function judgeCalls(steps: Steps, path: string, { calls }: Turn, replyTool: string | undefined): Verdict {
  const faults: string[] = [];
  for (const [index, { name }] of calls.entries()) {
    const outcome = steps.recorded(callPath(path, index))?.outcome;
    if (!outcome) continue;
    if (!("error" in outcome)) {
      if (name === replyTool) return { type: "final", text: JSON.stringify(outcome.value) };
    } else if (outcome.error.code === MALFORMED) faults.push(outcome.error.message);
  }
  const [fault] = faults;
  return fault !== undefined && faults.length === calls.length
    ? { type: "malformed", fault }
    : { type: "goOn" };
}

/** Models often say nothing once a tool has done the job. That is no failure, but the person must not be left guessing. */
export async function endWithoutReply(steps: Steps, turn: string): Promise<string> {
  const text = "The model finished without a reply.";
  await steps.show(`${turn}/empty`, { type: "notice", code: "empty_reply", text });
  return "";
}

export function tooManyBadTurns(last: Extract<Verdict, { type: "empty" | "malformed" }>): AskbackError {
  if (last.type === "empty") {
    const message = `The model was asked ${MOST_BAD_TURNS} times and gave no reply, so the run was ended. Retry, or check that its token limit leaves room for one.`;
    return new AskbackError("empty_reply", message, { retryable: true });
  }
  if (last.fault.startsWith(REPLY_TOO_LONG)) {
    const message = `The model's reply was too long, also after it was told so, and the run was ended. Ask for less at a time, or raise limits.replyLength.`;
    return new AskbackError("reply_too_long", message, { retryable: true });
  }
  const message = `The model sent malformed calls ${MOST_BAD_TURNS} times in a row, so the run was ended. The last fault: ${last.fault}`;
  return new AskbackError("malformed_calls", message, { retryable: true });
}
