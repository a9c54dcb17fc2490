/** Where an execution stands. Only in `live` does it start anything new. */
export type Phase =
  | "live"
  /** The run is to end as `stopped`, once its running calls have finished. */
  | "stopping"
  /** The run is to go to another process, once its running calls have finished. */
  | "leaving"
  /** This process no longer has the lease. Its running calls may still store their results. */
  | "lost"
  /** The last append is under way. */
  | "ending"
  | "over";

export type PhaseEvent =
  /** The agent's function returned or threw. */
  | "finish"
  | "stop"
  | "leave"
  | "loseLease"
  /** No call is running any more. */
  | "drain"
  /** The last append is done, the run was ended elsewhere, or the process is out of time. */
  | "dispose";

const TRANSITIONS: Record<Phase, Partial<Record<PhaseEvent, Phase>>> = {
  live: { finish: "ending", stop: "stopping", leave: "leaving", loseLease: "lost", dispose: "over" },
  stopping: { leave: "leaving", loseLease: "lost", drain: "ending", dispose: "over" },
  leaving: { loseLease: "lost", drain: "ending", dispose: "over" },
  lost: { drain: "over", dispose: "over" },
  ending: { dispose: "over" },
  over: {},
};

/** `undefined` when the event means nothing in this phase. */
export const nextPhase = (phase: Phase, event: PhaseEvent) => TRANSITIONS[phase][event];

/** What kind of thing is running, which decides when it is aborted. */
export type Role =
  /** It can be done again for nothing but time, as a call to a model can. */
  | "disposable"
  /** A `readOnly` call. Its result is worth waiting for, but not worth holding up a shutdown. */
  | "read"
  /** A call with effects. */
  | "call"
  /** A workflow's signal, which a running call may have been given. */
  | "signal";

const ABORTED_ON_ENTERING: Record<Phase, Role[]> = {
  live: [],
  stopping: ["disposable"],
  leaving: ["disposable", "read"],
  lost: ["disposable"],
  ending: ["disposable", "read", "call", "signal"],
  // A suspended run comes here too, and a wait must not abort a workflow's signal.
  over: [],
};

export const isAbortedOnEntering = (phase: Phase, role: Role) => ABORTED_ON_ENTERING[phase].includes(role);
