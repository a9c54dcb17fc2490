import type { Question, QuestionKind } from "../question/types";
import type { Delivery, Work } from "./records";
import type { Transaction } from "./transaction";

// The outbox holds what channels have yet to be told. It is stored beside the log, in the same append.

/** A delivery is given up after about this long, so news that is older is not sent late either. */
const STALE_MS = 3 * 24 * 3_600_000;

/** One channel's view of one question. */
export const refKey = ({ channel, question }: Delivery) => `${question.id}:${channel}`;

/** A channel hears of a close only after it has heard of the opening. */
export function nextDeliveries({ outbox }: Work): Delivery[] {
  const first = new Map<string, Delivery>();
  for (const delivery of outbox) {
    if (!first.has(refKey(delivery))) first.set(refKey(delivery), delivery);
  }
  return [...first.values()];
}

interface News {
  type: Delivery["type"];
  id: string;
  seq: number;
}

/** In the append that opens or closes a question, so that no crash can lose the delivery. */
export function enqueueDeliveries(tx: Transaction, channels: readonly { name: string }[]): void {
  const news = channels.length ? [...untoldNews(tx), ...newsOf(tx)] : [];
  delete tx.work.untoldFrom;
  for (const { type, id } of news) {
    for (const { name } of channels) {
      tx.work.outbox.push({ channel: name, type, question: { id }, attempts: 0, dueAt: 0 });
    }
  }
}

/** For a process that cannot know the channels: marks where a server must pick the news up. */
export function leaveDeliveries(tx: Transaction): void {
  const [first] = newsOf(tx);
  if (first) tx.work.untoldFrom ??= first.seq;
}

function newsOf({ events }: Transaction): News[] {
  return events.flatMap((event): News[] => {
    const { seq } = event;
    if (event.type === "opened") return [{ type: "opened", id: event.question.id, seq }];
    return event.type === "changed" && "status" in event.change
      ? [{ type: "closed", id: event.id, seq }]
      : [];
  });
}

function untoldNews({ work: { untoldFrom }, ledger, now }: Transaction): News[] {
  if (untoldFrom === undefined) return [];
  const news: News[] = [];
  for (const [id, { question, openedSeq, closedSeq = 0 }] of ledger.questions) {
    const isStale = (question.closedAt ?? now) < now - STALE_MS;
    if (isStale && openedSeq >= untoldFrom) continue;
    news.push({ type: "opened", id, seq: openedSeq }, { type: "closed", id, seq: closedSeq });
  }
  return news.filter(({ seq }) => seq >= untoldFrom).sort((a, b) => a.seq - b.seq);
}

/** For an append that erases the chat: channels still hear of each close, but nothing of what was asked. */
export function eraseDeliveries(tx: Transaction): void {
  delete tx.work.untoldFrom;
  tx.work.outbox = tx.work.outbox.filter(({ type }) => type === "closed");
  for (const delivery of tx.work.outbox) {
    const question = tx.ledger.questions.get(delivery.question.id)?.question ?? delivery.question;
    if ("kind" in question) delivery.question = withoutContent(question as Question, tx.now);
  }
}

const EMPTY: Record<QuestionKind, { fields: object; answer?: unknown }> = {
  ask: { fields: { choices: [], multiple: false, allowFreeform: true }, answer: "" },
  form: { fields: { schema: { type: "object", properties: {} } }, answer: {} },
  checkpoint: { fields: { reason: "tool_calls", toolCalls: 0, activeMs: 0 } },
  approval: { fields: { tool: "", input: null, editable: false, interrupted: false } },
  review: { fields: { title: "" } },
};

function withoutContent(question: Question, now: number): Question {
  const { id, kind, askedAt, closedAt = now } = question;
  // The ledger is from before this append, which cancels whatever was pending.
  const status = question.status === "pending" ? "cancelled" : question.status;
  const answer = status === "answered" ? EMPTY[kind]?.answer : undefined;
  const closed = { id, kind, text: "", agentPath: [], askedAt, expiresAt: null, status, closedAt, answer };
  return { ...closed, ...EMPTY[kind]?.fields } as unknown as Question;
}
