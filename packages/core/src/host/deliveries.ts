import type { Channel, ChannelEvent } from "../channels/types";
import { messageOf, report } from "../errors";
import { randomId } from "../id";
import { toJson, type Json } from "../json";
import type { Delivery } from "../log/records";
import type { Transaction } from "../log/transaction";
import { nextDeliveries, questionAfter } from "../log/write";
import type { Session } from "./session";

/** An attempt is given up after this long, and another process may then make the next. */
const ATTEMPT_MS = 20_000;
const LONGEST_WAIT_MS = 3_600_000;
/** With waits that double from a second up to an hour, this is about three days. */
const MOST_ATTEMPTS = 84;

const refKey = ({ channel, question }: Delivery) => `${question.id}:${channel}`;

/** In the append that opens or closes the question, so that no crash can lose the delivery. */
export function enqueueDeliveries(tx: Transaction, channels: Channel[]): void {
  if (!channels.length) return;
  for (const event of tx.events) {
    const closed = event.type === "changed" && "status" in event.change ? event.id : undefined;
    const question = event.type === "opened" ? event.question : closed && questionAfter(tx, closed);
    if (!question) continue;
    for (const { name } of channels) {
      tx.work.outbox.push({
        channel: name,
        type: closed ? "closed" : "opened",
        question,
        attempts: 0,
        dueAt: 0,
      });
    }
  }
}

export function claimDeliveries(tx: Transaction): Delivery[] {
  const due = nextDeliveries(tx.work).filter(({ dueAt }) => dueAt <= tx.now);
  for (const delivery of due) {
    delivery.attempts++;
    delivery.dueAt = tx.now + ATTEMPT_MS * 1.5;
  }
  return due;
}

export async function deliver(session: Session, delivery: Delivery): Promise<void> {
  const controller = new AbortController();
  const release = session.hold(randomId(), { handOver() {}, abandon: () => controller.abort() });
  const timer = setTimeout(() => controller.abort(), ATTEMPT_MS);
  const attempt = await send(session, delivery, controller.signal).then(
    (ref) => ({ ref }),
    (error: unknown) => ({ error }),
  );
  clearTimeout(timer);

  const isLast = delivery.attempts >= MOST_ATTEMPTS;
  if ("error" in attempt) {
    const next = isLast ? "It will not be tried again" : "It will be tried again";
    report(`Channel "${delivery.channel}" did not take a question: ${messageOf(attempt.error)} ${next}.`);
  }
  const record = (tx: Transaction) => {
    const { outbox, refs } = tx.work;
    const stored = outbox.find((d) => refKey(d) === refKey(delivery) && d.type === delivery.type);
    if (!stored) return;
    if ("error" in attempt && !isLast) {
      const { retryAfterMs } = Object(attempt.error) as { retryAfterMs?: unknown };
      const backoff = Math.min(500 * 2 ** delivery.attempts, LONGEST_WAIT_MS);
      stored.dueAt = tx.now + Math.max(backoff, Number.isFinite(retryAfterMs) ? Number(retryAfterMs) : 0);
      return;
    }
    outbox.splice(outbox.indexOf(stored), 1);
    if (delivery.type === "closed") delete refs[refKey(delivery)];
    else if ("ref" in attempt && attempt.ref !== undefined) refs[refKey(delivery)] = attempt.ref;
  };
  await session.persist(record, () => session.isOpen).finally(release);
}

async function send(session: Session, delivery: Delivery, signal: AbortSignal): Promise<Json | undefined> {
  const { key, ledger, work } = session.log;
  const channel = session.runtime.channels?.find(({ name }) => name === delivery.channel);
  if (!channel) throw new Error("This server has no channel of that name.");
  const { id } = delivery.question;
  const event: ChannelEvent = {
    id: `${id}_${delivery.type}`,
    type: delivery.type,
    ...key,
    question: ledger.questions.get(id)?.question ?? delivery.question,
    ref: work.refs[refKey(delivery)],
  };
  const tooSlow = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(new Error("It gave no answer in time."))),
  );
  return toJson(await Promise.race([channel.deliver(event, { signal }), tooSlow]));
}
