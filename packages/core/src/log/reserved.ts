import type { ChatKey } from "../protocol/types";

// The server keeps two things of its own as chats, so that they get deadlines and deliveries. These ids are stored.

/** Holds one question that has no agent. */
export const QUESTION_CHAT = "askback:question:";
/** Holds what channels have yet to hear of an erased chat, and belongs to no user. */
export const OUTBOX_CHAT = "askback:outbox:";

export const isQuestionChat = ({ chatId }: ChatKey) => chatId.startsWith(QUESTION_CHAT);
export const isOutboxChat = ({ chatId }: ChatKey) => chatId.startsWith(OUTBOX_CHAT);

/** Such a chat is in no list, and cannot be opened by its id. */
export const isReserved = (key: ChatKey) => isQuestionChat(key) || isOutboxChat(key);
