import type { Json } from "../../json";
import type { AgentSettings, RunInfo } from "../../protocol/agent";
import type { ToolItem, Usage } from "../../protocol/types";
import type { ClosedQuestion, QuestionInput } from "../../question/types";

export interface ExternalAgentOptions<State = Json, Data = Json> extends AgentSettings {
  /** A turn that delivered a yes may run again after a failure without asking, because it repeats no effect. */
  repeatable?: boolean;
  /** Lets your agent work until it is done, or until it needs a person. */
  turn(
    turn: ExternalTurn<State, Data>,
  ): ExternalTurnResult<State, Data> | Promise<ExternalTurnResult<State, Data>>;
}

export interface ExternalTurn<State = Json, Data = Json> extends RunInfo {
  /** What the person wrote: on a run's first turn, and when they typed instead of letting the agent go on. */
  message: string | undefined;
  /** The last turn's interrupts, all closed. On a run's first turn, those that an earlier run left open, as cancelled. */
  answers: ExternalAnswer<Data>[];
  /** The last that was returned or saved in this chat, also by an earlier run. */
  state: State | undefined;
  /** A UUID for this user, chat, agent and place in a workflow. It changes when the chat is erased. */
  threadId: string;
  /** Unique, and the same if this turn runs again. */
  turnId: string;
  signal: AbortSignal;
  /** Streams the reply. It is a sign of life too, also with `""`. */
  text(delta: string): void;
  /** Shows a tool call, or updates the one with that id. Each call counts towards `pauseAfter`. */
  tool(call: ExternalCall): void;
  /** Runs `fn` once for this id, however often this turn runs, and gives its result as JSON would. */
  once<T>(callId: string, fn: () => T | Promise<T>): Promise<T>;
  /**
   * Keeps the state now, so that a turn which fails or dies can go on from here. `delivered` says that the state
   * holds the message and the answers, and that the approved calls have ended: the turn then runs again unasked,
   * and gets neither.
   */
  save(state: State, options?: { delivered?: boolean }): Promise<void>;
}

export interface ExternalCall {
  id: string;
  /** Like `input`, it may be left out of an update. */
  name?: string;
  title?: string;
  input?: unknown;
  /** A call that is still `running` when its turn ends with interrupts is shown as waiting. @default "running" */
  status?: ToolItem["status"];
  /** With the status `failed` or `skipped`, the reason. That of a failure goes to `onError` and `formatError`. */
  output?: unknown;
}

export interface ExternalTurnResult<State = Json, Data = Json> {
  /** Stored as JSON. Left out, the state stays as it is. */
  state?: State;
  /** The agent's text. By default, what it streamed last. */
  text?: string;
  usage?: Usage;
  /** The next turn starts when all of these have closed. With none, the agent is done. */
  interrupts?: ExternalInterrupt<Data>[];
  /** Ends the run as `stopped`, for answers that cannot be delivered. The next run gets them as cancelled. */
  stop?: boolean;
}

export type ExternalInterrupt<Data = Json> = {
  id: string;
  /** Your own JSON. It comes back with the answer, and never reaches a browser. */
  data?: Data;
  /** By default `askUserTimeoutMs`, and none for an approval or a review. */
  timeoutMs?: number | null;
  /** In epoch milliseconds. Its questions time out by then, however often they are extended. */
  notAfter?: number;
} & (
  | { question: QuestionInput; askUser?: undefined }
  /** The raw arguments of a model's `ask_user` call, as text or parsed. */
  | { askUser: unknown; question?: undefined }
);

export interface ExternalAnswer<Data = Json> {
  id: string;
  data: Data | undefined;
  /**
   * One for `question`. For `askUser` there may be several, or none if the arguments could not be read. Where a
   * form's schema was not a flat object, `answer` is the JSON value that fits it.
   */
  questions: ClosedQuestion[];
  /** It is an approval or a review, and a person said yes. After an edit, the question's `answer` has the input. */
  approved: boolean;
  /** What to tell a model about it. */
  text: string;
}
