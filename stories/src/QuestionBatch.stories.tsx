import type { Question } from "askback";
import { QuestionBatch, type QuestionBatchProps } from "askback/react";
import { useState } from "react";
import { expect, fn } from "storybook/test";
import { ready } from "./card-story";
import { closed } from "./questions";
import { dangerous, rememberable, reminders, setUp } from "./rich-questions";

/** Stands in for a chat: holds the questions, and closes each when the card decides it. */
function HeldBatch({ questions, onAnswer, onDecline }: QuestionBatchProps) {
  const [changes, setChanges] = useState<Record<string, object>>({});
  const [expiresAt, setExpiresAt] = useState(() => Date.now() + 300_000);
  const close = (id: string, change: object) => setChanges((all) => ({ ...all, [id]: change }));
  const current = (question: Question) =>
    ({
      ...question,
      ...(question.kind !== "approval" && { expiresAt }),
      ...changes[question.id],
    }) as Question;
  return (
    <QuestionBatch
      questions={questions.map(current)}
      onAnswer={async (id, answer) =>
        (await onAnswer?.(id, answer)) ?? close(id, { status: "answered", answer })
      }
      onDecline={async (id, feedback) =>
        (await onDecline?.(id, feedback)) ?? close(id, { status: "declined", feedback })
      }
      onExtend={() => setExpiresAt(Date.now() + 300_000)}
    />
  );
}

/** The questions and approvals of one step, as one card with one countdown and one button. */
const meta = {
  title: "Cards/QuestionBatch",
  args: { questions: setUp, onAnswer: fn(), onDecline: fn() },
  render: (args: QuestionBatchProps) => (
    <div className="column">
      <HeldBatch {...args} />
    </div>
  ),
  play: ready,
};
export default meta;

/** Presses these buttons in turn, and then finds `text`. */
const pressing =
  (names: (string | RegExp)[], text: string | RegExp) =>
  async ({ canvas, userEvent }) => {
    await ready();
    // By keyboard: a simulated pointer never moves, so the guard would take its second click for a stray one.
    for (const name of names) {
      canvas.getAllByRole("button", { name })[0].focus();
      await userEvent.keyboard("{Enter}");
    }
    await expect(await canvas.findByText(text)).toBeInTheDocument();
  };

export const Questions = {};

export const Overview = { play: pressing([/Postgres/, "Skip", "Review"], "Needs an answer") };

export const Approvals = { args: { questions: reminders(20) } };

export const OneOpenedAndOneLeftOut = {
  args: { questions: reminders(4) },
  play: async (context) => {
    await ready();
    await context.userEvent.click(context.canvas.getAllByRole("checkbox")[2]);
    await pressing(["Details", "Add a reason"], "Approve 3, reject 1")(context);
  },
};

export const QuestionAndApprovals = {
  args: { questions: [setUp[0], rememberable, ...reminders(1)] },
  play: pressing([/Postgres/], "Submit and approve 2"),
};

export const DangerStandsAlone = { args: { questions: [...reminders(2), dangerous] } };

export const OneClosedElsewhere = {
  args: { questions: [closed(reminders(1)[0], "declined"), ...reminders(3).slice(1)] },
};

export const SendFailed = {
  args: { questions: reminders(2), onAnswer: () => Promise.reject(new Error("offline")) },
  play: pressing(["Approve 2"], /Not everything was sent/),
};

export const Receipt = {
  args: {
    questions: [
      closed(setUp[0], "answered", { answer: "Postgres" }),
      closed(setUp[1], "declined"),
      closed(setUp[2], "answered", { answer: { name: "Field notes" } }),
    ],
  },
  play: async ({ canvas }) => expect(await canvas.findByText("Answered: Postgres")).toBeInTheDocument(),
};

export const LongReceipt = {
  args: { questions: reminders(20).map((call, index) => closed(call, index < 18 ? "answered" : "declined")) },
  play: async ({ canvas }) =>
    expect(await canvas.findByText("Approved: 18 · Rejected: 2")).toBeInTheDocument(),
};
