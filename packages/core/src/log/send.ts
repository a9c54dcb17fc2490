import { AskbackError } from "../errors";
import { randomId } from "../id";
import { asStored, type Json } from "../json";
import { isSupersedable, mayAnswer } from "../protocol/access";
import type { RunInfo } from "../protocol/agent";
import type { MessageItem, User } from "../protocol/types";
import { secretFieldsOf } from "../question/secrets";
import { runIdIn } from "./paths";
import { closeQuestion } from "./questions";
import type { RunRequest } from "./records";
import { startRun } from "./runs";
import type { Transaction } from "./transaction";

export interface Message extends Pick<RunRequest, "canAsk" | "unattended" | "askUserTimeoutMs"> {
  id: string;
  text: string;
  page?: Json;
  /** The questions that the sender had been shown. Absent means all. */
  supersedes?: string[];
}

interface Sending {
  /** The agent that would run the message. Absent in a chat with no agent. */
  agent: string | undefined;
  maxQueued: number;
  /** What has the message's id in the archive, if anything. */
  archived?: "message" | "other";
}

/** A message closes the questions that it was typed instead of. With none, it starts a run, or is queued for one. */
export function send(tx: Transaction, user: User, message: Message, sending: Sending): void {
  const { agent, maxQueued, archived } = sending;
  const { id, text, supersedes } = message;
  if (archived === "message" || tx.ledger.positions.messages.has(id)) return;
  if (archived || tx.item(id) || isReservedId(tx, id)) {
    throw new AskbackError("bad_request", "That message id belongs to another item. Use a new id.");
  }
  const answerable = tx.state.pending.filter((question) => mayAnswer(user, question, tx.key));
  if (answerable.some((question) => secretFieldsOf(question).length > 0)) {
    const reason =
      "A form waits for a secret, and a message might hold it, so this one was not sent. Fill the form in, or skip it.";
    throw new AskbackError("secret_pending", reason);
  }

  const superseded = answerable.filter(
    (question) => isSupersedable(question) && (supersedes?.includes(question.id) ?? true),
  );
  if (!superseded.length && agent !== undefined) return requestRun(tx, user, message, agent, maxQueued);
  for (const question of superseded) {
    closeQuestion(tx, question.id, { status: "superseded", feedback: text, closedBy: user.id || undefined });
  }
  showMessage(tx, message, "done", tx.state.activeRun?.id);
}

function requestRun(tx: Transaction, user: User, message: Message, agent: string, maxQueued: number): void {
  const { run, queue } = tx.ledger;
  // After a failure a new message is what releases the queue, so it is never refused.
  if (run && queue.filter(({ background }) => !background).length >= maxQueued) {
    const reason = `${maxQueued} messages already wait in this chat, so this one was not sent. Wait for the run, or cancel it.`;
    throw new AskbackError("too_many_queued", reason);
  }
  const { id, text, page, canAsk, unattended, askUserTimeoutMs } = message;
  const info = asStored({
    chatId: tx.key.chatId,
    userId: user.id || undefined,
    context: user.context,
    page,
  }) as RunInfo;
  const request = {
    runId: randomId(),
    messageId: id,
    input: text,
    userName: user.name ?? undefined,
    canAsk,
    unattended,
    askUserTimeoutMs,
    info,
  };
  if (!run && tx.ledger.agent !== agent) tx.emit({ type: "agent", name: agent });
  showMessage(tx, message, run || queue.length ? "queued" : "done", request.runId);
  tx.emit({ type: "_request", request });
  if (!run) startRun(tx, queue[0] ?? request);
}

function showMessage(
  tx: Transaction,
  { id, text }: Message,
  state: MessageItem["state"],
  runId?: string,
): void {
  tx.show({ type: "message", id, role: "user", text, at: tx.now, state, runId });
}

/** A run's own items have ids that start with the run's, also those that are yet to come. */
function isReservedId({ ledger }: Transaction, id: string): boolean {
  const runId = runIdIn(id) ?? "";
  return ledger.positions.requests.has(runId) || ledger.runs.some((run) => run.runId === runId);
}
