"use client";
import type { RemoteOptions } from "askback";
import { AgentPanel, useAgent } from "askback/react";

export function LongChat({ server = { api: "/api/agent" } }: { server?: RemoteOptions }) {
  const chat = useAgent({ ...server, chatId: "long", recent: 24 });
  return (
    <>
      <p>
        {chat.items.length} items are loaded{chat.hasEarlier && ", and there are earlier ones"}.
      </p>
      <div className="frame">
        <AgentPanel chat={chat} />
      </div>
    </>
  );
}
