import type { AgentItem, ChatState } from "#core/protocol/types";
import type { Question } from "#core/question/types";
import type { UseAgentResult } from "../../hooks/use-chat-source";
import type { QuestionProps, RenderQuestion } from "../cards/types";

/** What the panel needs of `useAgent`'s result. */
export type PanelChat = ChatState &
  Pick<
    UseAgentResult,
    "send" | "settled" | "answer" | "decline" | "extend" | "pause" | "resume" | "cancel" | "retry"
  > &
  Partial<Pick<UseAgentResult, "connection" | "error">>;

export interface QuestionHandlers extends Omit<QuestionProps, "question"> {
  renderQuestion: RenderQuestion | undefined;
  onOpenQuestion: ((question: Question) => void) | undefined;
}

/** What a row needs besides its item. It is a prop, since a context would make React visit every row. */
export interface RowView {
  handlers: QuestionHandlers;
  agents: AgentItem[];
  working: boolean;
}
