"use client";
import { forwardRef, useMemo, type HTMLAttributes, type ReactNode } from "react";
import type { Question } from "#core/question/types";
import { useHeld, useSameList } from "../../hooks/use-held";
import { panelLabels } from "../../labels/panel";
import { useLiveRegion } from "../../lib/announce";
import { DraftScope } from "../../lib/drafts";
import { ChatPaused, useLabels, useRootProps } from "../../lib/settings";
import { isClosedByMessage } from "../../lib/superseding";
import { useParser } from "../../markdown/Markdown";
import type { RenderQuestion } from "../cards/types";
import { idleAgents } from "./activity";
import { useOutbox, useOutboxValue } from "./outbox";
import type { RenderCode } from "./RichMarkdown";
import { Rows } from "./Rows";
import { Scroller } from "./Scroller";
import type { PanelChat, RenderMessage, RenderTool, RowFunctions, RowView } from "./types";
import { Unsent, useKeepCancelled } from "./Unsent";

export interface TranscriptProps extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  /** What `useAgent` returns. */
  chat: PanelChat;
  /** Draws a question. Return `undefined` for the standard one. @default the card for its kind */
  renderQuestion?: RenderQuestion;
  /** Draws a call. Return `undefined` for the standard one, or `null` for nothing. @default a line that opens */
  renderTool?: RenderTool;
  /** Draws a message, or wraps the standard one. Return `undefined` to keep it. @default a bubble, or Markdown */
  renderMessage?: RenderMessage;
  /** Draws a block of code in a reply. Return `undefined` for the standard one. @default the code, with Copy */
  renderCode?: RenderCode;
  /** For use beside a `Modal`: a pending question becomes a row with a button that calls this. @default cards are drawn in place */
  onOpenQuestion?: (question: Question) => void;
  /** Shown while the chat has no messages. @default the `emptyChat` label */
  empty?: ReactNode;
}

/** A chat's messages, calls and cards, in a box that scrolls and follows the reply. */
export const Transcript = forwardRef<HTMLDivElement, TranscriptProps>(function Transcript(
  { chat, renderQuestion, renderTool, renderMessage, renderCode, onOpenQuestion, empty, ...props },
  ref,
) {
  const labels = useLabels(panelLabels);
  const root = useRootProps();
  const outbox = useOutbox(chat);
  const sentCount = useOutboxValue(outbox, "sentCount");
  const unsent = useOutboxValue(outbox, "unsent").filter(
    ({ id }) => !chat.items.some((item) => item.id === id),
  );
  useKeepCancelled(chat, outbox);
  useLiveRegion();
  // It loads while the chat does, and so is there for the first reply.
  useParser(true);

  const functions: RowFunctions = {
    onAnswer: chat.answer,
    onDecline: chat.decline,
    onExtend: chat.extend,
    onWithdraw: chat.withdraw,
    // A message would close the question that waits now.
    onSend: chat.pending.some(isClosedByMessage) ? undefined : chat.send,
    onMoveDraft: outbox.moveToDraft,
    onRevokeGrant: chat.revokeGrant,
    renderQuestion,
    renderTool,
    renderMessage,
    renderCode,
    onOpenQuestion,
  };
  const agents = useSameList(useMemo(() => chat.items.filter((item) => item.type === "agent"), [chat.items]));
  const view: RowView = {
    functions,
    revision: useHeld(functions, chat.items, !!chat.activeRun?.working),
    agents,
    idleAgents: idleAgents(chat, agents),
    isPaused: !!chat.activeRun?.paused,
    canStop: chat.pending.some(({ kind }) => kind === "checkpoint" || kind === "review"),
  };
  const hasRows = chat.items.length > 0 || !!chat.hasEarlier;
  const isEmpty = !hasRows && unsent.length === 0;
  const isLoading = chat.status === "loading";

  return (
    <div data-askback="panel-body" {...root} {...props} dir={props.dir ?? root.dir} ref={ref}>
      <DraftScope>
        <Scroller key={chat.id} pending={chat.pending} sent={sentCount} isEmpty={isEmpty}>
          <ChatPaused.Provider value={view.isPaused}>
            {hasRows && <Rows chat={chat} view={view} />}
          </ChatPaused.Provider>
          {unsent.length > 0 && (
            <div data-askback="panel-block">
              {unsent.map((message) => (
                <Unsent key={message.id} message={message} chat={chat} outbox={outbox} />
              ))}
            </div>
          )}
          {isEmpty && (
            <div data-askback="panel-empty">
              {isLoading ? chat.connection !== "closed" && labels.loading : (empty ?? labels.emptyChat)}
            </div>
          )}
        </Scroller>
      </DraftScope>
    </div>
  );
});
