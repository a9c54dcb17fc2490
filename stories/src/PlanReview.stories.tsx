import { PlanReview } from "askback/react";
import { expect } from "storybook/test";
import { cardMeta, ready, receipts } from "./card-story";
import { closed, plan, review, revisedPlan } from "./questions";

/** A revised plan marks what changed since the last one. */
const meta = { title: "Cards/PlanReview", ...cardMeta(PlanReview, review) };
export default meta;

export const FirstPlan = {};

export const RevisedPlan = { args: { question: { ...review, plan: revisedPlan, previousPlan: plan } } };

export const TextOnly = {
  args: {
    question: {
      ...review,
      plan: undefined,
      title: "Review the outline",
      text: "1. Why tides happen\n2. Spring and neap tides",
    },
  },
};

export const ChangesNeedFeedback = {
  tags: ["!autodocs"],
  play: async ({ canvas, userEvent, args }) => {
    await ready();
    await userEvent.click(canvas.getByRole("button", { name: "Request changes" }));
    await expect(canvas.getByLabelText("Feedback")).toBeInvalid();
    await expect(args.onDecline).not.toHaveBeenCalled();
  },
};

export const Receipts = receipts(
  closed(review, "answered", { answer: { feedback: "Keep the design plain" } }),
  closed(review, "declined", { feedback: "No banners" }),
  closed(review, "declined"),
  closed(review, "timed_out"),
  closed(review, "superseded", { feedback: "Make it a wiki instead" }),
  closed(review, "cancelled"),
);
