import { AskbackError } from "../errors";
import { randomId } from "../id";
import { toJson, type Json } from "../json";
import { mayAnswer, maySee, viewerOf } from "../protocol/access";
import type { RunInfo } from "../protocol/agent";
import { findQuestion } from "../protocol/reducer";
import type { User } from "../protocol/types";
import type { AnswerResult, Issue, Question } from "../question/types";
import { checkAnswer } from "../question/validate";
import { titleOf } from "./ledger";
import { closeQuestion, extendQuestion } from "./questions";
import type { RunRequest } from "./records";
import { endRun, startRun } from "./runs";
import type { Transaction } from "./transaction";

export interface Message extends Pick<RunRequest, "canAsk" | "unattended"> {
  id: string;
  text: string;
  page?: Json;
  /** The questions that the sender had been shown. Absent means all. */
  supersedes?: string[];
}

/** `agent` is the one that would run the message, and is absent in a chat with no agent. */
export function send(
  tx: Transaction,
  user: User,
  message: Message,
  { agent, maxQueued }: { agent: string | undefined; maxQueued: number },
): void {
  const { id, text, page, supersedes, canAsk, unattended } = message;
  if (tx.ledger.messageIds.has(id)) return;
  if (tx.item(id) || isReservedId(tx, id)) {
    throw new AskbackError("bad_request", "That message id belongs to another item. Use a new id.");
  }
  const item = { type: "message", id, role: "user", text, at: tx.now } as const;

  const superseded = tx.state.pending.filter(
    (question) => mayAnswer(user, question, tx.key) && (supersedes?.includes(question.id) ?? true),
  );
  if (superseded.length || agent === undefined) {
    for (const question of superseded) {
      closeQuestion(tx, question.id, {
        status: "superseded",
        feedback: text,
        closedBy: user.id || undefined,
      });
    }
    tx.show({ ...item, state: "done", ...(tx.state.activeRun && { runId: tx.state.activeRun.id }) });
    return;
  }

  const { run, queue } = tx.ledger;
  // After a failure a new message is what releases the queue, so it is never refused.
  if (run && queue.length >= maxQueued) {
    throw new AskbackError(
      "too_many_queued",
      `${maxQueued} messages already wait in this chat, so this one was not sent. Wait for the run, or cancel it.`,
    );
  }
  const info = { chatId: tx.key.chatId, userId: user.id || undefined, context: user.context, page };
  const runId = randomId();
  const request = {
    runId,
    messageId: id,
    input: text,
    canAsk,
    unattended,
    info: toJson(info) as unknown as RunInfo,
  };
  if (!run && tx.ledger.agent !== agent) tx.emit({ type: "agent", name: agent });
  tx.show({ ...item, state: run || queue.length ? "queued" : "done", runId });
  tx.emit({ type: "_request", request });
  if (!run) startRun(tx, queue[0] ?? request);
}

/** A run's own items have ids that start with the run's, also those that are yet to come. */
function isReservedId({ ledger }: Transaction, id: string): boolean {
  const separator = id.search(/[/:]/);
  return separator > 0 && ledger.runIds.has(id.slice(0, separator));
}

export type Decision =
  /** `issues` are those of an edited input, found beforehand because a tool's schema may be async. */
  | { verb: "answer"; value: unknown; timeZone?: string; issues?: Issue[] }
  | { verb: "decline"; feedback?: string }
  | { verb: "extend" };

export function decide(tx: Transaction, user: User, id: string, decision: Decision): AnswerResult {
  const stored = tx.ledger.questions.get(id)?.question;
  if (!stored || !maySee(user, stored, tx.key)) return { ok: false, reason: "unknown" };
  const question = viewerOf(user, tx.key).question(stored);
  if (question.status !== "pending") return { ok: false, reason: "closed", question };
  if (question.canAnswer === false) return { ok: false, reason: "forbidden", question };

  const closedBy = user.id || undefined;
  if (decision.verb === "extend") extendQuestion(tx, id);
  else if (decision.verb === "decline") {
    closeQuestion(tx, id, { status: "declined", feedback: decision.feedback?.trim() || undefined, closedBy });
  } else {
    const checked = checkAnswer(question, decision.value, { timeZone: decision.timeZone });
    if (!checked.ok) return { ok: false, reason: "invalid", question, issues: checked.issues };
    if (decision.issues?.length) return { ok: false, reason: "invalid", question, issues: decision.issues };
    const { ok, ...details } = checked;
    const { answer } = details;
    const feedback =
      question.kind === "review" ? (answer as Question<"review">["answer"])?.feedback : undefined;
    closeQuestion(tx, id, { status: "answered", ...details, feedback, closedBy });
  }
  return { ok: true, question: findQuestion(tx.state, id) ?? question };
}

export function cancel(tx: Transaction): void {
  endRun(tx, { status: "cancelled" });
  for (const { id } of tx.state.pending) closeQuestion(tx, id, { status: "cancelled" });
  for (const { messageId } of tx.ledger.queue) tx.emit({ type: "drop", id: messageId });
}

export function pause(tx: Transaction): void {
  if (tx.state.activeRun?.paused === false) tx.emit({ type: "run", change: { paused: true } });
}

export function resume(tx: Transaction): void {
  if (tx.state.activeRun?.paused) tx.emit({ type: "run", change: { paused: false, working: true } });
}

export function retry(tx: Transaction): void {
  const { activeRun, lastRun } = tx.state;
  // After a switch of agent, the failed run belongs to one that the person has left.
  if (activeRun || lastRun?.status !== "failed" || tx.ledger.runs.at(-1)?.agent !== tx.ledger.agent) return;
  tx.emit({ type: "started", runId: lastRun.id });
}

export function switchAgent(tx: Transaction, name: string): void {
  cancel(tx);
  if (tx.ledger.agent !== name) tx.emit({ type: "agent", name });
}

export function rename(tx: Transaction, text: string): void {
  const title = titleOf(text);
  if (!title) throw new AskbackError("bad_request", "A title needs text that is not blank.");
  if (!tx.state.items.length) throw new AskbackError("not_found", "There is no such chat to rename.");
  if (title !== tx.ledger.title) tx.emit({ type: "_title", title });
}

/** The cancel comes first so that channels hear of it; only the last events are stored. */
export function erase(tx: Transaction, firstAgent: string): void {
  if (!tx.head.seq) return;
  cancel(tx);
  tx.erase = true;
  tx.emit({ type: "erased" });
  tx.emit({ type: "agent", name: firstAgent });
}
