import { QuestionCard } from "askback/react";
import { expect } from "storybook/test";
import { cardMeta, Held, ready } from "./card-story";
import { withCode } from "./docs/page";
import { RefundCard } from "./examples/RefundCard";
import refundCardCode from "./examples/RefundCard?raw";
import { approval, checkpoint, choice, closed, form, review } from "./questions";

/** Use it wherever the kind is not known in advance. Each card's own page has more states. */
const meta = { title: "Cards/QuestionCard", ...cardMeta(QuestionCard, choice) };
export default meta;

export const Ask = { play: ready };

export const Form = { args: { question: form }, play: ready };

export const Approval = { args: { question: approval }, play: ready };

export const Review = { args: { question: review }, play: ready };

export const Checkpoint = { args: { question: checkpoint }, play: ready };

export const Receipt = {
  args: { question: closed(choice, "answered", { answer: "Postgres" }) },
  argTypes: { children: { control: false } },
};

/** `renderQuestion` gives one tool's approvals a card of their own. */
export const OwnCardForOneTool = {
  ...withCode(refundCardCode),
  render: () => (
    <div className="column">
      <Held card={RefundCard} question={approval} />
    </div>
  ),
  play: async ({ canvas }) => expect(canvas.getByRole("button", { name: "Send the refund" })).toBeVisible(),
};
