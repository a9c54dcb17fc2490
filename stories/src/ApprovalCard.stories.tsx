import { ApprovalCard } from "askback/react";
import { expect } from "storybook/test";
import { cardMeta, ready, receipts } from "./card-story";
import { replies } from "./docs/snippet";
import { approval, closed } from "./questions";
import { dangerous, rememberable, withDiff } from "./rich-questions";

/** The whole input is shown, and Enter never approves. */
const meta = { title: "Cards/ApprovalCard", ...cardMeta(ApprovalCard, approval) };
export default meta;

const nested = {
  ...approval,
  text: "Send this email?",
  tool: "send_email",
  title: "Send an email",
  inputSchema: undefined,
  input: {
    to: ["team@example.com", "billing@example.com"],
    body: "Hello,\n\nthe invoice is attached.",
    attachment: { name: "invoice\u202efdp.exe", bytes: 48211 },
    replyTo: null,
  },
};

const edit = async ({ canvas, userEvent }) => {
  await ready();
  await userEvent.click(canvas.getByRole("button", { name: "Edit" }));
  await expect(await canvas.findAllByRole("textbox")).not.toHaveLength(0);
};

export const Refund = {};

export const Danger = { args: { question: dangerous } };

export const Diff = {
  args: { question: withDiff },
  play: async ({ canvas }) => expect(await canvas.findByText("2 added, 1 removed")).toBeInTheDocument(),
};

export const AlwaysAllow = { args: { question: rememberable } };

export const WithAReason = {
  tags: ["!autodocs"],
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.click(canvas.getByRole("button", { name: "Add a reason" }));
    await expect(canvas.getByRole("textbox")).toHaveFocus();
  },
};

/** Press Reject: the reply says that someone else has approved. */
export const SomeoneDecidedFirst = {
  args: {
    onDecline: replies({ ok: false, reason: "closed", question: { ...approval, status: "answered" } }),
  },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.click(canvas.getByRole("button", { name: "Reject" }));
    await expect(await canvas.findByText(/Someone decided first/)).toBeInTheDocument();
  },
};

export const NestedInput = { args: { question: nested } };

export const EditAsAForm = { tags: ["!autodocs"], play: edit };

export const EditAsJson = { tags: ["!autodocs"], args: { question: nested }, play: edit };

export const Interrupted = { args: { question: { ...approval, interrupted: true, editable: false } } };

export const OwnView = { args: { children: "€129.50 back to the card ending in 4242" } };

export const WaitingForSomeoneElse = {
  args: { question: { ...approval, assignee: { group: "managers" }, canAnswer: false } },
};

export const Receipts = receipts(
  closed(approval, "answered", { assignee: { group: "managers" }, closedBy: "manager" }),
  closed(approval, "answered", { answer: { input: { ...approval.input, amount: 100 } } }),
  closed(rememberable, "answered", { remembered: true }),
  closed(withDiff, "answered"),
  closed(approval, "declined", { feedback: "Offer a replacement first" }),
  closed(approval, "timed_out"),
  closed(approval, "superseded", { feedback: "Wait for the courier's report" }),
  closed(approval, "cancelled"),
);
