import { act, cleanup, fireEvent, screen } from "@testing-library/react";
import { Modal, QuestionCard } from "askback/react";
import { describe, expect, test, vi } from "vitest";
import { approval, ask, button, form, loadExtrasFirst, part, review, show } from "./card-helpers";

loadExtrasFirst();

const click = (name) => act(async () => button(name).click());
const type = (value, label = /./) =>
  fireEvent.change(screen.getByLabelText(label, { selector: "input,textarea" }), { target: { value } });
const unsent = () => document.querySelector("[data-unsent] bdi")?.textContent;

/** Closes the question as the card decides. */
function open(question, props) {
  const closeAs = (status, key) =>
    vi.fn((_id, value) => ({ ok: true, question: { ...question, status, [key]: value } }));
  const all = {
    onAnswer: closeAs("answered", "answer"),
    onDecline: closeAs("declined", "feedback"),
    ...props,
  };
  const { rerender } = show(<QuestionCard question={question} {...all} />);
  return {
    ...all,
    close: (change) => rerender(<QuestionCard question={{ ...question, ...change }} {...all} />),
  };
}

/** A reload keeps the tab's storage as it is, and nothing else. */
function reload() {
  const stored = Object.entries(sessionStorage);
  cleanup();
  for (const [key, value] of stored) sessionStorage.setItem(key, value);
}

describe("typed text is never lost", () => {
  test("after an answer in another tab, it is what goes out as a message", async () => {
    const { close, onSend } = open(ask(), { onSend: vi.fn() });
    type("DuckDB");
    close({ status: "answered", answer: "SQLite" });
    await click("Send as a message");
    expect(onSend.mock.calls).toEqual([["DuckDB"]]);
    expect(unsent()).toBeUndefined();
  });

  test.each([
    ["SQLite", "Not sent: DuckDB"],
    ["DuckDB", undefined],
  ])("after a send that failed, with %s as the answer that arrived", async (answer, expected) => {
    const { close } = open(ask(), { onAnswer: () => Promise.reject(new Error("offline")) });
    type("DuckDB");
    await click("Submit");
    close({ status: "answered", answer });
    expect(unsent()).toBe(expected);
  });

  test.each([
    [ask(), "Postgres", "Not sent: with PostGIS"],
    [ask(), "Skip", "Not sent: with PostGIS"],
    [ask(), "Submit", undefined],
    [approval(), "Approve", "Not sent: with PostGIS"],
    [approval(), "Reject", undefined],
    [review(), "Stop", "Not sent: with PostGIS"],
    [review(), "Approve", undefined],
  ])("it is sent along or kept (%#)", async (question, name, expected) => {
    open(question);
    if (question.kind === "approval") await click("Add a reason");
    type("with PostGIS");
    await click(name);
    expect(part("receipt")).not.toBeNull();
    expect(unsent()).toBe(expected);
  });

  test("an unsent edit reads as its fields do", async () => {
    const inputSchema = { type: "object", properties: { amount: { type: "number", title: "Sum" } } };
    const { close } = open(approval({ input: { amount: 349 }, inputSchema }));
    await click("Edit");
    type("100", "Sum");
    close({ status: "timed_out" });
    expect(unsent()).toBe("Not sent: Sum: 100");
  });

  test("it can move to the composer, which sends nothing", async () => {
    const { close, onSend, onMoveDraft } = open(ask(), { onSend: vi.fn(), onMoveDraft: vi.fn() });
    type("DuckDB");
    close({ status: "timed_out" });
    await click("Edit as a message");
    expect([onMoveDraft.mock.calls, onSend.mock.calls]).toEqual([[["DuckDB"]], []]);
  });

  test("the modal does not offer a message that would close the next question", () => {
    const chat = (pending) => ({ pending, answer() {}, decline() {}, send() {} });
    const { rerender } = show(<Modal chat={chat([ask()])} />);
    type("DuckDB", "Something else");
    rerender(<Modal chat={chat([approval()])} />);
    expect(unsent()).toBe("Not sent: DuckDB");
    expect(screen.queryByRole("button", { name: "Send as a message" })).toBeNull();
  });
});

describe("a reload", () => {
  test("keeps a draft, and then keeps it as not sent", () => {
    open(ask({ multiple: true }));
    fireEvent.click(screen.getByLabelText("SQLite"));
    type("DuckDB", "Something else");
    reload();
    open(ask({ multiple: true }));
    expect([screen.getByLabelText("SQLite").checked, screen.getByRole("textbox").value]).toEqual([
      true,
      "DuckDB",
    ]);
    reload();
    open(ask({ status: "timed_out" }));
    expect(unsent()).toBe("Not sent: SQLite\nDuckDB");
  });

  test("keeps an edit in view, so that Approve sends what is shown", async () => {
    open(approval());
    await click("Edit");
    type("2", "amount");
    reload();
    const { onAnswer } = open(approval());
    expect(screen.getByLabelText("amount").value).toBe("2");
    await click("Approve");
    expect(onAnswer.mock.lastCall[1].input.amount).toBe(2);
  });

  test("finds nothing of a draft that was sent, or whose page was unmounted", async () => {
    open(ask());
    type("DuckDB");
    expect(sessionStorage).toHaveLength(1);
    await click("Submit");
    expect(sessionStorage).toHaveLength(0);
    cleanup();
    open(ask());
    type("DuckDB");
    cleanup();
    expect(sessionStorage).toHaveLength(0);
  });
});

describe("a secret", () => {
  const KEY = "sk-not-a-real-key";
  const question = form({ key: { type: "string", format: "password" }, account: { type: "string" } });
  const everywhere = () => document.body.outerHTML + JSON.stringify(Object.entries(sessionStorage));
  function fill() {
    const card = open(question, { onSend: vi.fn() });
    type(KEY, "key");
    type("Acme", "account");
    expect(screen.getByLabelText("key").type).toBe("password");
    expect(everywhere()).not.toContain(KEY);
    return card;
  }

  test("reaches onAnswer, but not the receipt, even where the closed question holds it", async () => {
    const { onAnswer } = fill();
    await click("Submit");
    expect(onAnswer.mock.lastCall[1]).toEqual({ key: KEY, account: "Acme" });
    expect(part("values").textContent).toBe("key••••••••accountAcme");
    expect(everywhere()).not.toContain(KEY);
  });

  test("is not part of the text that was not sent", async () => {
    const { close, onSend } = fill();
    close({ status: "timed_out" });
    expect(everywhere()).not.toContain(KEY);
    await click("Send as a message");
    expect(onSend.mock.calls).toEqual([["account: Acme"]]);
  });

  test("does not outlive a reload, as the other fields do", () => {
    fill();
    reload();
    open(question);
    expect([screen.getByLabelText("key").value, screen.getByLabelText("account").value]).toEqual([
      "",
      "Acme",
    ]);
  });
});
