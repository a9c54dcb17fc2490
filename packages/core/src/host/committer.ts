import { enqueueDeliveries, eraseDeliveries, leaveDeliveries } from "../log/outbox";
import { settleOverdue } from "../log/overdue";
import { recallUntold } from "../log/recall";
import type { Transaction } from "../log/transaction";
import { execute } from "../run/execute";
import type { RunSession } from "../run/session";
import type { Claims } from "./claims";
import type { Deliverer } from "./deliveries";
import type { Leases } from "./leases";

/** Turns a decision into one append, and starts the work that the append claims. Its session makes one call at a time. */
export class Committer {
  constructor(
    private readonly session: RunSession & { isGone: boolean },
    private readonly leases: Leases,
    private readonly claims: Claims,
    private readonly deliverer: Deliverer,
  ) {}

  /** Decides again, on what the other writer stored, for as long as another writer comes first. */
  async commit<T>(decide: (tx: Transaction) => T): Promise<T> {
    const { log, runtime } = this.session;
    const settling = { isOwnLease: this.leases.isOwn, attempts: runtime.limits.attempts };
    if (log.stale) await log.read();
    for (;;) {
      const { untoldFrom } = log.work;
      if (untoldFrom && runtime.channels?.length) await recallUntold(log, untoldFrom, runtime.now());
      const tx = log.begin(runtime.now());
      // An append of its own, so that the verb then decides on a ledger that has it.
      if (settleOverdue(tx, settling)) {
        await this.#append(tx, { mayWait: true });
        continue;
      }
      const result = decide(tx);
      // What a person has just said or decided never waits behind other chats. A read adds nothing, so it may.
      if (await this.#append(tx, { mayWait: tx.events.length === 0 })) return result;
    }
  }

  /** Claims in the same append whatever the chat needs done, so that no crash can fall between the two. */
  async #append(tx: Transaction, options: { mayWait: boolean }): Promise<boolean> {
    const { session, leases } = this;
    const { log, runtime } = session;
    const { channels } = runtime;
    const claim = this.claims.claim(tx, options);
    if (channels) enqueueDeliveries(tx, channels);
    else leaveDeliveries(tx);
    if (tx.erase) eraseDeliveries(tx);
    const deliveries = channels && session.isOpen ? this.deliverer.claim(tx, options) : [];

    const hasChanged = tx.events.length > 0 || JSON.stringify(tx.work) !== JSON.stringify(log.work);
    if (!hasChanged && leases.nextRenewalAt(log.work) > tx.now) return true;
    leases.renew(tx.work, tx.now);
    let isStored = false;
    try {
      isStored = await log.append(tx);
    } finally {
      if (!isStored) for (const { makeRoom } of deliveries) makeRoom();
    }
    if (!isStored) return false;

    const { run } = log.ledger;
    if (claim && run && !session.isGone) execute(session, run, claim);
    for (const claimed of deliveries) void this.deliverer.deliver(claimed);
    return true;
  }
}
