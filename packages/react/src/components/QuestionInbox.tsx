"use client";
import type { InboxEntry } from "#core/protocol/types";
import { forwardRef, useRef, type HTMLAttributes, type ReactNode } from "react";
import type { UseInboxResult } from "../hooks/use-inbox";
import { inboxLabels } from "../labels/inbox";
import { useLiveRegion } from "../lib/announce";
import { DraftScope } from "../lib/drafts";
import { useLabels, useLocale, useRootProps } from "../lib/settings";
import type { RenderQuestion } from "./cards/types";
import { SmallButton } from "./panel/SmallButton";
import { QuestionCard } from "./QuestionCard";

export interface QuestionInboxProps extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  /** What `useInbox` returns. */
  inbox: UseInboxResult;
  renderQuestion?: RenderQuestion;
  /** The line above each card, such as a link to its chat. @default when it was asked */
  renderCaption?: (entry: InboxEntry) => ReactNode;
}

/** The questions that wait for this user, each becoming a receipt as it closes. */
export const QuestionInbox = forwardRef<HTMLDivElement, QuestionInboxProps>(function QuestionInbox(
  { inbox, renderQuestion, renderCaption, ...props },
  ref,
) {
  const { entries, pending, loading, error } = inbox;
  const labels = useLabels(inboxLabels);
  const locale = useLocale();
  const heading = useRef<HTMLHeadingElement>(null);
  const time = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
  useLiveRegion();

  /** For a button that goes away when it is pressed. */
  const leaving = (action: () => unknown) => () => {
    heading.current?.focus();
    action();
  };

  return (
    <div data-askback="inbox" aria-busy={loading} {...useRootProps()} {...props} ref={ref}>
      <div data-askback="inbox-header">
        <h2 data-askback="inbox-title" ref={heading} tabIndex={-1}>
          {labels.inbox}
        </h2>
        {pending.length > 0 && (
          <span data-askback="badge">{labels.inboxCount(pending.length.toLocaleString(locale))}</span>
        )}
        {entries.length > pending.length && (
          <SmallButton data-variant="quiet" onClick={leaving(inbox.clear)}>
            {labels.clearReceipts}
          </SmallButton>
        )}
      </div>
      {error && (
        <div data-askback="alert" data-tone="danger">
          <span role="alert">{labels.inboxError(error)}</span>
          <SmallButton onClick={leaving(inbox.refresh)}>{labels.retryFailed}</SmallButton>
        </div>
      )}
      {entries.length === 0 && !error && (
        <div data-askback="inbox-empty">{loading ? labels.loading : labels.emptyInbox}</div>
      )}
      <DraftScope>
        {entries.map((entry) => (
          <div key={entry.question.id} data-askback="inbox-entry">
            <div data-askback="hint">
              {renderCaption ? renderCaption(entry) : time.format(entry.question.askedAt)}
            </div>
            <QuestionCard
              question={entry.question}
              onAnswer={inbox.answer}
              onDecline={inbox.decline}
              onExtend={inbox.extend}
              renderQuestion={renderQuestion}
            />
          </div>
        ))}
      </DraftScope>
    </div>
  );
});
