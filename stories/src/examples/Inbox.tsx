"use client";
import { QuestionInbox, useInbox, type UseInboxOptions } from "askback/react";

export function Inbox({ server = { api: "/api/agent" } }: { server?: UseInboxOptions }) {
  const inbox = useInbox(server);
  return <QuestionInbox inbox={inbox} renderCaption={({ chatId }) => `In the chat “${chatId}”`} />;
}
