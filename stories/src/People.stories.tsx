import { ApprovalCard } from "askback/react";
import { expect, fn } from "storybook/test";
import { cardMeta, ready, receipts } from "./card-story";
import { replies } from "./docs/snippet";
import { approval, closed } from "./questions";

const askedAt = Date.UTC(2026, 4, 4, 9, 30);
const support = { id: "support", name: "Support manager", at: askedAt };
const finance = { id: "finance", name: "Finance manager", at: askedAt };

const request = {
  ...approval,
  askedAt,
  editable: false,
  reason: "The parcel arrived crushed.",
  assignee: { group: "managers" },
  requestedBy: { id: "customer", name: "Customer" },
  selfApproval: false,
  approvals: { needed: 2, by: [] },
};
const halfApproved = { ...request, approvals: { needed: 2, by: [support] } };

/** An approval that other people decide: who asked for it, who has approved, and who is awaited. */
const meta = { title: "Cards/People", ...cardMeta(ApprovalCard, request) };
export default meta;

function says(text: string | RegExp) {
  return async ({ canvas }) => expect(await canvas.findByText(text)).toBeInTheDocument();
}

export const TwoMustApprove = { play: says("2 people must approve") };

export const OneHasApproved = {
  args: { question: halfApproved },
  play: says("Support manager approved; 1 more is needed"),
};

/** A yes that is not the last one leaves the card open. */
export const AfterYourVote = {
  args: { onAnswer: replies({ ok: true, question: { ...halfApproved, canAnswer: false } }) },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.click(canvas.getByRole("button", { name: "Approve" }));
    await expect(await canvas.findByText("You approved; 1 more is needed")).toBeInTheDocument();
  },
};

/** What the requester sees. `onWithdraw` is for the chat's owner alone. */
export const YourOwnRequest = {
  args: { question: { ...halfApproved, background: true, canAnswer: false }, onWithdraw: fn() },
  play: says("Withdraw"),
};

export const WillEscalate = {
  args: { question: { ...request, escalate: { afterMs: 3_600_000, to: { group: "directors" } } } },
  play: says(/it goes to directors/),
};

export const Escalated = {
  args: { question: { ...halfApproved, assignee: { group: "directors" }, escalatedAt: askedAt + 3_600_000 } },
  play: says(/Passed on to directors/),
};

export const Receipts = receipts(
  closed(request, "answered", { approvals: { needed: 2, by: [support, finance] }, closedBy: "finance" }),
  closed(halfApproved, "declined", { feedback: "It was refunded last week", closedBy: "support" }),
  closed(request, "cancelled", { withdrawn: true, closedBy: "customer" }),
);
