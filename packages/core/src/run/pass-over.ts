import type { PassedOver } from "../log/records";

// During a deploy, old and new servers share a store, and a run may need an agent or a tool that only some have.

/** How long a run waits for a server that has what it needs. Then it fails. */
const PATIENCE_MS = 60_000;

/** When a host that lacks what the run needs stops waiting for another. */
export const givesUpAt = ({ since }: PassedOver) => since + PATIENCE_MS;

/** The earliest time at which this host may take the run up. */
export function claimableAt(passedOver: PassedOver | undefined, hostId: string): number {
  return passedOver?.hosts.includes(hostId) ? givesUpAt(passedOver) : 0;
}

export function passOver(earlier: PassedOver | undefined, hostId: string, now: number): PassedOver {
  return { since: earlier?.since ?? now, hosts: [...(earlier?.hosts ?? []), hostId] };
}
