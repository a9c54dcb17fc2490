import { changeTypeOf, type PolicyChange } from "../question/state";
import type { Question, QuestionKind } from "../question/types";
import type { Delivery, Work } from "./records";
import type { QuestionRecord } from "./run-record";
import type { Transaction } from "./transaction";

// The outbox holds what channels have yet to be told. It is stored beside the log, in the same append.

/** A delivery is given up after about this long, so news that is older is not sent late either. */
const STALE_MS = 3 * 24 * 3_600_000;

const isStale = (time: number, now: number) => time < now - STALE_MS;

/** One channel's view of one question. */
export const refKey = ({ channel, question }: Delivery) => `${question.id}:${channel}`;

/** Tells a delivery from every other of its question and channel. */
export const eventName = ({ type, vote }: Delivery) => (vote === undefined ? type : `${type}_${vote}`);

/** A channel hears of a question's events in order, so only the first of each is next. */
export function nextDeliveries({ outbox }: Work): Delivery[] {
  const first = new Map<string, Delivery>();
  for (const delivery of outbox) {
    if (delivery.channel !== null && !first.has(refKey(delivery))) first.set(refKey(delivery), delivery);
  }
  return [...first.values()];
}

/** Something that happened to a question, at the position `seq`. */
type News = Pick<Delivery, "type" | "vote" | "question" | "seq">;

const isUpdate = ({ type }: News) => type !== "opened" && type !== "closed";

/** In the append that opens, changes or closes a question, so that no crash can lose the delivery. */
export function enqueueDeliveries(
  tx: Transaction,
  channels: readonly { name: string; update?: unknown }[],
): void {
  const allNews = channels.length ? [...untoldNews(tx), ...newsOf(tx)] : [];
  delete tx.work.untoldFrom;
  tx.work.outbox = tx.work.outbox.filter(({ channel }) => channel !== null);
  for (const news of allNews) {
    const { type, vote, question, seq } = news;
    for (const { name, update } of channels) {
      if (isUpdate(news) && !update) continue;
      tx.work.outbox.push({ channel: name, type, vote, question, seq, attempts: 0, dueAt: 0 });
    }
  }
}

/** For a process that cannot know the channels: marks where a server must pick the news up. */
export function leaveDeliveries(tx: Transaction): void {
  const allNews = newsOf(tx);
  if (!allNews.length) return;
  tx.work.untoldFrom ??= allNews[0]?.seq;
  // The ledger knows where each question opened and closed, but not what came between, so updates are kept here.
  // There may never be a server to take them, so old ones go.
  tx.work.outbox = tx.work.outbox.filter(({ channel, dueAt }) => channel !== null || !isStale(dueAt, tx.now));
  for (const news of allNews.filter(isUpdate)) {
    tx.work.outbox.push({ ...news, channel: null, attempts: 0, dueAt: tx.now });
  }
}

function newsOf({ events }: Transaction): News[] {
  return events.flatMap((event): News[] => {
    const { seq } = event;
    if (event.type === "opened") return [{ type: "opened", question: { id: event.question.id }, seq }];
    if (event.type !== "changed") return [];
    const question = { id: event.id };
    const type = changeTypeOf(event.change);
    switch (type) {
      case "extension":
        return [];
      case "close":
        return [{ type: "closed", question, seq }];
      case "vote":
        return [{ type, vote: (event.change as PolicyChange).approvals?.by.length, question, seq }];
      case "reminder":
      case "escalation":
        return [{ type, question, seq }];
    }
  });
}

function untoldNews({ work: { untoldFrom, outbox }, ledger, now }: Transaction): News[] {
  if (untoldFrom === undefined) return [];
  const updates: News[] = outbox.filter(({ channel, dueAt }) => channel === null && !isStale(dueAt, now));
  const others = [...ledger.questions.values()].flatMap((record) => untoldNewsOf(record, untoldFrom, now));
  return [...updates, ...others].sort((a, b) => Number(a.seq) - Number(b.seq));
}

/** That this question opened or closed, where that was at the position `untoldFrom` or later. */
export function untoldNewsOf(record: QuestionRecord, untoldFrom: number, now: number): News[] {
  const { openedSeq, closedSeq = 0 } = record;
  const { id, closedAt = now } = record.question;
  if (isStale(closedAt, now) && openedSeq >= untoldFrom) return [];
  const news: News[] = [];
  if (openedSeq >= untoldFrom) news.push({ type: "opened", question: { id }, seq: openedSeq });
  if (closedSeq >= untoldFrom) news.push({ type: "closed", question: { id }, seq: closedSeq });
  return news;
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
