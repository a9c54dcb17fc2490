import type { Json } from "../json";
import type { User } from "../protocol/types";
import type { AnswerResult, Assignee, Question } from "../question/types";

export interface ChannelEvent {
  /** The same on every attempt, so that a receiver can drop repeats. */
  id: string;
  type: "opened" | "closed";
  chatId: string;
  /** The owner of the chat. */
  userId: string;
  /** As it is now, so an `opened` that comes late may carry a closed question. */
  question: Question;
  /** What `deliver` returned for `opened`, or `update` has returned since. */
  ref?: Json;
}

/** Something that happened to a question and left it pending. */
export interface ChannelUpdate extends Omit<ChannelEvent, "type"> {
  /** A `vote` is a yes that was not yet enough. The last one comes as `closed`. */
  type: "vote" | "reminder" | "escalation";
  /** On `vote`: whose it was. By now the question may hold later ones too. */
  voter?: { id: string; name?: string; at: number };
  /** On `escalation`: whom it left. Absent if that was the owner of the chat. */
  previousAssignee?: Assignee;
}

/** The same checks as over HTTP apply to `user`. */
export interface ChannelContext {
  /** `undefined` when the question is unknown, or not this user's to see. */
  question(id: string, user: User): Promise<Question | undefined>;
  /** Never pass on a secret: for a form with a `password` field, link to the app. */
  answer(id: string, value: unknown, user: User): Promise<AnswerResult>;
  decline(id: string, feedback: string | undefined, user: User): Promise<AnswerResult>;
  /** Keeps work alive after the response has gone. */
  waitUntil(work: Promise<unknown>): void;
}

/** Another place where questions are shown and answered. */
export interface Channel {
  /** The `:name` of `POST /channels/:name`. */
  name: string;
  /**
   * Called at least once for each event, `opened` before `closed`. A rejection is tried again later, no
   * sooner than the error's `retryAfterMs` where it has one. An error with `retryable: false` is reported
   * and not tried again: throw one when waiting cannot help, as when the address is gone.
   */
  deliver(event: ChannelEvent, options: { signal: AbortSignal }): Promise<Json | void>;
  /**
   * Called at least once for each vote, reminder and escalation, in order, between `opened` and `closed`. It is
   * tried again as `deliver` is. What it returns, if anything, is the `ref` from then on.
   */
  update?(event: ChannelUpdate, options: { signal: AbortSignal }): Promise<Json | void>;
  /** Serves `POST /channels/:name`. `authorize` is not called, so this must verify the sender itself. */
  receive?(request: Request, context: ChannelContext): Promise<Response>;
}
