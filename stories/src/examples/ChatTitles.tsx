"use client";
import { useChats, type UseChatsOptions } from "askback/react";

export function ChatTitles({ server = { api: "/api/agent" } }: { server?: UseChatsOptions }) {
  const { chats, hasMore, loadMore } = useChats({ ...server, pageSize: 2 });
  return (
    <div>
      <ul>
        {chats.map((chat) => (
          <li key={chat.id}>{chat.title}</li>
        ))}
      </ul>
      {hasMore && <button onClick={loadMore}>Show more</button>}
    </div>
  );
}
