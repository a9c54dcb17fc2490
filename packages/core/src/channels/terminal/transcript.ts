import type { ChatState, Item } from "../../protocol/types";
import { receiptText } from "../../question/text/prompt";
import { print, type Terminal } from "./line";

/** A function that prints what a state holds and the ones before it did not. `start` counts as printed. */
export function transcript(terminal: Terminal, start: ChatState): (state: ChatState) => void {
  const printed = new Map(start.items.map((item) => [item.id, textOf(item)]));
  let lastRun = start.lastRun;
  /** The message whose line has not been ended. */
  let open: string | undefined;
  const endLine = () => {
    if (open) print(terminal, "\n");
    open = undefined;
  };

  return (state) => {
    for (const item of state.items) {
      const before = printed.get(item.id) ?? "";
      const text = textOf(item);
      const streaming = item.type === "message" && item.state === "streaming";
      // Agents that speak at once take turns, so that their words do not mix.
      const mustWait = streaming && open !== undefined && open !== item.id;
      if (text !== before && !mustWait) {
        printed.set(item.id, text);
        if (open !== item.id) endLine();
        print(
          terminal,
          item.type === "message" && text.startsWith(before) ? text.slice(before.length) : text,
        );
        open = item.id;
      }
      if (open === item.id && !streaming) endLine();
    }
    if (state.pending.length || !state.activeRun) endLine();
    const { error } = state.lastRun ?? {};
    const isNew = state.lastRun?.id !== lastRun?.id || !lastRun?.error;
    if (error && isNew) print(terminal, `[Failed: ${error.message}]\n`);
    lastRun = state.lastRun;
  };
}

function textOf(item: Item): string {
  switch (item.type) {
    case "message":
      return item.role === "assistant" ? item.text : "";
    case "tool":
      return `[${item.name}: ${item.status}${item.error ? `. ${item.error}` : ""}]`;
    case "notice":
      return `[${item.text}]`;
    case "question": {
      const { question } = item;
      if (question.status !== "pending") return `[${receiptText(question)}]`;
      return question.canAnswer === false ? `[Waiting for someone else to answer: ${question.text}]` : "";
    }
    default:
      return "";
  }
}
