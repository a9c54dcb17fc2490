"use client";
export { whenAnswered } from "#core/adapters/ai-sdk/chat/parts";
export { useChatQuestions, type UseChatQuestionsResult } from "./use-chat-questions";
