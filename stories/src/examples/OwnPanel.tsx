"use client";
import { Composer, Transcript, type RenderMessage, type UseAgentResult } from "askback/react";

const withName: RenderMessage = (message, standard) =>
  message.role === "assistant" ? (
    <div>
      <small style={{ fontWeight: 600 }}>Order assistant</small>
      {standard}
    </div>
  ) : undefined;

/** `chat` is what `useAgent` returns. Both parts get the same one. */
export function OwnPanel({ chat }: { chat: UseAgentResult }) {
  return (
    <div style={{ display: "flex", flexDirection: "column", height: "100%" }}>
      <div style={{ padding: "12px 16px", fontWeight: 600, borderBottom: "1px solid var(--askback-border)" }}>
        Orders
      </div>
      <Transcript chat={chat} renderMessage={withName} empty="Ask about any order." />
      <Composer chat={chat} placeholder="Ask anything">
        <button
          type="button"
          data-askback="button"
          data-size="small"
          onClick={() => chat.send("Summarise this chat.")}
        >
          Summarise
        </button>
      </Composer>
    </div>
  );
}
