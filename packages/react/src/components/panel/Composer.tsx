"use client";
import { forwardRef, useId, type HTMLAttributes, type ReactNode } from "react";
import { secretFieldsOf } from "#core/question/secrets";
import { panelLabels } from "../../labels/panel";
import { useLiveRegion } from "../../lib/announce";
import { isSendKey } from "../../lib/keys";
import { useLabels, useRootProps } from "../../lib/settings";
import { isClosedByMessage } from "../../lib/superseding";
import { IconButton } from "./buttons";
import { heldBy, HeldUp } from "./HeldUp";
import { useOutbox, useOutboxValue } from "./outbox";
import { Problems, RunStatus, useControls } from "./RunStatus";
import type { PanelChat } from "./types";
import { useSavedDraft } from "./use-saved-draft";

export interface ComposerProps extends HTMLAttributes<HTMLDivElement> {
  /** What `useAgent` returns. Give the `Transcript` the same one: it shows messages that were not sent. */
  chat: PanelChat;
  /** Shown in the empty field, unless a question waits. @default the `messagePlaceholder` label */
  placeholder?: string;
  /** Your own controls, drawn in the field beside Send. @default none */
  children?: ReactNode;
}

/**
 * The field for a message, with Send and Stop, below the run's status and any error. It is not a form, so that
 * it can sit inside the app's own.
 */
export const Composer = forwardRef<HTMLDivElement, ComposerProps>(function Composer(
  { chat, placeholder, children, ...props },
  ref,
) {
  const labels = useLabels(panelLabels);
  const root = useRootProps();
  const outbox = useOutbox(chat);
  const { setField } = outbox;
  const draft = useOutboxValue(outbox, "draft");
  const controls = useControls(chat, outbox.focus);
  useSavedDraft(chat.id, outbox);
  useLiveRegion();
  const hintId = useId();

  const answerable = chat.pending.filter((question) => question.canAnswer !== false);
  const secretWaits = answerable.some((question) => secretFieldsOf(question).length > 0);
  const isReply = answerable.some(isClosedByMessage) && !secretWaits;
  const requests = heldBy(chat);
  const canSend = draft.trim() !== "" && !secretWaits;
  const canStop = !!chat.activeRun?.working;

  function send() {
    if (canSend) outbox.submit(chat);
    outbox.focus();
  }

  return (
    <div data-askback="panel-footer" {...root} {...props} dir={props.dir ?? root.dir} ref={ref}>
      <Problems chat={chat} controls={controls} />
      <RunStatus chat={chat} controls={controls} />
      {secretWaits && (
        <p id={hintId} data-askback="hint">
          {labels.secretWaits}
        </p>
      )}
      {requests.length > 0 && <HeldUp id={hintId} chat={chat} requests={requests} controls={controls} />}
      <div data-askback="panel-composer" data-locked={secretWaits ? "" : undefined}>
        {/* The stylesheet lays a copy of the text under the field, which makes it grow. */}
        <div data-askback="panel-field" data-text={draft}>
          <textarea
            ref={setField}
            data-askback="input"
            rows={1}
            // An empty `dir="auto"` field is left-to-right, and would put a right-to-left placeholder wrong.
            dir={draft ? "auto" : undefined}
            enterKeyHint="send"
            aria-label={labels.message}
            placeholder={isReply ? labels.replyPlaceholder : (placeholder ?? labels.messagePlaceholder)}
            // Not `disabled`, which would drop the focus of someone who is typing.
            readOnly={secretWaits}
            aria-describedby={secretWaits || requests.length > 0 ? hintId : undefined}
            value={draft}
            onChange={(event) => outbox.setDraft(event.target.value)}
            onKeyDown={(event) => {
              if (!isSendKey(event)) return;
              event.preventDefault();
              send();
            }}
          />
        </div>
        {children}
        {/* Stop has a place of its own, so that a double click on Send cannot land on it. */}
        {canStop && <IconButton icon="stop" label={labels.stopRun} onClick={() => controls.run("cancel")} />}
        <IconButton
          icon="send"
          label={labels.send}
          data-variant="primary"
          aria-disabled={!canSend}
          onClick={send}
        />
      </div>
    </div>
  );
});
