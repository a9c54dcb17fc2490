import type { ErrorContext } from "../errors";
import type { ChangeListener, ChatLog } from "../log/chat-log";
import type { Transaction } from "../log/transaction";
import type { Runtime } from "./runtime";
import type { Secrets } from "./secrets";

/** Something in this process that holds a lease, or that must finish before the process may go. */
export interface Job {
  /** It is asked to finish soon. */
  handOver(): void;
  /** It is out of time. */
  abandon(): void;
}

/** What a run needs from the process that hosts it. host/session.ts implements it. */
export interface RunSession {
  readonly runtime: Runtime;
  readonly log: ChatLog;
  readonly secrets: Secrets;
  /** False once the process has begun to shut down. */
  readonly isOpen: boolean;
  /** Until the returned function is called, leases whose holder is `id` are renewed. */
  startJob(id: string, job: Job): () => void;
  /** Calls the listener after every change to the log, and when the session goes. */
  subscribe(listener: ChangeListener): () => void;
  /** Waits until the log or the jobs make `isDone` true. Also resolves when the session goes. */
  until(isDone: () => boolean): Promise<void>;
  /** One append for a person's verb. It reads first, since "nothing to do" on an old copy would go unchecked. */
  act<T>(decide: (tx: Transaction) => T): Promise<T>;
  /**
   * One append for work in the background, which has no caller to tell. It outlasts a store that is down, for as
   * long as `keepTrying` says. A write that failed may have been stored, so `decide` must look before it adds.
   */
  persist<T>(decide: (tx: Transaction) => T, keepTrying?: () => boolean): Promise<T | undefined>;
  /** Tries `task` again while the store is down. `undefined` once the session has gone, or `keepTrying` says no. */
  outlastOutage<T>(task: () => Promise<T>, keepTrying: () => boolean): Promise<T | undefined>;
  report(error: unknown, source: ErrorContext["source"]): void;
}
