"use client";
import type { ToolItem } from "askback";
import { AgentPanel, type UseAgentResult } from "askback/react";

function renderTool(item: ToolItem) {
  if (item.name !== "check_the_disk" || item.status !== "done") return undefined;
  return (
    <label>
      Disk in use <meter value={Number(item.output)} />
    </label>
  );
}

/** `chat` is what `useAgent` returns. */
export function ToolAsMeter({ chat }: { chat: UseAgentResult }) {
  return <AgentPanel chat={chat} renderTool={renderTool} />;
}
