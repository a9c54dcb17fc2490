"use client";
import type { ChatSummary, RemoteOptions } from "askback";
import { AgentPanel, useAgent, useChats, type UseChatsResult } from "askback/react";
import { useEffect, useState } from "react";

export function ChatSidebar({ server = { api: "/api/agent" } }: { server?: RemoteOptions }) {
  const list = useChats(server);
  // A chat exists from its first message on, so a new one is only a new id.
  const [chatId, setChatId] = useState<string>(() => crypto.randomUUID());
  const chat = useAgent({ ...server, chatId });
  const current = list.chats.find(({ id }) => id === chatId);

  // The list polls. This brings the open chat's title and status into it sooner.
  const { refresh } = list;
  useEffect(() => void refresh(), [refresh, chat.status]);

  return (
    <div className="chats">
      <style>{css}</style>
      <nav aria-label="Chats">
        <button onClick={() => setChatId(crypto.randomUUID())}>+ New chat</button>
        {list.chats.map(({ id, title, status }) => (
          <button key={id} aria-current={id === chatId} onClick={() => setChatId(id)}>
            {title}
            {status === "waiting" && <small>Waits for you</small>}
          </button>
        ))}
        {list.hasMore && <button onClick={list.loadMore}>Show more</button>}
        {list.error && <p role="alert">{list.error.message}</p>}
      </nav>
      <div className="chats-main">
        {current && <Title key={current.id + current.title} chat={current} rename={list.rename} />}
        <AgentPanel chat={chat} style={{ flex: 1, minHeight: 0 }} />
      </div>
    </div>
  );
}

function Title({ chat, rename }: { chat: ChatSummary; rename: UseChatsResult["rename"] }) {
  return (
    <input
      aria-label="Title of this chat"
      defaultValue={chat.title}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      onBlur={({ target }) => target.value !== chat.title && rename(chat.id, target.value)}
    />
  );
}

const css = `
.chats { display: grid; grid-template-columns: minmax(8rem, 14rem) minmax(0, 1fr); height: 30rem;
  overflow: hidden; border: 1px solid var(--askback-border); border-radius: 12px }
.chats > nav { padding: 8px; overflow: auto; background: var(--askback-subtle) }
.chats > nav button { display: block; width: 100%; padding: 8px 10px; border: 0; border-radius: 8px;
  font: inherit; font-size: 14px; text-align: start; color: inherit; background: none; cursor: pointer }
.chats > nav button:is(:hover, [aria-current="true"]) { background: var(--askback-bg) }
.chats > nav small { display: block; color: var(--askback-muted) }
.chats-main { display: flex; flex-direction: column; min-height: 0 }
.chats-main > input { padding: 14px 16px; border: 0; border-bottom: 1px solid var(--askback-border);
  font: inherit; font-weight: 600; color: inherit; background: none; outline-offset: -4px }
`;
