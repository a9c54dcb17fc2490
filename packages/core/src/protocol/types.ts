import type { RunError } from "../errors";
import type { Json } from "../json";
import type { AnswerResult, Ask, ClosedQuestion, OnAskUser, Plan, Question } from "../question/types";
import type { AppContext } from "./agent";

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface RunResult {
  id: string;
  status: "completed" | "stopped" | "cancelled" | "failed";
  text: string;
  usage: Usage;
  error?: RunError;
}

export interface MessageItem {
  type: "message";
  id: string;
  role: "user" | "assistant";
  text: string;
  at: number;
  state: "queued" | "streaming" | "done";
  /** On a user's message: the run that it starts or joins. */
  runId?: string;
  /** On an assistant's message: who speaks, outermost first. */
  agentPath?: string[];
  /** What people read for each name in `agentPath`. Absent when none of those agents has a `title`. */
  agentTitles?: string[];
}

/** What a model thought before it replied. Only an agent with `showReasoning` adds these. */
export interface ReasoningItem {
  type: "reasoning";
  id: string;
  text: string;
  state: "streaming" | "done";
  agentPath: string[];
  agentTitles?: string[];
}

export interface ToolItem {
  type: "tool";
  id: string;
  name: string;
  /** The tool's `title`, for people to read in place of its name. */
  title?: string;
  input: Json;
  /** `skipped` never started; `interrupted` started and may have happened. */
  status: "running" | "done" | "failed" | "skipped" | "interrupted";
  agentPath: string[];
  agentTitles?: string[];
  output?: Json;
  error?: string;
  progress?: string;
  /** On a `running` call of an external agent: it waits for a person. */
  waiting?: boolean;
  /** Nobody was asked, because the user had chosen "Always allow". */
  grant?: { id: string; scope?: string };
}

/** One agent at work inside a workflow. */
export interface AgentItem {
  type: "agent";
  id: string;
  agentPath: string[];
  agentTitles?: string[];
  status: "running" | "done" | "failed" | "cancelled";
  /** With the status `cancelled`: it never started, because a task that it needs failed. */
  skipped?: boolean;
  /** The task that it carries out: `planId` is the id of a `plan` item. */
  task?: { planId: string; id: string };
}

/** A plan that is being carried out. Its progress is that of the `agent` items that name it. */
export interface PlanItem {
  type: "plan";
  id: string;
  agentPath: string[];
  agentTitles?: string[];
  plan: Plan;
}

export interface NoticeItem {
  type: "notice";
  id: string;
  code:
    | "stopped"
    | "cancelled"
    | "unattended"
    | "not_delivered"
    | "truncated"
    | "empty_reply"
    | "below_rating"
    | "history_trimmed";
  text: string;
}

export interface QuestionItem {
  type: "question";
  /** The question's id. */
  id: string;
  question: Question;
}

/** More types may come, so ignore the ones that you do not know. */
export type Item = MessageItem | ReasoningItem | ToolItem | QuestionItem | NoticeItem | AgentItem | PlanItem;

export interface ChatState {
  /** The chat's id. */
  id: string;
  /** The position in the log that this state reflects. */
  seq: number;
  /** Empty in a chat with no agent. */
  agent: string;
  /** A pending question makes it `waiting`, also while paused. */
  status: "loading" | "idle" | "running" | "waiting" | "paused";
  /** The transcript, oldest first: messages, calls, questions and notices. */
  items: Item[];
  /** With `recent`: whether the chat has items before those in `items`. `loadEarlier` fetches them. */
  hasEarlier?: boolean;
  /** With `recent`: the questions that are older than `items`, and wait or have closed since the chat loaded. */
  earlierQuestions?: Question[];
  /** The questions that wait for an answer, oldest first. It holds them all, whichever items are loaded. */
  pending: Question[];
  /** The run that has not ended yet. `working` is false while it only waits for a person. */
  activeRun?: { id: string; working: boolean; paused: boolean };
  /** How the last run ended, with its error if it failed. */
  lastRun?: RunResult;
}

