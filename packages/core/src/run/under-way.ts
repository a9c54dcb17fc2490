import type { Role } from "./phases";

// The two kinds of thing that an execution has outstanding: code that is running, and code that waits for the log.

/** The part of a run that something belongs to. */
export interface Owner {
  isLive: boolean;
  hasEnded: boolean;
}

/** Something running that can be told to stop. */
export interface Abortable {
  scope: Owner;
  role: Role;
  abort(): void;
}

export class Running extends Set<Abortable> {
  get hasCalls(): boolean {
    return [...this].some(({ role }) => role === "call" || role === "read");
  }

  abort(isDue: (abortable: Abortable) => boolean): void {
    for (const abortable of [...this]) if (isDue(abortable)) abortable.abort();
  }
}

interface Waiter {
  scope: Owner;
  isReady(): boolean;
  resolve(): void;
}

export class Waiters extends Set<Waiter> {
  /** Lets those go on that are ready, and drops those whose scope has ended. Gives how many left. */
  release(): number {
    const leaving = [...this].filter(({ scope, isReady }) => !scope.isLive || isReady());
    for (const waiter of leaving) {
      this.delete(waiter);
      if (waiter.scope.isLive) waiter.resolve();
    }
    return leaving.length;
  }
}
