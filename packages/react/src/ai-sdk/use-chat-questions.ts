"use client";
import type { AnswerResult, Question } from "askback";
import { useEffect, useMemo, useState } from "react";
import { Answerer, type UiChat } from "#core/adapters/ai-sdk/chat/answerer";
import { isToolPart, type UiMessage, type UiPart } from "#core/adapters/ai-sdk/chat/parts";
import { questionsIn, type Held } from "#core/adapters/ai-sdk/chat/questions";

type SendArguments<Chat extends UiChat> = Parameters<Chat["sendMessage"]>;

export interface UseChatQuestionsResult<Chat extends UiChat = UiChat> {
  /** The questions and approvals that wait, in the order in which they were asked. */
  pending: Question[];
  /** What a part of a message asks or has asked. Empty for any other part. */
  questionsOf(part: UiPart): Question[];
  /** Answers a question, or says yes to an approval. A second answer is refused as `closed`. */
  answer(id: string, value?: unknown): Promise<AnswerResult>;
  decline(id: string, feedback?: string): Promise<AnswerResult>;
  /** Use it in place of `sendMessage`. It stops a reply that still streams, and closes what waits. */
  send(
    message: string | NonNullable<SendArguments<Chat>[0]>,
    options?: SendArguments<Chat>[1],
  ): Promise<void>;
}

/** The `ask_user` calls and tool approvals of the AI SDK's `useChat`, as questions for askback's cards. */
export function useChatQuestions<Chat extends UiChat>(chat: Chat): UseChatQuestionsResult<Chat> {
  const { messages } = chat;
  const [held, setHeld] = useState<Held>(new Map());
  const [answerer] = useState(() => new Answerer(setHeld));
  const { pending, questionsOf } = useMemo(() => readMessages(messages, held), [messages, held]);

  useEffect(() => {
    void answerer.refuseUnreadable(chat);
  }, [answerer, chat]);

  return {
    pending,
    questionsOf,
    answer: (id, value) => answerer.answer(chat, id, value),
    decline: (id, feedback) => answerer.decline(chat, id, feedback),
    send: (message, options) => answerer.send(chat, message, options),
  };
}

function readMessages(messages: UiMessage[], held: Held) {
  const byPart = new Map<UiPart, Question[]>();
  const byCallId = new Map<string, Question[]>();
  for (const message of messages) {
    for (const part of message.parts.filter(isToolPart)) {
      const questions = questionsIn(part, message, message === messages.at(-1), held);
      byPart.set(part, questions);
      byCallId.set(part.toolCallId, questions);
    }
  }
  return {
    pending: [...byPart.values()].flat().filter(({ status }) => status === "pending"),
    // An app may draw copies of the parts.
    questionsOf: (part: UiPart) =>
      (isToolPart(part) && (byPart.get(part) ?? byCallId.get(part.toolCallId))) || [],
  };
}
