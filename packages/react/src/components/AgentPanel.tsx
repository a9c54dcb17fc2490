"use client";
import { forwardRef } from "react";
import { DraftScope } from "../lib/drafts";
import { useRootProps } from "../lib/settings";
import { foregroundStatus } from "./panel/activity";
import { Composer, type ComposerProps } from "./panel/Composer";
import { Transcript, type TranscriptProps } from "./panel/Transcript";

export interface AgentPanelProps extends TranscriptProps, Pick<ComposerProps, "placeholder"> {}

/** A whole chat: a `Transcript` above a `Composer`. It fills its parent. */
export const AgentPanel = forwardRef<HTMLDivElement, AgentPanelProps>(function AgentPanel(
  {
    chat,
    renderQuestion,
    renderTool,
    renderMessage,
    renderCode,
    onOpenQuestion,
    empty,
    placeholder,
    ...props
  },
  ref,
) {
  const transcript = { renderQuestion, renderTool, renderMessage, renderCode, onOpenQuestion, empty };
  return (
    <div data-askback="panel" data-status={foregroundStatus(chat)} {...useRootProps()} {...props} ref={ref}>
      <DraftScope>
        <Transcript chat={chat} {...transcript} dir={props.dir} />
        <Composer chat={chat} placeholder={placeholder} dir={props.dir} />
      </DraftScope>
    </div>
  );
});
