import type { ErrorContext, RunError } from "../errors";
import type { Json } from "../json";
import type { ChatLimits } from "../limits";
import type { QuestionRecord, Step } from "../log/ledger";
import type { BackgroundCall, Caveat } from "../log/records";
import type { Turn } from "../log/shapes";
import type { ModelMessage } from "../models/types";
import type { Agent, RunInfo } from "../protocol/agent";
import type { AgentItem, NoticeItem, PlanItem, ToolItem, Usage } from "../protocol/types";
import type { ClosedQuestion, Question, QuestionKind, QuestionSpec } from "../question/types";
import type { Effect, EffectEnd, ShownTool } from "./effect";
import type { ChatSoFar, ChatSoFarOptions } from "./history/chat-so-far";

export type { ChatSoFar };

/**
 * The one way for an agent to touch the engine.
 *
 * Each step has a path. A step that the log already has is not done again: it gives what was recorded. So an
 * agent is an ordinary async function, and running it again from the top resumes it. When the run is suspended,
 * stopped or handed over, whatever is awaited here never settles.
 */
export interface Steps {
  /** This agent's steps go under this path. It is empty for the outermost agent. */
  readonly path: string;
  readonly agentPath: string[];
  readonly run: RunFacts;
  /** A fresh copy each time, so that no caller can change what a replay sees. */
  readonly info: RunInfo;
  readonly limits: ChatLimits;
  /** Only with a `secretKey` may a model ask for a secret. */
  readonly hasSecretKey: boolean;
  readonly askUserTimeoutMs: number | null;

  // What the log has

  /** Its outcome holds any secrets that the app's code had put there. */
  recorded(path: string): Readonly<Step> | undefined;
  /** The paths of the recorded steps that are directly under this agent's. */
  recordedPaths(): string[];
  /** The latest question at this path, as it was first asked. */
  questionAt(path: string): Question | undefined;
  /** The position at which a question closed. */
  closedSeqOf(id: string): number | undefined;
  /** The runs before this one. Only the outermost agent has any. */
  chatSoFar(options: ChatSoFarOptions): Promise<ChatSoFar>;
  /** In a follow-up run, what the model is told of the call in place of a person's message. */
  followUpText(): string | undefined;
  /** One of this agent's turns as a model reads it: what the person said before it, the reply and its results. */
  messagesOf(turn: number): ModelMessage[];
  /** Whether the person let this agent go on from a checkpoint just before this turn. */
  wasContinued(turn: number): boolean;
  /** What the person said to the questions at or under this path, as text for a model. */
  answersUnder(path: string): string;
  /** What `remember` or an effect last kept. */
  recall(): Json | undefined;
  /** The grant by which the chat's owner always allows this agent's tool. */
  findGrant(tool: string, scope: string | undefined): Promise<{ id: string; scope?: string } | undefined>;

  // Steps

  /** Passes the budget: waits out a pause and any checkpoint, and raises one where a budget is spent. */
  admit(path: string, admission?: Admission): Promise<"admitted" | "dropped">;
  /** Waits while a checkpoint is open, and raises none. */
  waitOutCheckpoint(path: string): Promise<void>;
  /** Streams a model's reply to the chat, and records it. A failure is not recorded, so a retry asks again. */
  reply<Request extends { instructions: string }>(
    path: string,
    options: ReplyOptions<Request>,
  ): Promise<Turn>;
  /**
   * Starts an effect once. If its process died, it starts again only if it is safe to repeat or a person says so.
   */
  once(path: string, effect: Effect): Promise<EffectEnd>;
  /** Ends a step with an error, and does not run it. `tool` shows that in the chat. */
  refuse(path: string, error: RunError, tool?: ShownTool): Promise<void>;
  /** Asks a question that outlives the process. A recorded refusal stands, but a yes only for what was shown. */
  ask<K extends QuestionKind>(
    path: string,
    spec: QuestionSpec<K> & { kind: K },
    options: AskStepOptions,
  ): Promise<ClosedQuestion<K>>;
  /**
   * Asks for the approval of a call without waiting for it, and gives `undefined`: the call's step then tells the
   * model that it waits, and a later run makes it. Where that cannot be, as in a nested agent, it is `ask`.
   */
  askInBackground(
    path: string,
    spec: QuestionSpec<"approval">,
    options: BackgroundOptions,
  ): Promise<ClosedQuestion | undefined>;
  /** Waits for the question that the log has at this path, if there is one, without asking anything. */
  untilClosed(path: string): Promise<ClosedQuestion | undefined>;
  /** Runs another agent to its end. Its text, or its failure, is then the recorded outcome. */
  child(path: string, agent: Agent, input: string, options: ChildOptions): Promise<void>;
  /** Adds an item to the chat, and gives its id. With no item, it only records the step. */
  show(
    path: string,
    item: ShownItem | undefined,
    options?: { kind?: string; caveat?: Caveat },
  ): Promise<string>;
  /** Streams a message that is no step of its own. */
  streamText(path: string): { add(delta: string): void; finish(): void };
  /** Adds or updates a tool call that someone else makes, and counts it against the budget once. */
  showCall(path: string, call: ShownCall): void;
  /** Removes the messages that an earlier attempt at this step left. */
  clearMessages(path: string): Promise<void>;
  /** Keeps JSON for this agent at this place in the chat, also for later runs. */
  remember(memory: Json): Promise<void>;
  /** Tells the person, once in a run, that nobody could have answered. */
  noteUnattended(): Promise<void>;

