import type { ReactNode } from "react";
import type { Json } from "#core/json";
import type { AgentItem, ChatState, MessageItem, ToolItem } from "#core/protocol/types";
import type { Question } from "#core/question/types";
import type { UseAgentResult } from "../../hooks/use-chat-source";
import type { QuestionProps, RenderQuestion } from "../cards/types";
import type { RenderCode } from "./RichMarkdown";

/** What the panel needs of `useAgent`'s result. */
export type PanelChat = ChatState &
  Pick<
    UseAgentResult,
    "send" | "settled" | "answer" | "decline" | "extend" | "pause" | "resume" | "cancel" | "retry"
  > &
  Partial<Pick<UseAgentResult, "connection" | "error" | "revokeGrant" | "withdraw" | "loadEarlier">>;

/** Draws a call. Return `undefined` for the standard line, or `null` for nothing. */
export type RenderTool = (item: ToolItem) => ReactNode;

/** Draws a message. `standard` is what would be drawn, to wrap or add to. Return `undefined` to keep it. */
export type RenderMessage = (item: MessageItem, standard: ReactNode) => ReactNode;

/** What is left of a value after it was sent as JSON. */
type AsJson<T> = unknown extends T
  ? Json
  : T extends { toJSON(): infer Result }
    ? Result
    : T extends object
      ? { [Key in keyof T]: AsJson<T[Key]> }
      : T extends void
        ? undefined
        : T;

/**
 * The item of one tool's calls, as `ToolItemOf<typeof listOrders>`. Check `status` first: there is an `output`
 * once it is `done`, and a call that failed or never ran may hold an `input` that the schema refused.
 */
export type ToolItemOf<Tool> = Tool extends { execute(input: infer Input, context: never): infer Output }
  ? Omit<ToolItem, "status" | "input" | "output"> &
      (
        | { status: "done"; input: AsJson<Input>; output: AsJson<Awaited<Output>> }
        | { status: "running"; input: AsJson<Input>; output?: undefined }
        | { status: "failed" | "skipped" | "interrupted"; input: Json; output?: undefined }
      )
  : never;

/** The app's functions that a row calls. Any of them may be written inline. */
export interface RowFunctions extends Omit<QuestionProps, "question"> {
  onRevokeGrant: PanelChat["revokeGrant"];
  renderQuestion: RenderQuestion | undefined;
  renderTool: RenderTool | undefined;
  renderMessage: RenderMessage | undefined;
  renderCode: RenderCode | undefined;
  onOpenQuestion: ((question: Question) => void) | undefined;
}

/** What a row needs besides its items. It is a prop, since a context would make React visit every row. */
export interface RowView {
  functions: RowFunctions;
  /** `functions` as they were when every row was last drawn. When this changes, they all are again. */
  revision: RowFunctions;
  agents: AgentItem[];
  /** The running agents that do nothing now, because the run is paused or they wait for a person. */
  idleAgents: AgentItem[];
  isPaused: boolean;
  /** A question is open whose Stop ends the run, which lets the next queued message start. */
  canStop: boolean;
}
