import { audienceOf } from "../protocol/access";
import { findQuestion } from "../protocol/reducer";
import type { ChatState } from "../protocol/types";
import type { Question } from "../question/types";
import type { Write } from "../stores/types";
import { titleOf } from "./ledger";
import { RUN_LEASE, type Delivery, type Work } from "./records";
import type { Transaction } from "./transaction";

export const needsOwner = (state: ChatState, work: Work) =>
  !!state.activeRun?.working && !work.leases[RUN_LEASE];

export const earliest = (times: (number | null)[]) =>
  times.reduce<number>((least, time) => Math.min(least, time ?? Infinity), Infinity);

/** A channel hears of a close only after it has heard of the opening. */
export const nextDeliveries = ({ outbox }: Work): Delivery[] =>
  outbox.filter(
    (delivery) =>
      delivery ===
      outbox.find((d) => d.channel === delivery.channel && d.question.id === delivery.question.id),
  );

/** The question as the append leaves it, also where the append goes on to erase it. */
export function questionAfter(tx: Transaction, id: string): Question | undefined {
  const kept = findQuestion(tx.state, id);
  if (kept) return kept;
  const event = tx.events.findLast((event) => event.type === "changed" && event.id === id);
  const before = tx.ledger.questions.get(id)?.question;
  return event?.type === "changed" && before ? ({ ...before, ...event.change } as Question) : undefined;
}

/** All that a store needs to know of an append, so that it never has to read an event. */
export function toWrite(tx: Transaction): Write {
  const { state, work, events, key } = tx;
  const wakeAt = earliest([
    needsOwner(state, work) ? tx.now : null,
    ...state.pending.map(({ expiresAt }) => expiresAt),
    ...Object.values(work.leases).map(({ until }) => until),
    ...nextDeliveries(work).map(({ dueAt }) => dueAt),
  ]);
  const write: Write = {
    head: { rev: tx.head.rev + 1, seq: tx.head.seq + events.length, work: JSON.stringify(work) },
    events,
    wakeAt: wakeAt === Infinity ? null : Math.ceil(wakeAt),
    questions: [],
  };
  if (tx.erase) {
    return { ...write, erase: true, events: events.slice(events.findIndex(({ type }) => type === "erased")) };
  }

  const touched = new Set<string>();
  let listed = false;
  for (const event of events) {
    if (event.type === "opened") touched.add(event.question.id);
    if (event.type === "changed") touched.add(event.id);
    listed ||= ["opened", "changed", "started", "run", "ended"].includes(event.type);
    listed ||= event.type === "item" && event.item.type === "message" && event.item.role === "user";
  }
  for (const id of touched) {
    const question = findQuestion(state, id);
    if (question) write.questions.push({ audience: audienceOf(question, key), question });
  }
  if (listed) {
    const [first] = state.items;
    const opening =
      first?.type === "message" ? first.text : first?.type === "question" ? first.question.text : "";
    write.summary = { title: tx.ledger.title || titleOf(opening), status: state.status, updatedAt: tx.now };
  }
  return write;
}
