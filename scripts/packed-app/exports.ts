// An app that emits declarations must be able to name the type of a chat that it exports.
import { connectChat, createChat } from "askback";
import type { AgentServer } from "askback/server";

declare const server: AgentServer;

export const local = createChat();
export const remote = connectChat({ api: "/api", chatId: "c" });
export const { GET, chat } = server;
