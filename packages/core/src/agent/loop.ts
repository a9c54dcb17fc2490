import { AskbackError } from "../errors";
import { noticeUnattended } from "../log/questions";
import type { ModelMessage, ModelTool } from "../models/types";
import { jsonSchemaOf } from "../question/schema";
import { passGate, untilUnpaused } from "../run/gate";
import type { Scope } from "../run/scope";
import { askUserTool } from "./ask-user/tool";
import { callModel } from "./model-call";
import { handleCall } from "./tool-call";
import type { Turn } from "./turns";
import {
  bridged,
  callPath,
  checkpointsBefore,
  historyBefore,
  MALFORMED,
  messagesOf,
  turnAt,
  turnPath,
} from "./turns";
import type { AgentOptions } from "./types";

const MOST_BAD_STEPS = 3;

/** Makes an agent end with a validated value instead of words. */
export interface StructuredReply {
  /** The tool that carries the value, and that gives it back as its result. */
  tool?: string;
  /** Reads a value that came as text, as small models tend to send it. Gives its JSON, or what is wrong. */
  fromText(text: string): Promise<{ json: string } | { fault: string }>;
}

/** The agent loop. Every await is a recorded step, so running it again from the top resumes it. */
export async function runAgent(
  scope: Scope,
  agent: AgentOptions,
  input: string,
  structured?: StructuredReply,
) {
  const { ledger, run, path } = scope;
  const place = { ledger, run, path };
  const messages: ModelMessage[] = [
    ...(scope.isRoot ? historyBefore(ledger, run) : []),
    // Providers refuse an empty message, and a workflow may pass one on.
    { role: "user", text: input.trim() ? input : "(no input)" },
  ];
  let badSteps = 0;

  for (let turn = 0; ; turn++) {
    if (!turnAt(place, turn)) await takeTurn(scope, agent, turn, messages, !!structured);
    const { text, calls, cut } = turnAt(place, turn) as Turn;
    const madeAt = scope.step(turnPath(path, turn))?.outcomeSeq ?? 0;
    const batch = {
      madeAt,
      tools: agent.tools ?? {},
      asks: calls.some((call) => call.asks),
      hidden: structured?.tool,
    };
    await Promise.all(
      calls.map((call, index) => handleCall(scope, callPath(path, turn, index), call, batch)),
    );
    messages.push(...messagesOf(place, turn));

    const outcomes = calls.map((_, index) => scope.step(callPath(path, turn, index))?.outcome);
    let faults = outcomes.map((o) =>
      o && "error" in o && o.error.code === MALFORMED ? o.error.message : "",
    );
    const reply = outcomes.find(
      (o, index) => o && !("error" in o) && calls[index]?.name === structured?.tool,
    );
    if (reply && "value" in reply) return JSON.stringify(reply.value);
    if (!calls.length && !cut) {
      if (!structured) return text;
      const read = await scope.attend("a reply's schema", () => structured.fromText(text));
      if ("json" in read) return read.json;
      messages.push({ role: "user", text: read.fault });
      faults = [read.fault];
    }

    // Steps from before a retry do not count, or the retry would fail without asking the model.
    badSteps = madeAt > run.startSeq && faults.length && faults.every(Boolean) ? badSteps + 1 : 0;
    if (badSteps >= MOST_BAD_STEPS) {
      const message = `The model sent malformed calls ${badSteps} times in a row, so the run was ended. The last fault: ${faults[0]}`;
      throw new AskbackError("malformed_calls", message, { retryable: true });
    }
  }
}

async function takeTurn(
  scope: Scope,
  agent: AgentOptions,
  turn: number,
  earlier: ModelMessage[],
  quiet: boolean,
) {
  const { ledger, run } = scope;
  const place = { ledger, run, path: scope.path };
  const path = turnPath(scope.path, turn);
  const wasContinued = () =>
    checkpointsBefore(place, turn).some(({ status }) => status === "answered" || status === "superseded");
  await passGate(scope, path, { timed: () => !wasContinued() });

  const { instructions: given, model } = agent;
  const instructions =
    typeof given === "function" ? await scope.attend("instructions", () => given(scope.info)) : given;
  const tools: ModelTool[] = Object.entries(agent.tools ?? {}).map(([name, { description, input }]) => ({
    name,
    description,
    parameters: jsonSchemaOf(input),
  }));
  if (agent.humanInput ?? run.canAsk) {
    if (!run.unattended) tools.push(askUserTool);
    else if (run.unattended === "inferred") await scope.write(noticeUnattended);
  }
  // A pause may have come while `instructions` ran.
  await untilUnpaused(scope);
  const request = { instructions, messages: bridged([...earlier, ...messagesOf(place, turn)]), tools };
  await callModel(scope, path, { model, request, mayFinish: wasContinued(), quiet });
}
