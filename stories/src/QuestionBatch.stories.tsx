import type { Question } from "askback";
import { QuestionBatch, type QuestionBatchProps } from "askback/react";
import { useState } from "react";
import { expect, fn } from "storybook/test";
import { ready } from "./card-story";
import { page } from "./docs/page";
import { deadlineIn, questionsSnippet, rejects } from "./docs/snippet";
import { closed } from "./questions";
import { dangerous, rememberable, reminders, setUp } from "./rich-questions";

const TIME_TO_ANSWER_MS = 300_000;

const withDeadline = (question: Question) =>
  question?.kind === "approval" ? question : { ...question, expiresAt: deadlineIn(TIME_TO_ANSWER_MS) };

/** Stands in for a chat: holds the questions, and closes each when the card decides it. */
function HeldBatch({ questions, onAnswer, onDecline }: QuestionBatchProps) {
  const [changes, setChanges] = useState<Record<string, object>>({});
  const [expiresAt, setExpiresAt] = useState(() => Date.now() + TIME_TO_ANSWER_MS);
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
      onExtend={() => setExpiresAt(Date.now() + TIME_TO_ANSWER_MS)}
    />
  );
}

/** The panel, the modal and the inbox use it for the questions that an agent asks in one step. */
const meta = {
  title: "Cards/QuestionBatch",
  ...page(QuestionBatch, {
    controls: { questions: "object" },
    snippet: ({ questions, ...props }) =>
      questionsSnippet("QuestionBatch", { questions: questions?.map?.(withDeadline), ...props }),
  }),
  args: { questions: setUp, onAnswer: fn(), onDecline: fn(), onExtend: fn() },
  render: (args: QuestionBatchProps) => (
    <div className="column">
      <HeldBatch key={JSON.stringify(args.questions)} {...args} />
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

export const Overview = {
  tags: ["!autodocs"],
  play: pressing([/Postgres/, "Skip", "Review"], "Needs an answer"),
};

export const Approvals = { args: { questions: reminders(20) } };

export const OneOpenedAndOneLeftOut = {
  tags: ["!autodocs"],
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

/** Press Approve: `onAnswer` rejects, and nothing is lost. */
export const SendFailed = {
  args: { questions: reminders(2), onAnswer: rejects("offline") },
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
