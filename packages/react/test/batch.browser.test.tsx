import { act, fireEvent, screen, within } from "@testing-library/react";
import { Modal, QuestionBatch, QuestionInbox } from "askback/react";
import { useState } from "react";
import { describe, expect, test, vi } from "vitest";
import { userEvent } from "vitest/browser";
import { groupQuestions } from "../src/lib/batches";
import { approval, ask, button, form, loadExtrasFirst, part, review, show, stopClock } from "./card-helpers";

loadExtrasFirst();

const click = (name) => act(async () => button(name).click());
const parts = (name) => [...document.querySelectorAll(`[data-askback=${name}]`)];
const type = (field, value) => fireEvent.change(field, { target: { value } });

const batch = "step";
const database = ask({ id: "db", header: "Database", batch });
const features = ask({
  id: "features",
  header: "Features",
  text: "Which features?",
  choices: [{ label: "Search" }, { label: "Tags" }],
  multiple: true,
  batch,
});
const name = { ...form({ name: { type: "string", title: "Name" } }, ["name"]), header: "Name", batch };
const refund = (id, more = {}) => approval({ id, batch, input: { order: id, amount: 5 }, ...more });

/** Holds questions as a chat would, and closes each when it is decided. */
function Held({ questions, onAnswer = () => {}, onDecline = () => {}, draw = QuestionBatch }) {
  const [closed, setClosed] = useState({});
  const close = (id, change) => setClosed((all) => ({ ...all, [id]: change }));
  const Draw = draw;
  return (
    <Draw
      questions={questions.map((question) => ({ ...question, ...closed[question.id] }))}
      onAnswer={async (id, answer) =>
        (await onAnswer(id, answer)) ?? close(id, { status: "answered", answer })
      }
      onDecline={async (id, feedback) =>
        (await onDecline(id, feedback)) ?? close(id, { status: "declined", feedback })
      }
    />
  );
}

function open(questions, settings) {
  const calls = { onAnswer: vi.fn(), onDecline: vi.fn() };
  const { rerender } = show(<Held questions={questions} {...calls} />, settings);
  return { ...calls, update: (next) => rerender(<Held questions={next} {...calls} />) };
}

describe("grouping", () => {
  const ids = (questions, options) =>
    groupQuestions(questions, options).map((group) => group.map(({ id }) => id).join("+"));

  test("a batch sits where its first question was, with its closed ones", () => {
    const questions = [
      { ...database, status: "answered" },
      ask({ id: "lone" }),
      features,
      refund("a", { batch: "other" }),
    ];
    expect(ids(questions)).toEqual(["db+features", "lone", "a"]);
  });

  test.each([
    ["a danger approval", refund("x", { tone: "danger" })],
    ["an interrupted approval", refund("x", { interrupted: true })],
    ["someone else's question", refund("x", { canAnswer: false })],
    ["a review", review({ id: "x", batch })],
    ["an unknown kind", ask({ id: "x", batch, kind: "constructor" })],
    ["one that the app draws", refund("x", { meta: "own" })],
  ])("%s stands alone", (_, question) => {
    const renderQuestion = ({ meta }) => (meta ? null : undefined);
    expect(ids([refund("a"), question, refund("b")], { renderQuestion })).toEqual(["a+b", "x"]);
  });

  test("the provider can turn batches off", () => {
    open([database, features], { batches: false });
    expect(parts("question").map((card) => card.dataset.batch)).toEqual([undefined, undefined]);
  });

  test("QuestionBatch keeps a danger approval out of its list", async () => {
    const { onAnswer } = open([refund("a"), refund("x", { tone: "danger" }), refund("b")]);
    await click("Approve 2");
    expect(onAnswer.mock.calls.map(([id]) => id)).toEqual(["a", "b"]);
  });
});

