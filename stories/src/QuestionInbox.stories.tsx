import { QuestionInbox } from "askback/react";
import { expect, fn } from "storybook/test";
import { ready } from "./card-story";
import { approval, choice, closed } from "./questions";
import { reminders } from "./rich-questions";

/** Every question that waits for this user, from any chat. Each story here is a fixed state. */
const meta = {
  title: "Panel/QuestionInbox",
  args: {
    questions: [],
    loading: false,
    answer: fn(),
    decline: fn(),
    extend: fn(),
    refresh: fn(),
    clear: fn(),
  },
  render: ({ questions, ...inbox }) => (
    <div className="column">
      <QuestionInbox
        inbox={{
          ...inbox,
          pending: questions.filter(({ status }) => status === "pending"),
          entries: questions.map((question) => ({
            chatId: "support",
            question: { ...question, askedAt: Date.UTC(2026, 4, 4, 9, 30) },
          })),
        }}
      />
    </div>
  ),
};
export default meta;

export const Loading = {
  args: { loading: true },
  play: ({ canvas }) => expect(canvas.getByText("Loading…")).toBeVisible(),
};

export const Empty = {
  play: ({ canvas }) => expect(canvas.getByText("Nothing is waiting for you.")).toBeVisible(),
};

export const Waiting = { args: { questions: [approval, choice] }, play: ready };

export const WithABatch = { args: { questions: reminders(3) }, play: ready };

export const WithReceipts = {
  args: {
    questions: [closed(approval, "answered", { closedBy: "manager" }), closed(choice, "timed_out"), choice],
  },
  play: async ({ canvas, userEvent, args }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Clear receipts" }));
    await expect(args.clear).toHaveBeenCalledOnce();
  },
};

export const Offline = {
  args: { questions: [choice], error: new TypeError("Failed to fetch") },
  play: async ({ canvas, userEvent, args }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Retry" }));
    await expect(args.refresh).toHaveBeenCalledOnce();
  },
};
