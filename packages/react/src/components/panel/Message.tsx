import type { MessageItem, ReasoningItem } from "#core/protocol/types";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { titlesOf } from "./activity";
import { CopyButton } from "./buttons";
import { RichMarkdown } from "./RichMarkdown";
import { Mark, Step } from "./Step";
import type { RowView } from "./types";

/** A remark on the way, such as "Let me look", gets no Copy. A text of this length is more than a remark. */
const WORTH_COPYING = 200;

/** Who speaks inside a workflow. Empty for the chat's own agent. */
const speakerOf = (item: MessageItem | ReasoningItem) => titlesOf(item).slice(1).join(" › ");

interface MessageProps {
  item: MessageItem;
  endsTurn: boolean;
  view: RowView;
}

export function Message({ item, endsTurn, view }: MessageProps) {
  const { role, state, text } = item;
  const { renderMessage, renderCode } = view.functions;
  const labels = useLabels(panelLabels);
  const speaker = speakerOf(item);
  const hasCopy = role === "assistant" && state === "done" && (endsTurn || text.length > WORTH_COPYING);
  const standard = (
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
        <RichMarkdown text={text} streaming={state === "streaming"} renderCode={renderCode} />
      )}
      {state === "queued" && (
        <span data-askback="hint">{view.canStop ? labels.queuedPastStop : labels.queued}</span>
      )}
      {hasCopy && <CopyButton label={labels.copy} text={text} />}
    </article>
  );
  const own = renderMessage?.(item, standard);
  return own === undefined ? standard : own;
}

export function Reasoning({ item }: { item: ReasoningItem }) {
  const labels = useLabels(panelLabels);
  const streaming = item.state === "streaming";
  const summary = (
    <>
      <Mark icon={streaming ? "running" : "thought"} />
      <span>{streaming ? labels.thinking : labels.reasoning}</span>
      <bdi data-askback="hint">{speakerOf(item)}</bdi>
    </>
  );
  return (
    <Step data-askback="panel-reasoning" data-state={item.state} summary={summary}>
      {() => <Markdown text={item.text} streaming={streaming} />}
    </Step>
  );
}
