"use client";
import type { InboxEntry } from "#core/protocol/types";
import { forwardRef, useRef, type HTMLAttributes, type ReactNode } from "react";
import type { UseInboxResult } from "../hooks/use-inbox";
import { inboxLabels } from "../labels/inbox";
import { useLiveRegion } from "../lib/announce";
import { groupQuestions } from "../lib/batches";
import { DraftScope } from "../lib/drafts";
import { InInbox } from "../lib/in-inbox";
import { useLabels, useLocale, useRootProps, useSettings } from "../lib/settings";
import { Button } from "./cards/controls";
import type { RenderQuestion } from "./cards/types";
import { QuestionGroup } from "./QuestionGroup";

export interface QuestionInboxProps extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  /** What `useInbox` returns. */
  inbox: UseInboxResult;
  /** Draws your own card. Where it returns `undefined`, the standard one is drawn. @default none */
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

  const { batches } = useSettings();
  const entryOf = new Map(entries.map((entry) => [entry.question, entry]));
  const groups = groupQuestions([...entryOf.keys()], {
    batches,
    renderQuestion,
    chatOf: (question) => entryOf.get(question)?.chatId,
  });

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
          <Button variant="quiet" data-size="small" onClick={leaving(inbox.clear)}>
            {labels.clearReceipts}
          </Button>
        )}
      </div>
      {error && (
        <div data-askback="alert" data-tone="danger">
          <span role="alert">{labels.inboxError(error)}</span>
          <Button data-size="small" onClick={leaving(inbox.refresh)}>
            {labels.retryFailed}
          </Button>
        </div>
      )}
      {entries.length === 0 && !error && (
        <div data-askback="inbox-empty">{loading ? labels.loading : labels.emptyInbox}</div>
      )}
      <DraftScope>
        <InInbox.Provider value>
          {groups.map((questions) => {
            const [first] = questions;
            return (
              <div key={first.id} data-askback="inbox-entry">
                <div data-askback="hint">
                  {renderCaption
                    ? renderCaption(entryOf.get(first) as InboxEntry)
                    : time.format(first.askedAt)}
                </div>
                <QuestionGroup
                  questions={questions}
                  onAnswer={inbox.answer}
                  onDecline={inbox.decline}
                  onExtend={inbox.extend}
                  renderQuestion={renderQuestion}
                />
              </div>
            );
          })}
        </InInbox.Provider>
      </DraftScope>
    </div>
  );
});
