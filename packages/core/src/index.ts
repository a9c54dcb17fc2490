export { agentTool } from "./agent/agent-tool";
export { defineAgent, tool } from "./agent/define";
export { externalAgent } from "./agent/external/agent";
export { createChat } from "./host/create-chat";
export { connectChat } from "./client/remote";
export { memoryStore } from "./stores/memory";
export { chain } from "./workflows/chain";
export { evaluatorOptimizer } from "./workflows/evaluator-optimizer";
export { orchestrator } from "./workflows/orchestrator";
export { parallel } from "./workflows/parallel";
export { router } from "./workflows/router";
export { workflow } from "./workflows/workflow";

export type { Agent } from "./protocol/agent";
export type { AgentOptions, ApprovalOptions, Tool, ToolContext } from "./agent/types";
export type { Register, RunInfo } from "./protocol/agent";
export type {
  ExternalAgentOptions,
  ExternalAnswer,
  ExternalInterrupt,
  ExternalTurn,
  ExternalTurnResult,
} from "./agent/external/types";
export type { Channel, ChannelContext, ChannelEvent, ChannelUpdate } from "./channels/types";
export type { ChatOptions } from "./host/create-chat";
export type { ConnectOptions } from "./client/remote";
export type {
  AgentItem,
  Chat,
  ChatState,
  ChatSummary,
  Connection,
  InboxEntry,
  Item,
  LocalChat,
  MessageItem,
  NoticeItem,
  PlanItem,
  QuestionItem,
  ReasoningItem,
  RemoteOptions,
  RunResult,
  SendOptions,
  ToolItem,
  Usage,
  User,
} from "./protocol/types";
export type { ErrorContext, RunError } from "./errors";
export type { Json } from "./json";
export type { Model, ModelMessage, ModelReply, ModelRequest, ModelTool, ModelToolCall } from "./models/types";
export type {
  AnswerResult,
  Ask,
  AskOptions,
  Assignee,
  Choice,
  ClosedQuestion,
  FormField,
  FormSchema,
  FormValues,
  Issue,
  IssueCode,
  OnAskUser,
  Plan,
  PlanTask,
  Question,
  QuestionInput,
  QuestionKind,
  QuestionStatus,
} from "./question/types";
export type { Store } from "./stores/types";
export type { WorkflowContext } from "./workflows/workflow";
