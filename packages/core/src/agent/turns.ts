import type { Json } from "../json";
import type { Ledger, Run } from "../log/ledger";
import type { Outcome } from "../log/records";
import { approvalPath } from "../log/runs";
import type { ModelMessage, ModelToolCall } from "../models/types";
import { outcomeText } from "../question/text/outcome";
import type { ClosedQuestion, Question, QuestionSpec } from "../question/types";
import { askedAt } from "../run/recorded-ask";

// How recorded steps read to a model. The loop and the history of later runs share this, so a run that was
// cut short anywhere still gives one result for each call.

export interface Call extends ModelToolCall {
  /** Why the arguments could not be read. */
  fault?: string;
  /** For `ask_user`: what the arguments came to, stored so that no deploy can change it. */
  questions?: QuestionSpec<"ask" | "form">[];
  /** It is an `ask_user` call, readable or not. */
  asks?: boolean;
}

/** The recorded outcome of a call to a model. */
export interface Turn {
  text: string;
  calls: Call[];
  providerData?: Json;
  /** The time limit ended it. */
  cut?: boolean;
}

export interface Place {
  ledger: Ledger;
  run: Run;
  path: string;
}

const CONTINUE = "The user asked you to continue. Go on from where you were.";
const CANCELLED = "Cancelled before the user answered.";
export const MAY_HAVE_HAPPENED = "The call was interrupted after it started, so it may have happened.";

export const turnPath = (path: string, turn: number) => `${path}/${turn}`;
export const callPath = (path: string, turn: number, index: number) => `${path}/${turn}/${index}`;
export const questionPath = (call: string, index: number) => `${call}/ask${index}`;

export function turnAt({ run, path }: Place, turn: number): Turn | undefined {
  const outcome = run.steps.get(turnPath(path, turn))?.outcome;
  return outcome && "value" in outcome ? (outcome.value as unknown as Turn) : undefined;
}

/** The checkpoints that held this agent between the turn before and this one. */
export function checkpointsBefore(place: Place, turn: number): Question[] {
  const { ledger, run, path } = place;
  const calls = turnAt(place, turn - 1)?.calls ?? [];
  const paths = [...calls.map((_, index) => callPath(path, turn - 1, index)), turnPath(path, turn)];
  const ids = new Set(paths.flatMap((held) => run.steps.get(held)?.heldBy ?? []));
  return [...ids].flatMap((id) => ledger.questions.get(id)?.question ?? []);
}

/** What the person said at those checkpoints. */
function notesBefore(place: Place, turn: number): string[] {
  const checkpoints = checkpointsBefore(place, turn);
  const typed = checkpoints.flatMap(({ status, feedback }) => (status === "superseded" && feedback) || []);
  if (typed.length) return typed;
  const goesOn = turnAt(place, turn - 1)?.cut && (!place.run.result || turnAt(place, turn));
  return goesOn || checkpoints.some(({ status }) => status === "answered") ? [CONTINUE] : [];
}

export function messagesOf(place: Place, turn: number): ModelMessage[] {
  const notes = notesBefore(place, turn).map((text): ModelMessage => ({ role: "user", text }));
  const reply = turnAt(place, turn);
  if (!reply || (!reply.text.trim() && !reply.calls.length)) return notes;
  const { text, calls, providerData } = reply;
  const toolCalls = calls.map(({ fault, questions, asks, ...call }) => call);
  return [
    ...notes,
    { role: "assistant", text, toolCalls, ...(providerData !== undefined && { providerData }) },
    ...calls.map((call, index): ModelMessage => {
      const text = resultOf(place, callPath(place.path, turn, index), call);
      return { role: "tool", callId: call.id, name: call.name, text };
    }),
  ];
}

function resultOf({ ledger, run }: Place, path: string, call: Call): string {
  const step = run.steps.get(path);
  const approval = askedAt(ledger, run, approvalPath(path))?.question;
  const edited = approval?.kind === "approval" && approval.answer?.input;
  const edit = edited ? `The user changed the input to ${JSON.stringify(edited)}.\n` : "";
  if (step?.outcome) return edit + outcomeAsText(step.outcome);
  if (step?.starts) return edit + MAY_HAVE_HAPPENED;
  if (!call.questions) return "Not run: the run ended before this call could start.";

  const answers = call.questions.map((_, index) => {
    const question = askedAt(ledger, run, questionPath(path, index))?.question;
    return question && question.status !== "pending" ? outcomeText(question) : CANCELLED;
  });
  const { questions } = call;
  return answers
    .map((answer, i) => (answers.length > 1 ? `${questions[i]?.text}\n${answer}` : answer))
    .join("\n\n");
}

/** Results with these codes are sentences of ours, not a tool's error. */
export const NOT_RUN = "not_run";
export const MALFORMED = "malformed_call";

function outcomeAsText(outcome: Outcome): string {
  if ("error" in outcome) return (outcome.error.code === NOT_RUN ? "" : "Error: ") + outcome.error.message;
  const { value } = outcome;
  // Some providers refuse an empty result.
  if (value === undefined || value === "") return "Done.";
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function refusalText({ status, feedback }: ClosedQuestion): string {
  if (status === "timed_out") return "No response from user (timed out)";
  if (status === "superseded") return `User replied in the chat instead: ${feedback}`;
  if (status === "cancelled") return CANCELLED;
  return feedback ? `User rejected the call. Feedback: ${feedback}` : "User rejected the call.";
}

/** The runs before this one, as the outermost agent sees them. */
export function historyBefore(ledger: Ledger, current: Run): ModelMessage[] {
  const messages: ModelMessage[] = [];
  for (const run of ledger.runs) {
    if (run === current) break;
    const place = { ledger, run, path: "" };
    messages.push({ role: "user", text: run.input });
    if (!turnAt(place, 0) && run.result?.status === "completed" && run.result.text.trim()) {
      messages.push({ role: "assistant", text: run.result.text, toolCalls: [] });
    }
    for (let turn = 0; turn === 0 || turnAt(place, turn - 1); turn++)
      messages.push(...messagesOf(place, turn));
  }
  return messages;
}

/** Some providers refuse a user message straight after a tool result. */
export function bridged(messages: ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message, index): ModelMessage | ModelMessage[] =>
    message.role === "user" && messages[index - 1]?.role === "tool"
      ? [{ role: "assistant", text: "Understood.", toolCalls: [] }, message]
      : message,
  );
}