export interface Connection {
  status: "connecting" | "open" | "reconnecting" | "closed";
  /** Why the chat could not be loaded or followed. */
  error?: Error;
}

export interface ChatEvents {
  question: Question;
  questionClosed: ClosedQuestion;
  runEnded: RunResult;
}

export interface SendOptions {
  /** Sending the same id again does nothing, so a failed send is safe to repeat. */
  id?: string;
  /** What the person is looking at. It reaches `RunInfo.page`, and is not trusted. */
  page?: Json;
}

export interface Chat {
  getState(): ChatState;
  getConnection(): Connection;
  /** Calls the listener when the state or the connection changes. Returns the way to stop. */
  subscribe(listener: (state: ChatState) => void): () => void;
  /** `question` also fires for each question that is pending when the chat loads. */
  on<E extends keyof ChatEvents>(event: E, listener: (value: ChatEvents[E]) => void): () => void;
  /** Sends a message. While the agent works, it is queued. */
  send(text: string, options?: SendOptions): Promise<void>;
  /** Sends, then waits for the end of the run. */
  run(text: string, options?: SendOptions): Promise<RunResult>;
  /** The state, once it is loaded and no work is under way. */
  settled(): Promise<ChatState>;
  /** Answers a question, or says yes to it. */
  answer(id: string, value?: unknown): Promise<AnswerResult>;
  /** Says no to a question, with or without a reason. */
  decline(id: string, feedback?: string): Promise<AnswerResult>;
  /** Starts the deadline again. */
  extend(id: string): Promise<AnswerResult>;
  /** Takes back a request that waits for someone else. Only the chat's owner can. */
  withdraw?(id: string): Promise<AnswerResult>;
  /** Lets the steps that have begun finish, and starts no more. */
  pause(): Promise<void>;
  /** Goes on after `pause`. */
  resume(): Promise<void>;
  /** Ends the run, and cancels its questions and the queued messages. */
  cancel(): Promise<void>;
  /** Tries the last run again, after it failed. */
  retry(): Promise<void>;
  /** Gives the chat to another agent. */
  switchAgent(name: string): Promise<void>;
  /**
   * Puts up to `recent` earlier items at the start of `items`, if `hasEarlier`. Calls that overlap load one page.
   * A chat from `createChat` or `server.chat` holds all its items, and has neither this nor `recent`.
   */
  loadEarlier?(): Promise<void>;
  /** Lets go of timers and connections. The log stays, and using the chat again reopens it. */
  close(): Promise<void>;
}

/** A chat that askback made, and that so has the members which a hand-made one may leave out. */
// The condition always holds. It makes TypeScript drop this name, which an app that emits declarations cannot import.
export type Complete<C extends Chat> = C extends Chat ? C & Required<Pick<Chat, "withdraw">> : never;

/** A chat that runs in this process, so that code can ask too. */
export interface LocalChat extends Chat {
  ask: Ask;
  onAskUser: OnAskUser | undefined;
}

export interface RemoteOptions {
  /** The server's `basePath`, or a full URL. */
  api: string;
  /** A function is called for each request, so it can give a fresh token. */
  headers?: Record<string, string> | (() => Record<string, string> | Promise<Record<string, string>>);
  /** Makes the requests, as to add credentials of your own. @default the global `fetch` */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface ChatSummary {
  id: string;
  title: string;
  status: ChatState["status"];
  updatedAt: number;
}

export interface InboxEntry {
  chatId: string;
  question: Question;
}

/** Someone who reads or answers. */
export interface User {
  id: string;
  /** Shown to those who are asked to approve this user's requests, and beside their own approvals. */
  name?: string | null;
  groups?: string[];
  /** The names of the agents that this user may use. Their chats start with the first. By default, all. */
  agents?: readonly string[];
  /** Lets this user open questions with `POST /questions`. */
  canAsk?: boolean;
  /** Trusted. It reaches `RunInfo.context`, is stored with the run, and never leaves the server. */
  context?: AppContext;
}

/** Either part may hold any string, NUL and lone surrogates too. `userId` is empty where there is no user. */
export interface ChatKey {
  userId: string;
  chatId: string;
}
