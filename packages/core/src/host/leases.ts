import type { Work } from "../log/records";
import { earliest } from "../log/write";
import type { Job } from "../run/session";

/** This process's jobs in one chat, and the leases that they hold. */
export class Leases {
  /** By the name under which each holds its leases. */
  readonly jobs = new Map<string, Job>();

  constructor(private readonly leaseMs: number) {}

  isOwn = (holder: string): boolean => this.jobs.has(holder);

  /** When a lease that is taken or renewed now runs out. */
  endFrom(now: number): number {
    return now + this.leaseMs;
  }

  /** Only when it is due: each move of a lease also moves the chat in the store's index of deadlines. */
  renew(work: Work, now: number): void {
    if (this.nextRenewalAt(work) > now) return;
    for (const lease of Object.values(work.leases)) {
      if (this.isOwn(lease.holder)) lease.until = this.endFrom(now);
    }
  }

  /** After a third of its time, so that a lease outlasts two renewals that fail. */
  nextRenewalAt(work: Work): number {
    const own = Object.values(work.leases).filter(({ holder }) => this.isOwn(holder));
    return earliest(own.map(({ until }) => until)) - (this.leaseMs * 2) / 3;
  }

  /** When the first lease of another process runs out. */
  nextLapseAt(work: Work): number {
    const others = Object.values(work.leases).filter(({ holder }) => !this.isOwn(holder));
    return earliest(others.map(({ until }) => until));
  }
}
