"use client";
import { createChat, defineAgent } from "askback";
import { AgentPanel, useAgent } from "askback/react";
import { scriptedModel } from "askback/testing";

const model = scriptedModel(() => ({ text: "I am a scripted model, and this is all that I say." }), {
  delayMs: 30,
});
const localChat = createChat({ agent: defineAgent({ name: "assistant", instructions: "Help.", model }) });

export function LocalChat() {
  // For a chat on a server: useAgent({ api: "/api/agent", chatId: "support" })
  const chat = useAgent({ chat: localChat });
  return <AgentPanel chat={chat} empty="Send anything. The model is scripted." />;
}
