import { readAskUser } from "../../../agent/ask-user/read";
import { isRecord, type Json } from "../../../json";
import { CHAT_LIMITS } from "../../../limits";
import { defaultApprovalText } from "../../../question/default-text";
import type { Closing } from "../../../question/state";
import { outcomeText } from "../../../question/text/outcome";
import type { ClosedQuestion, Question, QuestionSpec } from "../../../question/types";
import { refusalText } from "../../../run/history/sentences";
import { isAskUser, isOpen, toolNameOf, type ToolPart, type UiMessage } from "./parts";

/** How a question closed. A message keeps no times. */
export type Outcome = Omit<Closing, "closedAt">;

/** By question id, the outcomes that no message holds yet, because their call asks something else as well. */
export type Held = ReadonlyMap<string, Outcome>;

/** The result of an `ask_user` call: `text` is for the model, and `outcomes` for the receipts. */
interface AskUserOutput {
  text: string;
  outcomes: Outcome[];
}

/** The whole chat is read for each token that streams, and its earlier parts stay the same objects. */
const readings = new WeakMap<ToolPart, ReturnType<typeof readAskUser>>();

export function readCall(part: ToolPart): ReturnType<typeof readAskUser> {
  const { input = {} } = part;
  const reading =
    readings.get(part) ?? readAskUser(typeof input === "string" ? input : JSON.stringify(input), CHAT_LIMITS);
  readings.set(part, reading);
  return reading;
}

/** What one call asks or has asked. Only in the last message can a question still be answered. */
export function questionsIn(part: ToolPart, message: UiMessage, isLast: boolean, held: Held): Question[] {
  return specsOf(part).map((spec, index) => {
    const id = `${message.id}/${part.toolCallId}/${index}`;
    const asked = { ...spec, id, batch: batchOf(part, message), agentPath: [], askedAt: 0, expiresAt: null };
    const unanswered = { status: isLast ? "pending" : "cancelled" };
    const outcome = isOpen(part) ? (held.get(id) ?? unanswered) : storedOutcome(part, spec, index);
    return { ...asked, ...outcome } as Question;
  });
}

function specsOf(part: ToolPart): QuestionSpec[] {
  if (part.approval) return part.approval.isAutomatic ? [] : [approvalOf(part)];
  const wasAsked = part.state === "input-available" || part.state === "output-available";
  if (!isAskUser(part) || !wasAsked) return [];
  const read = readCall(part);
  return "error" in read ? [] : read.questions;
}

function approvalOf(part: ToolPart): QuestionSpec<"approval"> {
  const tool = toolNameOf(part);
  return {
    kind: "approval",
    text: defaultApprovalText({ tool }),
    tool,
    title: part.title,
    reason: part.approval?.requestReason,
    input: (part.input ?? null) as Json,
    // A route that signs its approvals refuses a call whose input has changed.
    editable: false,
    interrupted: false,
  };
}

function batchOf(part: ToolPart, { id, parts }: UiMessage): string {
  const stepStart = parts.slice(0, parts.indexOf(part)).findLastIndex(({ type }) => type === "step-start");
  return `${id}/${stepStart}`;
}

function storedOutcome({ approval, output }: ToolPart, spec: QuestionSpec, index: number): Outcome {
  if (spec.kind === "approval") {
    return approval?.approved === true ? { status: "answered" } : readRefusal(approval?.reason ?? "");
  }
  const outcomes = isRecord(output) && Array.isArray(output.outcomes) ? (output.outcomes as Outcome[]) : [];
  // The app may have given the result itself, with `addToolOutput`.
  const isText = spec.kind === "ask" && typeof output === "string";
  return outcomes[index] ?? (isText ? { status: "answered", answer: output } : { status: "cancelled" });
}

/** An approval has room only for a `reason`, which the model reads. So a receipt is read back from that sentence. */
function readRefusal(reason: string): Outcome {
  for (const status of ["superseded", "declined"] as const) {
    const withFeedback = refusalText({ status, feedback: "x" } as ClosedQuestion).slice(0, -"x".length);
    if (reason.startsWith(withFeedback)) return { status, feedback: reason.slice(withFeedback.length) };
  }
  const isPlainNo = reason === "" || reason === refusalText({ status: "declined" } as ClosedQuestion);
  return { status: "declined", feedback: isPlainNo ? undefined : reason };
}

export function toOutput(questions: ClosedQuestion[]): AskUserOutput {
  const told = questions.map((question) =>
    questions.length > 1 ? `${question.text}\n${outcomeText(question)}` : outcomeText(question),
  );
  const outcomes = questions.map(({ status, answer, feedback, picked, timeZone }) => ({
    status,
    answer,
    feedback,
    picked,
    timeZone,
  }));
  return { text: told.join("\n\n"), outcomes };
}
