import type { ChatState, Item } from "../../protocol/types";
import { awaitedText, votesText } from "../../question/text/people";
import type { Question } from "../../question/types";
import { appOnlyNote, receiptText } from "../../question/text/prompt";
import { print, type Terminal } from "./line";

/** A function that prints what a state holds and the ones before it did not. `start` counts as printed. */
export function transcript(terminal: Terminal, start: ChatState): (state: ChatState) => void {
  const printed = new Map(start.items.map((item) => [item.id, textOf(item)]));
  // A question that was already waiting may have a note that explains why nothing is asked.
  for (const { id } of start.pending) printed.delete(id);
  let lastRun = start.lastRun;
  /** The message whose line has not been ended. */
  let unfinishedId: string | undefined;
  const endLine = () => {
    if (unfinishedId) print(terminal, "\n");
    unfinishedId = undefined;
  };

  return (state) => {
    for (const item of state.items) {
      const before = printed.get(item.id) ?? "";
      const text = textOf(item);
      const streaming = item.type === "message" && item.state === "streaming";
      // Agents that speak at once take turns, so that their words do not mix.
      const mustWait = streaming && unfinishedId !== undefined && unfinishedId !== item.id;
      if (text !== before && !mustWait) {
        printed.set(item.id, text);
        if (unfinishedId !== item.id) endLine();
        const hasGrown = item.type === "message" && text.startsWith(before);
        print(terminal, hasGrown ? text.slice(before.length) : text);
        unfinishedId = item.id;
      }
      if (unfinishedId === item.id && !streaming) endLine();
    }
    if (state.pending.length || !state.activeRun) endLine();
    const { error } = state.lastRun ?? {};
    const isNew = state.lastRun?.id !== lastRun?.id || !lastRun?.error;
    if (error && isNew) print(terminal, `[Failed: ${error.message}]\n`);
    lastRun = state.lastRun;
  };
}

/** It reads differently after each vote and an escalation, and so is printed again. */
function waitingText(question: Question): string {
  const lines = [
    `Waiting for someone else to answer: ${question.text}`,
    votesText(question),
    awaitedText(question),
  ];
  return lines
    .filter(Boolean)
    .map((line) => `[${line}]`)
    .join("\n");
}

function textOf(item: Item): string {
  switch (item.type) {
    case "message":
      return item.role === "assistant" ? item.text : "";
    case "tool":
      return `[${item.title ?? item.name}: ${item.status}${item.error ? `. ${item.error}` : ""}]`;
    case "notice":
      return `[${item.text}]`;
    case "question": {
      const { question } = item;
      if (question.status !== "pending") return `[${receiptText(question)}]`;
      if (question.canAnswer === false) return waitingText(question);
      const note = appOnlyNote(question);
      return note ? `${question.text}\n[${note}]` : "";
    }
    default:
      return "";
  }
}
