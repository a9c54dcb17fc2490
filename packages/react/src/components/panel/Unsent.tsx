import { useEffect, useRef } from "react";
import type { MessageItem } from "#core/protocol/types";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { SmallButton } from "./SmallButton";
import type { Outbox, Outgoing } from "./outbox";
import type { PanelChat } from "./types";

/** Cancel takes queued messages out of the chat, whoever pressed it and in whichever tab. This keeps their text. */
export function useKeepCancelled({ id: chatId, items, hasEarlier }: PanelChat, outbox: Outbox): void {
  const seen = useRef({ chatId, firstId: items[0]?.id, queued: [] as MessageItem[] });
  useEffect(() => {
    const firstId = items[0]?.id;
    // When the loaded items start elsewhere, a message that is missing may be among the earlier ones.
    const hasMoved = hasEarlier && firstId !== seen.current.firstId;
    // With no items, the chat was erased or is loading again.
    if (seen.current.chatId === chatId && items.length > 0 && !hasMoved) {
      const gone = seen.current.queued.filter((message) => !items.findLast(({ id }) => id === message.id));
      gone.forEach(outbox.keepCancelled);
    }
    const queued = items.filter((item) => item.type === "message" && item.state === "queued");
    seen.current = { chatId, firstId, queued: queued as MessageItem[] };
  }, [chatId, items, hasEarlier, outbox]);
}

export function Unsent({ message, chat, outbox }: { message: Outgoing; chat: PanelChat; outbox: Outbox }) {
  const labels = useLabels(panelLabels);
  const { error, state } = message;

  function sendAgain() {
    // The button that has focus is about to go.
    outbox.focus();
    void outbox.attempt(chat, message);
  }

  return (
    <article data-askback="message" data-role="user" data-state={state} aria-label={labels.you}>
      <div data-askback="panel-bubble" dir="auto">
        {message.text}
      </div>
      {state !== "sending" && (
        <div data-askback="alert" data-tone={error && "danger"}>
          <span role="alert">
            <b data-askback="panel-name">{labels.messageNotSent}</b>{" "}
            <bdi>{error ? labels.requestError(error) : labels.cancelledWhileQueued}</bdi>
          </span>
          <SmallButton onClick={() => outbox.edit(message)}>{labels.editMessage}</SmallButton>
          <SmallButton onClick={sendAgain}>{error ? labels.retryFailed : labels.send}</SmallButton>
        </div>
      )}
    </article>
  );
}