describe("questions", () => {
  test("nothing is sent until the one Submit, answers can be changed, and there is one receipt", async () => {
    const { onAnswer } = open([database, features, name]);
    await userEvent.click(button("Postgres"));
    await expect.element(screen.getByLabelText("Search")).toHaveFocus();
    await userEvent.click(screen.getByLabelText("Tags"));
    await click("Back");
    expect(button("Postgres").ariaPressed).toBe("true");
    await click("SQLite");
    await userEvent.type(screen.getByLabelText("Name"), "Blog{Enter}");
    expect(document.activeElement.textContent).toBe("Check your answers");
    expect(parts("outcome").map((row) => row.textContent)).toEqual(["SQLite", "Tags", "NameBlog"]);
    await userEvent.keyboard("{Enter}");
    expect(onAnswer).not.toHaveBeenCalled();

    await userEvent.click(button("Submit"));
    expect(onAnswer.mock.calls).toEqual([
      ["db", "SQLite"],
      ["features", ["Tags"]],
      ["form", { name: "Blog" }],
    ]);
    await expect.poll(() => parts("receipt").length).toBe(1);
    expect(part("receipt").textContent).toMatch(/Answered: SQLite.*Answered: Tags.*Blog/);
    expect(document.activeElement).toBe(part("question"));
  });

  test("Submit leads to a question with no answer, and a skipped one is declined", async () => {
    const { onAnswer, onDecline } = open([database, features]);
    await click("Postgres");
    await click("Review");
    await click("Submit");
    expect(screen.getByRole("alert").textContent).toBe("An answer is required.");
    expect(button("Features").ariaCurrent).toBe("step");
    expect(onAnswer).not.toHaveBeenCalled();
    await click("Skip");
    await click("Submit");
    expect([onAnswer.mock.calls, onDecline.mock.calls]).toEqual([
      [["db", "Postgres"]],
      [["features", undefined]],
    ]);
  });

  test("one countdown shows the first deadline, and More time and typing move them all", async () => {
    stopClock();
    const onExtend = vi.fn();
    const timed = (question, ms) => ({ ...question, expiresAt: Date.now() + ms });
    show(
      <QuestionBatch questions={[timed(database, 90_000), timed(features, 60_000)]} onExtend={onExtend} />,
    );
    expect(screen.getByRole("timer").textContent).toBe("1:00");
    await click("More time");
    type(screen.getByRole("textbox"), "Redis");
    expect(onExtend.mock.calls.flat()).toEqual(["db", "features", "db", "features"]);
  });

  test("when one closes elsewhere, the rest keep their drafts, and its own is not lost", async () => {
    const { update, onAnswer } = open([database, features, name]);
    await click("Name");
    type(screen.getByLabelText("Name"), "Blog");
    await click("Database");
    type(screen.getByRole("textbox"), "Redis");
    update([{ ...database, status: "answered", answer: "SQLite" }, features, name]);
    await click("Skip");
    expect(part("rows").textContent).toMatch(/Answered: SQLite.*Not sent: Redis.*Skipped.*Blog/);
    await click("Submit");
    expect(onAnswer.mock.calls).toEqual([["form", { name: "Blog" }]]);
  });

  test("one that fails stays on the card with its draft", async () => {
    const { onAnswer } = open([database, features]);
    onAnswer.mockReturnValueOnce(undefined).mockRejectedValueOnce(new Error("offline"));
    await click("Postgres");
    type(screen.getByRole("textbox"), "RSS");
    await click("Next");
    await click("Submit");
    expect(screen.getByRole("alert").textContent).toMatch(/Not everything was sent/);
    await click("Submit");
    expect(onAnswer.mock.calls.map(([, answer]) => answer)).toEqual(["Postgres", ["RSS"], ["RSS"]]);
    expect(part("question").dataset.status).toBe("answered");
  });
});

