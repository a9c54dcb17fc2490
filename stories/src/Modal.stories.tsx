import { Modal } from "askback/react";
import { useState } from "react";
import { expect, screen } from "storybook/test";
import { ready } from "./card-story";
import { approval, choice, long, review } from "./questions";
import { setUp } from "./rich-questions";

function Queue({ questions, paused = false }) {
  const [pending, setPending] = useState(questions);
  const close = (id: string) => setPending((all) => all.filter((question) => question.id !== id));
  return <Modal chat={{ pending, answer: close, decline: close, activeRun: { paused } }} />;
}

/** Shows a chat's pending questions one card at a time. Escape closes it and answers nothing. */
const meta = {
  title: "Modal",
  render: (args) => <Queue {...args} />,
  play: ready,
  parameters: { docs: { story: { inline: false, height: "560px" } } },
};
export default meta;

export const Question = { args: { questions: [choice] } };

export const Queued = { args: { questions: [approval, review, choice] } };

export const Batch = { args: { questions: setUp } };

export const WhilePaused = {
  args: { questions: [{ ...choice, expiresAt: Date.now() + 3_600_000 }], paused: true },
};

export const UnknownKind = { args: { questions: [{ ...choice, kind: "from a newer server" }] } };

export const Long = { args: { questions: [long] } };

export const Dismissed = {
  args: { questions: [choice] },
  play: async ({ userEvent }) => {
    await ready();
    await userEvent.keyboard("{Escape}");
    await expect(await screen.findByRole("button", { name: "A question is waiting" })).toBeInTheDocument();
  },
};
