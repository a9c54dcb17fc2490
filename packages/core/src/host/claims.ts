import { randomId } from "../id";
import { RUN_LEASE } from "../log/records";
import type { Transaction } from "../log/transaction";
import { needsOwner } from "../log/write";
import type { Claim } from "../run/execution";
import { claimableAt } from "../run/pass-over";
import type { RunSession } from "../run/session";
import type { Leases } from "./leases";
import type { Slot, Slots } from "./slots";

type Chat = Pick<Transaction, "state" | "work">;

/** Decides when this process takes up one chat's run, and holds the slot of a run that it resumed. */
export class Claims {
  #slot: Slot | undefined;

  constructor(
    private readonly session: RunSession,
    private readonly leases: Leases,
    private readonly slots: Slots,
    /** Called with the slot that `waitForSlot` asked for. */
    private readonly onSlot: (slot: Slot) => void,
  ) {}

  /** When this process may take the run up. `Infinity` when there is none for it to take. */
  claimableAt({ state, work }: Chat): number {
    const { agents, hostId } = this.session.runtime;
    const isWanted = this.session.isOpen && agents.length > 0 && needsOwner(state, work);
    return isWanted ? claimableAt(work.passedOver, hostId) : Infinity;
  }

  /** Takes the run's lease in this append, if the run is to be had. One that may wait also needs a free slot. */
  claim(tx: Transaction, { mayWait }: { mayWait: boolean }): Claim | undefined {
    const { work, now } = tx;
    if (this.claimableAt(tx) > now) return undefined;
    if (mayWait) {
      this.#slot ??= this.slots.tryTake();
      if (!this.#slot) return undefined;
    }
    const claim = { holder: randomId(), passedOver: work.passedOver };
    work.leases[RUN_LEASE] = { holder: claim.holder, until: this.leases.endFrom(now) };
    delete work.passedOver;
    return claim;
  }

  /** Keeps this slot for the next claim. */
  hold(slot: Slot): void {
    if (this.#slot || !this.session.isOpen) slot();
    else this.#slot = slot;
  }

  /** Asks for the next free slot, if that is all the run lacks. */
  waitForSlot(): void {
    const { log, runtime } = this.session;
    if (!log.stale && this.claimableAt(log) <= runtime.now()) this.slots.waitFirst(this.onSlot);
  }

  /** A run that has ended, has changed hands or only waits for a person needs no slot. */
  freeSlotIfResting(): void {
    if (!this.#slot) return;
    const { state, work } = this.session.log;
    const lease = work.leases[RUN_LEASE];
    const isWorkingHere = state.activeRun?.working && lease && this.leases.isOwn(lease.holder);
    if (!isWorkingHere) this.#freeSlot();
  }

  dispose(): void {
    this.slots.stopWaiting(this.onSlot);
    this.#freeSlot();
  }

  #freeSlot(): void {
    const slot = this.#slot;
    this.#slot = undefined;
    slot?.();
  }
}