describe("approvals", () => {
  const row = (index) => within(parts("row")[index]);
  const press = (index, name) => act(async () => row(index).getByRole("button", { name }).click());

  test("each can be opened, edited, always allowed or left out, and the button counts", async () => {
    const { onAnswer, onDecline } = open(["a", "b", "c", "d"].map((id) => refund(id, { remember: true })));
    await press(0, "Details");
    await press(0, "Edit");
    type(row(0).getByLabelText("amount"), "x");
    await click("Approve 4");
    expect(onAnswer).not.toHaveBeenCalled();
    type(row(0).getByLabelText("amount"), "2");
    fireEvent.click(screen.getByRole("checkbox", { name: /order b/ }));
    await press(2, "Details");
    fireEvent.click(row(2).getByLabelText("Always allow"));
    await click("Add a reason");
    type(screen.getByLabelText(/Reason/), "Paid twice");
    await click("Approve 3, reject 1");
    expect(onAnswer.mock.calls).toEqual([
      ["a", { input: { order: "a", amount: 2 } }],
      ["c", { remember: true }],
      ["d", undefined],
    ]);
    expect(onDecline.mock.calls).toEqual([["b", "Paid twice"]]);
    expect(part("receipt").textContent).not.toContain("Not sent");
  });

  test("a rejection that fails keeps its reason for the next try", async () => {
    const { onDecline } = open([refund("a"), refund("b")]);
    onDecline.mockRejectedValueOnce(new Error("offline"));
    fireEvent.click(screen.getByRole("checkbox", { name: /order b/ }));
    await click("Add a reason");
    type(screen.getByLabelText(/Reason/), "Paid twice");
    await click("Approve 1, reject 1");
    await click("Reject 1");
    expect(onDecline.mock.lastCall).toEqual(["b", "Paid twice"]);
  });

  test("Reject all declines each, and a long receipt folds behind its count", async () => {
    const { onDecline } = open([..."abcdef"].map((id) => refund(id)));
    await click("Reject all");
    expect(onDecline).toHaveBeenCalledTimes(6);
    expect(part("summary").textContent).toBe("Rejected: 6");
  });

  test("a list that changes ignores input again", async () => {
    stopClock();
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const { update, onAnswer } = open([refund("a"), refund("b")], { inputGuardMs: 500 });
    await act(() => vi.advanceTimersByTimeAsync(500));
    expect(button("Approve 2").ariaDisabled).toBeNull();
    update([refund("a"), refund("b"), refund("c")]);
    await click("Approve 3");
    expect(onAnswer).not.toHaveBeenCalled();
    await act(() => vi.advanceTimersByTimeAsync(500));
    await click("Approve 3");
    expect(onAnswer).toHaveBeenCalledTimes(3);
  });

  test("a double click on Next does not approve what the next step lists", async () => {
    stopClock();
    const { onAnswer } = open([features, refund("a")], { inputGuardMs: 500 });
    await act(() => vi.advanceTimersByTimeAsync(500));
    fireEvent.click(screen.getByLabelText("Tags"));
    // Held at the foot of the window, the buttons of every step are in the same place.
    part("batch").style.cssText = "position:fixed;bottom:0";
    await userEvent.dblClick(button("Next"));
    expect(button("Submit and approve 1").matches(":hover")).toBe(true);
    expect(onAnswer).not.toHaveBeenCalled();
  });
});

test("the modal shows a batch as one card until all of it is decided, then the next question", async () => {
  function InModal({ questions, onAnswer, onDecline }) {
    const pending = questions.filter(({ status }) => status === "pending");
    const items = questions.map((question) => ({ type: "question", id: question.id, question }));
    return <Modal chat={{ pending, items, answer: onAnswer, decline: onDecline }} />;
  }
  const onAnswer = vi.fn().mockReturnValueOnce(undefined).mockRejectedValueOnce(new Error("offline"));
  show(<Held draw={InModal} questions={[refund("a"), refund("b"), ask()]} onAnswer={onAnswer} />);
  await click("Approve 2");
  expect(parts("row").map((row) => row.dataset.status)).toEqual(["answered", undefined]);
  await click("Approve 1");
  expect(part("title").textContent).toBe("Which database?");
});

test("the inbox keeps the batches of two chats apart", () => {
  const entries = ["a", "b", "c", "d"].map((id, index) => ({
    chatId: `chat${index % 2}`,
    question: refund(id),
  }));
  show(
    <QuestionInbox inbox={{ entries, pending: entries.map(({ question }) => question), loading: false }} />,
  );
  expect(screen.getAllByRole("button", { name: "Approve 2" })).toHaveLength(2);
});
