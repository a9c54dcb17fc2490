import type { Channel } from "../channels/types";
import { AskbackError, messageOf } from "../errors";
import { randomId } from "../id";
import { toJson, type Json } from "../json";
import { eventName, nextDeliveries, refKey } from "../log/outbox";
import type { Delivery } from "../log/records";
import type { Transaction } from "../log/transaction";
import type { Question } from "../question/types";
import type { RunSession } from "../run/session";
import type { DeliveryPace } from "./delivery-pace";

/** An attempt is given up after this long, and another process may then make the next. */
const ATTEMPT_MS = 20_000;
const LONGEST_WAIT_MS = 3_600_000;
/** With waits that double from a second up to an hour, this is about three days. */
const MOST_ATTEMPTS = 94;

/** How an attempt ended. */
type Attempt =
  | { delivery: Delivery; retryInMs: number }
  /** It arrived, or it is given up. `ref` is what the channel returned. */
  | { delivery: Delivery; ref?: Json };

interface Claimed {
  delivery: Delivery;
  /** Lets another delivery to its channel start. */
  makeRoom: () => void;
}

/** Tells channels of one chat's questions, and records how that went. */
export class Deliverer {
  /** Attempts that end together share one append. */
  readonly #unrecorded = new Set<Attempt>();
  /**
   * Keeps the chats that one outage hit from all coming back at one moment. Within a chat it is the same, so that
   * its deliveries stay together and share their appends.
   */
  readonly #jitter = 0.75 + Math.random() / 4;

  constructor(
    private readonly session: RunSession,
    private readonly pace: DeliveryPace,
  ) {}

  /** Marks the deliveries that are due as under way, so that no other process makes them meanwhile. */
  claim({ work, now }: Transaction, { mayWait }: { mayWait: boolean }): Claimed[] {
    const claimed: Claimed[] = [];
    for (const delivery of nextDeliveries(work).filter(({ dueAt }) => dueAt <= now)) {
      const channel = String(delivery.channel);
      if (mayWait && !this.pace.hasRoom(channel)) {
        delivery.dueAt = this.pace.book(channel, now);
        continue;
      }
      delivery.attempts++;
      delivery.dueAt = now + ATTEMPT_MS * 1.5;
      claimed.push({ delivery, makeRoom: this.pace.start(channel) });
    }
    return claimed;
  }

  async deliver({ delivery, makeRoom }: Claimed): Promise<void> {
    const { session } = this;
    const controller = new AbortController();
    const endJob = session.startJob(randomId(), { handOver() {}, abandon: () => controller.abort() });
    const timer = setTimeout(() => controller.abort(), ATTEMPT_MS);
    const attempt = await this.#send(delivery, controller.signal).then(
      (ref) => ({ delivery, ref }),
      (error: unknown) => this.#onFailure(delivery, error),
    );
    clearTimeout(timer);
    makeRoom();

    this.#unrecorded.add(attempt);
    const recordAll = (tx: Transaction) => {
      const attempts = [...this.#unrecorded];
      record(tx, attempts);
      return attempts;
    };
    try {
      const recorded = await session.persist(recordAll, () => session.isOpen);
      for (const done of recorded ?? []) this.#unrecorded.delete(done);
    } catch (error) {
      session.report(error, "store");
    } finally {
      this.#unrecorded.delete(attempt);
      endJob();
    }
  }

  async #send(delivery: Delivery, signal: AbortSignal): Promise<Json | undefined> {
    const channel = this.session.runtime.channels?.find(({ name }) => name === delivery.channel);
    if (!channel) throw new Error("This server has no channel of that name.");
    const tooSlow = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(new Error("It gave no answer in time."))),
    );
    return toJson(await Promise.race([this.#call(channel, delivery, signal), tooSlow]));
  }

  async #call(channel: Channel, delivery: Delivery, signal: AbortSignal): Promise<Json | void> {
    const { key, ledger, work } = this.session.log;
    const { type, vote = 0 } = delivery;
    const known = ledger.questions.get(delivery.question.id);
    const question = known?.question ?? (delivery.question as Question);
    const event = {
      id: `${question.id}_${eventName(delivery)}`,
      ...key,
      question,
      ref: work.refs[refKey(delivery)],
    };
    // `update` may have gone from the channel in a deploy since, and then there is nobody to tell.
    switch (type) {
      case "opened":
      case "closed":
        return channel.deliver({ ...event, type }, { signal });
      case "vote":
        return channel.update?.({ ...event, type, voter: question.approvals?.by[vote - 1] }, { signal });
      case "reminder":
        return channel.update?.({ ...event, type }, { signal });
      case "escalation":
        return channel.update?.({ ...event, type, previousAssignee: known?.asked.assignee }, { signal });
    }
  }

  #onFailure(delivery: Delivery, cause: unknown): Attempt {
    const { retryable, retryAfterMs } = Object(cause) as Record<string, unknown>;
    const isGivenUp = retryable === false || delivery.attempts >= MOST_ATTEMPTS;
    const next = isGivenUp ? "It will not be tried again" : "It will be tried again";
    const message = `Channel "${delivery.channel}" did not take a question: ${messageOf(cause)} ${next}.`;
    this.session.report(
      new AskbackError("delivery_failed", message, { cause, retryable: !isGivenUp }),
      "delivery",
    );
    if (isGivenUp) return { delivery };

    const backoff = Math.min(500 * 2 ** delivery.attempts, LONGEST_WAIT_MS);
    const asked = Number.isFinite(retryAfterMs) ? Number(retryAfterMs) : 0;
    return { delivery, retryInMs: Math.max(Math.round(backoff * this.#jitter), asked) };
  }
}

function record({ work, now }: Transaction, attempts: Attempt[]): void {
  const nameOf = (delivery: Delivery) => `${refKey(delivery)}:${eventName(delivery)}`;
  const byName = new Map(attempts.map((attempt) => [nameOf(attempt.delivery), attempt]));
  const remaining: Delivery[] = [];
  for (const stored of work.outbox) {
    const attempt = byName.get(nameOf(stored));
    if (!attempt) remaining.push(stored);
    else if ("retryInMs" in attempt) remaining.push({ ...stored, dueAt: now + attempt.retryInMs });
    else if (stored.type === "closed") delete work.refs[refKey(stored)];
    else if (attempt.ref !== undefined) work.refs[refKey(stored)] = attempt.ref;
  }
  work.outbox = remaining;
}
