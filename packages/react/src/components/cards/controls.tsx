import type { Issue } from "askback";
import { createContext, useContext, type ButtonHTMLAttributes } from "react";
import { cardLabels } from "../../labels/cards";
import type { CardState } from "../../lib/card-state";
import { useLabels } from "../../lib/settings";

/** True while a card ignores clicks. Its controls say so but are not `disabled`, which would drop focus. */
export const BusyContext = createContext(false);

export const useBusy = () => useContext(BusyContext) || undefined;

export function Button({
  variant,
  ...props
}: ButtonHTMLAttributes<HTMLButtonElement> & { variant?: "primary" | "quiet" }) {
  return (
    <button type="button" data-askback="button" data-variant={variant} aria-disabled={useBusy()} {...props} />
  );
}

export interface ControlProps {
  id: string;
  "aria-invalid": true | undefined;
  "aria-describedby": string | undefined;
}

/** An issue whose message is one of the labels. */
export const labelledIssue = (message: string): Issue => ({
  path: [],
  code: "invalid",
  message,
  verbatim: true,
});

/** An issue with a path names its place. Pass one with none where it stands beside its own field. */
export function Issues({ issues, id }: { issues: Issue[]; id?: string }) {
  const labels = useLabels(cardLabels);
  return (
    issues.length > 0 && (
      <p data-askback="issue" id={id} role="alert" dir="auto">
        {issues
          .map((issue) => {
            const text = issue.verbatim ? issue.message : labels.issue(issue);
            return issue.path.length ? labels.withDetail(issue.path.join("."), text) : text;
          })
          .join("\n")}
      </p>
    )
  );
}

export function SendError({ card: { error, retry, labels } }: { card: CardState }) {
  return (
    error && (
      <div data-askback="alert" data-tone="danger" role="alert">
        {retry ? labels.sendFailed : error.message}
        {retry && (
          <Button data-size="small" onClick={(event) => handOverFocus(event.currentTarget, retry)}>
            {labels.retry}
          </Button>
        )}
      </div>
    )
  );
}

/** For a button that its own action removes: focus would otherwise fall out of the card. */
export function handOverFocus(button: Element, action: () => unknown) {
  button.closest<HTMLElement>("[data-askback=question]")?.focus({ preventScroll: true });
  action();
}

/** Scrolls as little as it takes to show an element. jsdom, in which many apps test, has no scrolling. */
export function reveal(element: Element | null | undefined) {
  element?.scrollIntoView?.({ block: "nearest" });
}

export function FormUnavailable() {
  return (
    <p data-askback="alert" data-tone="danger" role="alert">
      {useLabels(cardLabels).formUnavailable}
    </p>
  );
}