  // Around the steps

  /** Runs a function of the app's whose result is not recorded. `name` completes "No activity from ...". */
  callApp<T>(name: string, task: () => T | Promise<T>): Promise<T>;
  /** Resolves in the order of the log's positions, so that every replay sees results in the same order. */
  inLogOrder(seq: number): Promise<void>;
  /** Never resolves if the run has been suspended, stopped or handed over. */
  checkLive(): Promise<void>;
  /** A signal that aborts when this agent ends, however it ends, and never because of a wait. */
  createSignal(): AbortSignal;
  /** What a browser may be told of a thrown error. */
  publicMessage(error: unknown): string;
  report(error: unknown, source: ErrorContext["source"]): void;
  /** Ends the whole run as `stopped`. */
  stop(): Promise<never>;
  /** Ends the whole run as `failed`, past any `catch`. */
  fail(error: unknown): Promise<never>;
  /** Leaves the run to a server that has what this one lacks. If none comes, the run fails with `error`. */
  passOver(error: unknown): Promise<never>;
}

export interface RunFacts {
  readonly runId: string;
  /** Present in a run that follows up on a background approval. */
  readonly background?: BackgroundCall;
  /** The chat had `onAskUser`. */
  readonly canAsk?: boolean;
  readonly unattended?: "given" | "inferred";
  /** The position at which the run started, or was last retried. */
  readonly startSeq: number;
  /** The position at which its person last wrote. */
  readonly messageSeq: number;
  readonly questions: readonly Readonly<QuestionRecord>[];
  readonly caveats: readonly Caveat[];
}

export interface Admission {
  /** For a call that is to be counted: the position at which the model made it. */
  madeAt?: number;
  /** For a step that is no call itself: having made too many raises a checkpoint here too. */
  checksCalls?: boolean;
  /** Whether being out of time raises a checkpoint here. */
  checksTime?: () => boolean;
  /** A call is dropped when the person types a message instead of continuing. */
  droppable?: boolean;
}

export interface ReplyOptions<Request> {
  /** Its text is meant for a program, so it is not shown. */
  hidden: boolean;
  showReasoning: boolean;
  /** Whether being out of time raises a checkpoint before this reply, and cuts it short. */
  checksTime(): boolean;
  /** Called once the budget is passed, and only if the reply is not recorded yet. */
  prepare(): Promise<Request>;
  generate(request: Request, output: ReplyOutput): Promise<Reply>;
}

export interface ReplyOutput {
  signal: AbortSignal;
  /** Each of these also counts as a sign of life. */
  text(delta: string): void;
  reasoning(delta: string): void;
  /** A piece of a call's arguments. It is only counted. */
  arguments(delta: string): void;
}

export interface Reply {
  turn: Turn;
  /** What the chat keeps of it, which may differ from what was streamed. */
  shownText: string;
  usage?: Usage;
  truncated?: boolean;
}

export type ShownCall = Partial<
  Pick<ToolItem, "name" | "title" | "input" | "status" | "output" | "error" | "waiting">
>;

export interface AskStepOptions {
  timeoutMs: number | null;
  /** The deadline is never later than this. */
  notAfter?: number;
  /** The path of the step whose questions belong together. */
  batch?: string;
  /** For the app's own code: the answer holds each secret, not its mask. */
  revealsSecrets?: boolean;
  kind?: string;
}

export type BackgroundOptions = AskStepOptions & Pick<BackgroundCall, "call" | "callId">;

export interface ChildOptions {
  /** The agent is a tool's: the call at this path is shown, and ends with the agent. */
  call?: { path: string; tool: ShownTool };
  kind?: string;
  /** It is a workflow's own call to a model: it has no item, and asks in the workflow's name. */
  isInternal?: boolean;
  task?: AgentItem["task"];
  /** What the history calls its work. */
  label?: string;
}

export type ShownItem =
  | Pick<PlanItem, "type" | "plan">
  | Pick<NoticeItem, "type" | "code" | "text">
  /** A task that never started. */
  | { type: "agent"; agent: Agent; task: AgentItem["task"] };
