import { QuestionInbox } from "askback/react";
import { expect, fn } from "storybook/test";
import { ready } from "./card-story";
import { page } from "./docs/page";
import { hookSnippet } from "./docs/snippet";
import { approval, choice, closed } from "./questions";
import { reminders } from "./rich-questions";

const verbs = Object.fromEntries(
  ["answer", "decline", "extend", "refresh", "clear"].map((verb) => [verb, fn().mockName(`inbox.${verb}`)]),
);

const entriesOf = (...questions) =>
  questions.map((question) => ({
    chatId: "support",
    question: { ...question, askedAt: Date.UTC(2026, 4, 4, 9, 30) },
  }));

/** Stands in for the result of `useInbox`. */
function inboxOf({ entries = [], ...state }) {
  const pending = entries.map(({ question }) => question).filter(({ status }) => status === "pending");
  return { loading: false, ...verbs, ...state, entries, pending };
}

/** Each story here is a fixed state. **Hooks › useInbox** has one that takes answers. */
const meta = {
  title: "Panel/QuestionInbox",
  ...page(QuestionInbox, {
    controls: { inbox: "object" },
    snippet: (args) => hookSnippet("QuestionInbox", "inbox", args),
  }),
  beforeEach: () => Object.values(verbs).forEach((verb) => verb.mockClear()),
  render: (args) => (
    <div className="column">
      <QuestionInbox {...args} inbox={inboxOf(args.inbox)} />
    </div>
  ),
};
export default meta;

export const Waiting = { args: { inbox: { entries: entriesOf(approval, choice) } }, play: ready };

export const Loading = {
  args: { inbox: { loading: true } },
  play: ({ canvas }) => expect(canvas.getByText("Loading…")).toBeVisible(),
};

export const Empty = {
  args: { inbox: { entries: [] } },
  play: ({ canvas }) => expect(canvas.getByText("Nothing is waiting for you.")).toBeVisible(),
};

export const WithABatch = { args: { inbox: { entries: entriesOf(...reminders(3)) } }, play: ready };

const receipts = [closed(approval, "answered", { closedBy: "manager" }), closed(choice, "timed_out")];

export const WithReceipts = {
  args: { inbox: { entries: entriesOf(...receipts, choice) } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Clear receipts" }));
    await expect(verbs.clear).toHaveBeenCalledOnce();
  },
};

export const Offline = {
  args: { inbox: { entries: entriesOf(choice), error: new TypeError("Failed to fetch") } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Retry" }));
    await expect(verbs.refresh).toHaveBeenCalledOnce();
  },
};
