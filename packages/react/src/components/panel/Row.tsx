import type { Item, MessageItem } from "#core/protocol/types";
import type { Question } from "#core/question/types";
import { memo } from "react";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { QuestionCard } from "../QuestionCard";
import { PlanProgress, StatusBadge } from "./PlanProgress";
import { ToolCall } from "./ToolCall";
import type { QuestionHandlers, RowView } from "./types";

const sameList = (a: unknown[], b: unknown[]) =>
  a.length === b.length && a.every((value, index) => value === b[index]);

/** Whether an item that did not change draws the same in both views. */
export function drawsTheSame(item: Item, before: RowView, after: RowView): boolean {
  if (item.type === "plan") return sameList(before.agents, after.agents);
  if (item.type !== "question") return true;
  // An inline `renderQuestion` is new at each delta. Receipts catch up with it when the work rests.
  if (after.working && item.question.status !== "pending") return true;
  return sameList(Object.values(before.handlers), Object.values(after.handlers));
}

function Message({ item: { role, state, text, agentPath = [] } }: { item: MessageItem }) {
  const labels = useLabels(panelLabels);
  const speaker = agentPath.slice(1).join(" › ");
  return (
    <article
      data-askback="message"
      data-role={role}
      data-state={state}
      aria-label={role === "user" ? labels.you : speaker || labels.assistant}
    >
      {speaker && <bdi data-askback="hint">{speaker}</bdi>}
      {role === "user" ? (
        <div data-askback="panel-bubble" dir="auto">
          {text}
        </div>
      ) : (
        <Markdown text={text} streaming={state === "streaming"} />
      )}
      {state === "queued" && <span data-askback="hint">{labels.queued}</span>}
    </article>
  );
}

function QuestionRow({ question, onOpenQuestion, ...card }: QuestionHandlers & { question: Question }) {
  const labels = useLabels(panelLabels);
  const waiting = question.status === "pending" && question.canAnswer !== false;
  return (
    <div data-askback="panel-question" data-waiting={waiting ? "" : undefined}>
      {waiting && onOpenQuestion ? (
        <div data-askback="alert">
          {labels.waitingForAnswer}
          <button type="button" data-askback="button" onClick={() => onOpenQuestion(question)}>
            {labels.openQuestion}
          </button>
        </div>
      ) : (
        <QuestionCard question={question} {...card} />
      )}
    </div>
  );
}

function Notice({ item }: { item: Extract<Item, { type: "notice" }> }) {
  return (
    <div data-askback="panel-notice" data-code={item.code} dir="auto">
      {useLabels(panelLabels).notice(item)}
    </div>
  );
}

export const Row = memo(
  function Row({ item, view }: { item: Item; view: RowView }) {
    switch (item.type) {
      case "message":
        return <Message item={item} />;
      case "question":
        return <QuestionRow question={item.question} {...view.handlers} />;
      case "tool":
        return <ToolCall item={item} />;
      case "plan":
        return <PlanProgress item={item} agents={view.agents} />;
      case "notice":
        return <Notice item={item} />;
      case "agent":
        // The status line names who works, and a plan shows its own tasks.
        return item.status === "failed" && !item.task ? (
          <div data-askback="hint">
            <bdi>{item.agentPath.at(-1)}</bdi> <StatusBadge status="failed" />
          </div>
        ) : null;
      case "reasoning":
        return null;
      default:
        // A newer server may send types that this version does not know.
        item satisfies never;
        return null;
    }
  },
  (before, after) => before.item === after.item && drawsTheSame(after.item, before.view, after.view),
);
