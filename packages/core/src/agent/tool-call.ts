import { AskbackError } from "../errors";
import { approvalPath, isUnder, questionPath } from "../log/paths";
import { type Call, type Turn } from "../log/shapes";
import { parseKeepingDigits } from "../numbers";
import type { QuestionSpec } from "../question/types";
import { refusalText } from "../run/history/sentences";
import { showsSame } from "../run/same-question";
import type { Steps } from "../run/steps";
import { agentBehind } from "./agent-tool";
import { approve } from "./approval";
import type { Equipment } from "./equipment";
import { withoutOptionalNulls } from "./output/nulls";
import { malformed, notRun, type Refusal } from "./refusal";
import { runAgentCall, runCall } from "./run-call";
import { readInput } from "./tool-input";
import type { Tool } from "./types";

const DROPPED = "Not run: the user wrote a message instead of continuing.";
const GUESSED =
  "Not run: this call was chosen before the user had answered. Call it again if it is still right.";
const SKIPPED = "User declined to answer. They have just skipped this same question, so do not repeat it.";

/** What the calls of one turn share. */
interface Batch {
  path: string;
  turn: Turn;
  /** The position of the model's reply. */
  madeAt: number;
  tools: Equipment["tools"];
  /** The tool that only carries a structured reply. It is not shown. */
  replyTool?: string;
  /** For a call that an earlier run made: the `callId` that it had there. */
  callId?: string;
}

/** Takes one call of a model to its recorded end, whatever that is. Only a fault of the run itself throws. */
export async function handleCall(steps: Steps, path: string, call: Call, batch: Batch): Promise<void> {
  if (steps.recorded(path)?.outcome) return;
  const refusal = await attemptCall(steps, path, call, batch);
  if (!refusal) return;
  const { name } = call;
  const isHidden = call.asks || name === batch.replyTool;
  const shown = {
    name,
    title: (await toolNamed(batch, name))?.title,
    input: parseKeepingDigits(call.arguments).value,
  };
  await steps.refuse(path, { ...refusal, retryable: false }, isHidden ? undefined : shown);
}

async function toolNamed(batch: Batch, name: string): Promise<Tool | undefined> {
  const tools = await batch.tools();
  return Object.hasOwn(tools, name) ? tools[name] : undefined;
}

async function attemptCall(
  steps: Steps,
  path: string,
  call: Call,
  batch: Batch,
): Promise<Refusal | undefined> {
  const admission = await steps.admit(path, {
    madeAt: batch.madeAt,
    checksTime: () => true,
    droppable: true,
  });
  if (admission === "dropped") return notRun(DROPPED);
  if (call.fault) return malformed(call.fault);
  if (call.questions) return askUser(steps, path, call.questions, batch);

  const { name } = call;
  const tool = await toolNamed(batch, name);
  if (!tool) return onMissingTool(steps, path, name, batch);
  // Its approval is behind it, and its agent has steps of its own to replay.
  const agentInput = steps.recorded(path)?.agentInput;
  if (agentInput !== undefined) {
    const shown = { name, title: tool.title, input: null };
    const behind = agentBehind(tool);
    return behind
      ? runAgentCall(steps, path, { call, tool: shown, agent: behind.agent, input: agentInput })
      : notRun("The tool has changed.");
  }
  const isReply = name === batch.replyTool;
  // Beside a question, any other call is a guess at the answer.
  if (batch.turn.calls.some(({ asks }) => asks) && (!tool.readOnly || isReply)) return notRun(GUESSED);

  const { value: sent, rounded } = parseKeepingDigits(call.arguments);
  if (rounded.length) return malformed(tooManyDigits(rounded));
  const args = withoutOptionalNulls(sent, tool.input);
  const proposed = await readInput(steps, { name, tool }, args);
  if ("fault" in proposed) return malformed(`The arguments are not valid. ${proposed.fault}`);

  const callId = batch.callId ?? `${steps.run.runId}_${call.id}`;
  const verdict = await approve(steps, {
    path,
    batch: batch.path,
    call,
    callId,
    name,
    tool,
    args,
    input: proposed,
  });
  if (verdict.type === "later") return undefined;
  if (verdict.type === "refuse") return notRun(verdict.reason);
  // A checkpoint may have opened while the person decided.
  if (verdict.approvers && (await steps.admit(path, { droppable: true })) === "dropped")
    return notRun(DROPPED);
  return runCall(steps, path, { call, callId, tool, isHidden: isReply }, verdict);
}

function tooManyDigits(places: string[][]): string {
  const names = places
    .slice(0, 10)
    .map((path) => path.join("."))
    .join(", ");
  return `The arguments are not valid. ${names}: this number has too many digits to be kept exactly. Send it as a string if the tool takes one there, or tell the user.`;
}

/** A call that a person was asked about came from a tool that exists, on a server that is newer or older. */
async function onMissingTool(steps: Steps, path: string, name: string, { tools }: Batch): Promise<Refusal> {
  const question = await steps.untilClosed(approvalPath(path));
  if (question && question.status !== "answered") return notRun(`Not run. ${refusalText(question)}`);
  const step = steps.recorded(path);
  if ((question && !step?.starts) || step?.agentInput !== undefined) {
    const message = `This run has an unfinished call of "${name}", and no server has that tool. Restore it and retry, or send a new message.`;
    return steps.passOver(new AskbackError("unknown_tool", message));
  }
  return malformed(
    `There is no tool named "${name}". The tools are: ${Object.keys(await tools()).join(", ") || "none"}.`,
  );
}

async function askUser(
  steps: Steps,
  path: string,
  specs: QuestionSpec[],
  batch: Batch,
): Promise<Refusal | undefined> {
  if (specs.every((spec) => wasJustSkipped(steps, spec, batch.madeAt))) return notRun(SKIPPED);
  const options = { timeoutMs: steps.askUserTimeoutMs, batch: batch.path };
  await Promise.all(specs.map((spec, index) => steps.ask(questionPath(path, index), spec, options)));
  return undefined;
}

/** Whether this agent's own question was declined after the person last wrote, and before the model made this call. */
function wasJustSkipped({ run, path }: Steps, spec: QuestionSpec, madeAt: number): boolean {
  return run.questions.some(
    ({ question, origin, closedSeq = Infinity }) =>
      question.status === "declined" &&
      closedSeq < madeAt &&
      closedSeq > run.messageSeq &&
      isUnder(origin.path, path) &&
      showsSame(question, spec),
  );
}
