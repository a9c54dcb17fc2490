"use client";
export { AskbackProvider, type AskbackProviderProps } from "./components/AskbackProvider";
export type { CardProps, QuestionProps, RenderQuestion } from "./components/cards/types";
export type { Labels } from "./labels/types";
export { AgentPanel, type AgentPanelProps } from "./components/AgentPanel";
export { Composer, type ComposerProps } from "./components/panel/Composer";
export {
  RichMarkdown as Markdown,
  type MarkdownProps,
  type RenderCode,
} from "./components/panel/RichMarkdown";
export { Transcript, type TranscriptProps } from "./components/panel/Transcript";
export type { RenderMessage, RenderTool, ToolItemOf } from "./components/panel/types";
export { useChats, type UseChatsOptions, type UseChatsResult } from "./hooks/use-chats";
export { QuestionInbox, type QuestionInboxProps } from "./components/QuestionInbox";
export { useAgent, type UseAgentOptions } from "./hooks/use-agent";
export { useAskUser, type UseAskUserResult } from "./hooks/use-ask-user";
export { useAttention, type UseAttentionOptions } from "./hooks/use-attention";
export type { UseAgentResult } from "./hooks/use-chat-source";
export { useInbox, type UseInboxOptions, type UseInboxResult } from "./hooks/use-inbox";
export { ApprovalCard } from "./components/ApprovalCard";
export { AskUserCard } from "./components/AskUserCard";
export { Modal, type ModalProps } from "./components/Modal";
export { PauseCheckpoint } from "./components/PauseCheckpoint";
export { PlanReview } from "./components/PlanReview";
export { QuestionCard, type QuestionCardProps } from "./components/QuestionCard";
export { useQuestion, type QuestionState } from "./hooks/use-question";
export { QuestionBatch, type QuestionBatchProps } from "./components/QuestionBatch";
export { useGrants, type Grant, type UseGrantsResult } from "./hooks/use-grants";
