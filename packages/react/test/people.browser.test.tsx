import { screen, waitFor } from "@testing-library/react";
import { ar, de } from "askback/locales";
import { Modal, QuestionBatch, QuestionCard } from "askback/react";
import { describe, expect, test, vi } from "vitest";
import { userEvent } from "vitest/browser";
import {
  approval,
  ask,
  button,
  clearSpoken,
  loadExtrasFirst,
  part,
  review,
  show,
  spoken,
} from "./card-helpers";

loadExtrasFirst();

const customer = { id: "customer", name: "Customer" };
const support = { id: "support", name: "Support manager", at: 1 };
const finance = { id: "finance", name: "Finance manager", at: 2 };
const assigned = { assignee: { group: "managers" }, requestedBy: customer };
const ofTwo = (...by) => ({
  ...assigned,
  editable: false,
  selfApproval: false,
  approvals: { needed: 2, by },
});
const afterVote = { ...ofTwo(support), canAnswer: false };
const standing = () =>
  [...document.querySelectorAll("[data-standing] > div > div")].map((line) => line.textContent);
const buttons = () => screen.queryAllByRole("button").map((element) => element.textContent);

describe("an open card", () => {
  test.each([
    ["an approver, first", ofTwo(), {}, ["2 people must approve"]],
    ["an approver, second", ofTwo(support), {}, ["Support manager approved; 1 more is needed"]],
    ["the only approver", assigned, {}, []],
    [
      "a bystander",
      { ...assigned, canAnswer: false },
      {},
      ["Waiting for managers", "This is not yours to decide."],
    ],
    [
      "the requester",
      { ...afterVote, background: true },
      { onWithdraw() {} },
      [
        "Support manager approved; 1 more is needed",
        "Waiting for managers",
        "You cannot approve your own request. The chat goes on while this waits.",
      ],
    ],
    [
      "a requester who has approved",
      { ...ofTwo({ ...customer, at: 1 }), selfApproval: undefined, canAnswer: false },
      { onWithdraw() {} },
      ["You approved; 1 more is needed", "Waiting for managers"],
    ],
    [
      "the second assignee",
      { ...assigned, assignee: { group: "directors" }, escalatedAt: 5 },
      {},
      ["Passed on to directors, as it was not decided in time"],
    ],
  ])("tells %s where it stands", (_, more, props, lines) => {
    show(<QuestionCard question={approval(more)} {...props} />);
    expect(standing()).toEqual(lines);
    expect(part("requester")?.textContent).toBe(props.onWithdraw ? undefined : "Requested by Customer");
  });

  test("says when and to whom it will escalate", () => {
    const askedAt = new Date(2020, 4, 4, 9, 30).getTime();
    const escalate = { afterMs: 3_600_000, to: { group: "directors" } };
    show(<QuestionCard question={approval({ ...assigned, askedAt, escalate })} />);
    expect(standing()[0]).toMatch(/^If still open at May 4, 2020, 10:30\sAM, it goes to directors\.$/);
  });

  test.each([
    [de, "Genehmigt von Support manager; es fehlt noch 1 Genehmigung"],
    [ar, "تمت موافقة Support manager"],
  ])("is translated", (labels, text) => {
    show(<QuestionCard question={approval(ofTwo(support))} />, { labels });
    expect(standing()[0]).toContain(text);
  });
});

