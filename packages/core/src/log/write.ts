import { audienceOf } from "../protocol/access";
import { findQuestion } from "../protocol/reducer";
import type { ChatState } from "../protocol/types";
import { nextDueAt } from "../question/schedule";
import type { Write } from "../stores/types";
import { withoutCopies } from "./copies";
import { nextDeliveries } from "./outbox";
import { storeWork } from "./outbox-pages";
import { RUN_LEASE, type LogEvent, type Work } from "./records";
import { isReserved } from "./reserved";
import { titleOf } from "./title";
import type { Transaction } from "./transaction";
import { wakeAtInLine } from "./wake";

/** The run has work to do, and no process is doing it. */
export const needsOwner = (state: ChatState, work: Work) =>
  !!state.activeRun?.working && !work.leases[RUN_LEASE];

export const earliest = (times: (number | null)[]) =>
  times.reduce<number>((least, time) => Math.min(least, time ?? Infinity), Infinity);

/** All that a store needs to know of an append, so that it never has to read an event. */
export function toWrite(tx: Transaction): Write {
  const { state, work, events, key, ledger } = tx;
  const dueAt = earliest([
    work.untoldFrom !== undefined ? tx.now : null,
    ...state.pending.map(nextDueAt),
    ...Object.values(work.leases).map(({ until }) => until),
    ...nextDeliveries(work).map(({ dueAt }) => dueAt),
  ]);
  const wakeAt = needsOwner(state, work) ? wakeAtInLine(Math.ceil(dueAt), tx.now) : dueAt;
  const { text, entries } = storeWork(tx);
  const write: Write = {
    head: { rev: tx.head.rev + 1, seq: tx.head.seq + events.length, work: text },
    events,
    wakeAt: wakeAt === Infinity ? null : Math.ceil(wakeAt),
    questions: [],
  };
  if (entries.size) write.entries = entries;
  if (tx.grants.length) write.grants = tx.grants;
  if (write.wakeAt === null && holdsNothing(tx)) {
    write.tombstone = true;
    // All that can be left in it is what a channel returned, and that channel is gone.
    write.head.work = "";
  }
  if (tx.erase) {
    const kept = events.slice(events.findIndex(({ type }) => type === "erased"));
    return { ...write, erase: true, events: kept, usedAt: tx.now };
  }

  write.events = withoutCopies(events, ledger.positions.lastText);
  write.removed = events.flatMap((event) => ledger.positions.replacedBy(event));

  const touched = new Set<string>();
  for (const event of events) {
    if (event.type === "opened") touched.add(event.question.id);
    if (event.type === "changed") touched.add(event.id);
  }
  for (const id of touched) {
    const question = findQuestion(state, id);
    if (question) write.questions.push({ audience: audienceOf(question, key), question });
  }
  if (events.some(changesSummary)) {
    if (isReserved(key)) write.usedAt = tx.now;
    else write.summary = { title: titleAfter(tx), status: state.status, updatedAt: tx.now };
  }
  return write;
}

/** Whether, after this append, the log says no more than which agent the chat has. */
function holdsNothing({ erase, events, isEmpty, ledger }: Transaction): boolean {
  if (erase) return true;
  return isEmpty && ledger.positions.messages.size === 0 && events.every(({ type }) => type === "agent");
}

/** Whether the chat's line in the list of chats may read differently after this event. */
function changesSummary(event: LogEvent): boolean {
  if (event.type === "item") return event.item.type === "message" && event.item.role === "user";
  return ["opened", "changed", "started", "run", "ended", "_title"].includes(event.type);
}

function titleAfter({ events, ledger, state }: Transaction): string {
  const renaming = events.findLast((event) => event.type === "_title");
  const title = renaming?.title ?? (ledger.title || ledger.firstQuestion);
  if (title) return title;
  const [first] = state.items;
  if (first?.type === "message") return titleOf(first.text);
  return first?.type === "question" ? titleOf(first.question.text) : "";
}