describe("a vote", () => {
  test.each([approval, review])("leaves the card open, focused and idle, and is spoken", async (kind) => {
    await clearSpoken();
    const onDecline = vi.fn();
    const onAnswer = () => ({ ok: true, question: kind(afterVote) });
    show(<QuestionCard question={kind(ofTwo())} onAnswer={onAnswer} onDecline={onDecline} />);
    await userEvent.click(button("Approve"));
    await waitFor(() => expect(spoken()).toContain("You approved; 1 more is needed"));
    expect(standing()).toEqual(["You approved; 1 more is needed", "Waiting for managers"]);
    expect(part("question")).toHaveFocus();
    expect(part("form")).not.toHaveAttribute("aria-busy");
    expect(buttons()).toEqual(["Reject instead"]);
    await userEvent.click(button("Reject instead"));
    expect(onDecline.mock.calls).toEqual([[kind().id]]);
  });

  test("by someone else is spoken, and leaves focus and the draft alone", async () => {
    const card = (more) => <QuestionCard question={review(more)} />;
    const { rerender } = show(card(ofTwo()));
    await userEvent.type(screen.getByRole("textbox"), "Fine");
    rerender(card(ofTwo(finance)));
    await waitFor(() => expect(spoken()).toContain("Finance manager approved; 1 more is needed"));
    expect(screen.getByRole("textbox")).toHaveFocus();
    expect(screen.getByRole("textbox")).toHaveValue("Fine");
  });

  test("takes a review's feedback along, so the receipt does not offer it as unsent", async () => {
    const onAnswer = vi.fn(() => ({ ok: true, question: review(afterVote) }));
    const card = (more) => <QuestionCard question={review(more)} onAnswer={onAnswer} />;
    const { rerender } = show(card(ofTwo()));
    await userEvent.type(screen.getByRole("textbox"), "Fine");
    await userEvent.click(button("Approve"));
    await waitFor(() => expect(standing()[0]).toBe("You approved; 1 more is needed"));
    expect(onAnswer.mock.calls).toEqual([[review().id, { feedback: "Fine" }]]);
    rerender(card({ ...ofTwo(support, finance), status: "answered", feedback: "Fine" }));
    await waitFor(() => expect(screen.queryByRole("textbox")).toBeNull());
    expect(screen.queryByText(/Not sent/)).toBeNull();
  });

  test("keeps a modal open until it is closed", async () => {
    const answer = () => ({ ok: true, question: approval(afterVote) });
    const modal = (pending) => <Modal chat={{ pending, answer, decline() {} }} />;
    const { rerender } = show(modal([approval(ofTwo())]));
    await userEvent.click(await screen.findByRole("button", { name: "Approve" }));
    await waitFor(() => expect(standing()[0]).toBe("You approved; 1 more is needed"));
    rerender(modal([]));
    expect(standing()[0]).toBe("You approved; 1 more is needed");
    await userEvent.click(button("Close"));
    await waitFor(() => expect(buttons()).toEqual([]));
  });
});

describe("Withdraw", () => {
  const waiting = approval({ ...assigned, canAnswer: false });

  test("is offered only on an assigned or background question", () => {
    const questions = [waiting, approval({ id: "b", background: true }), approval({ id: "c" }), ask()];
    show(
      questions.map((question) => (
        <QuestionCard key={question.id} question={question} onWithdraw={vi.fn()} />
      )),
    );
    const cards = [...document.querySelectorAll("[data-askback=question]")];
    expect(cards.map((card) => card.textContent.includes("Withdraw"))).toEqual([true, true, false, false]);
  });

  test("can be tried again, and leaves a receipt with focus", async () => {
    const question = { ...waiting, status: "cancelled", withdrawn: true, closedBy: "customer" };
    const onWithdraw = vi
      .fn()
      .mockRejectedValueOnce(new Error("Offline"))
      .mockResolvedValue({ ok: true, question });
    show(<QuestionCard question={waiting} onWithdraw={onWithdraw} />);
    await userEvent.click(button("Withdraw"));
    await userEvent.click(await screen.findByRole("button", { name: "Try again" }));
    await waitFor(() => expect(part("outcome")).toHaveTextContent("Withdrawn by Customer"));
    expect(part("question")).toHaveFocus();
  });

  test("says so when the last approval came first", async () => {
    const question = { ...waiting, status: "answered" };
    show(<QuestionCard question={waiting} onWithdraw={() => ({ ok: false, reason: "closed", question })} />);
    await userEvent.click(button("Withdraw"));
    expect(await screen.findByRole("alert")).toHaveTextContent("Someone decided first");
  });
});

test("a receipt names the requester, the reason and everyone who approved", () => {
  const closed = { ...ofTwo(support, finance), status: "answered", closedBy: "finance", reason: "It broke" };
  show(<QuestionCard question={approval(closed)} />);
  expect(part("receipt")).toHaveTextContent(
    "Requested by CustomerIt brokeApproved by Support manager and Finance manager",
  );
});

test("a batch shows its requester and each reason, and what a list would hide stands alone", () => {
  const escalate = { afterMs: 1, to: { group: "directors" } };
  const members = [
    { reason: "It broke" },
    { reason: "It was late" },
    ofTwo(),
    { background: true },
    { escalate },
  ];
  const questions = members.map((more, index) => approval({ ...assigned, ...more, id: `q${index}` }));
  show(<QuestionBatch questions={questions} />);
  expect(document.querySelectorAll("[data-askback=question]")).toHaveLength(4);
  expect(part("question")).toHaveTextContent(/Requested by Customer.*It broke.*It was late.*Approve 2/);
});

test.each([
  ["a background approval", { background: true }, true],
  ["someone else's approval", { ...assigned, canAnswer: false }, true],
  ["an ordinary approval", {}, false],
])("beside %s, a modal offers to send a draft only if that closes nothing", async (_, more, isOffered) => {
  const other = approval(more);
  const modal = (pending) => <Modal chat={{ pending, answer() {}, decline() {}, send() {} }} />;
  const { rerender } = show(modal([ask(), other]));
  await userEvent.type(await screen.findByRole("textbox"), "MySQL");
  rerender(modal([other]));
  await screen.findByText("Not sent: MySQL");
  expect(buttons().includes("Send as a message")).toBe(isOffered);
});
