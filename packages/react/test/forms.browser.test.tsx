import { act, fireEvent, screen } from "@testing-library/react";
import { AskUserCard, QuestionCard } from "askback/react";
import { describe, expect, test, vi } from "vitest";
import { userEvent } from "vitest/browser";
import { checkAnswer } from "#core/question/validate";
import { approval, button, form, loadExtrasFirst, part, review, show } from "./card-helpers";

loadExtrasFirst();

const fill = (label, value) => fireEvent.change(screen.getByLabelText(label), { target: { value } });
const click = (name) => act(async () => button(name).click());

function open(question, settings) {
  const props = { onAnswer: vi.fn(), onDecline: vi.fn() };
  show(<QuestionCard question={question} {...props} />, settings);
  return props;
}

describe("forms", () => {
  test("what people type becomes clean values", async () => {
    const { onAnswer } = open(
      form({
        name: { type: "string" },
        price: { type: "number" },
        rate: { type: "number", default: 1.125 },
        seats: { type: "integer" },
        plan: { type: "string", oneOf: [{ const: "t", title: "Team" }] },
        topics: { type: "array", items: { enum: ["a", "b"] } },
        day: { type: "string", format: "date" },
        at: { type: "string", format: "date-time" },
        news: { type: "boolean" },
        constructor: { type: "string" },
      }),
      { locale: "de" },
    );
    expect(screen.getByLabelText("rate").value).toBe("1,125");
    const typed = {
      name: " Acme ",
      price: "12,5",
      seats: "１２",
      plan: "t",
      day: "2030-03-01",
      at: "2030-03-01T09:30",
    };
    for (const [name, value] of Object.entries(typed)) fill(name, value);
    fireEvent.click(screen.getByLabelText("b"));
    await click("Submit");
    expect(onAnswer.mock.calls[0][1]).toEqual({
      name: "Acme",
      price: 12.5,
      rate: 1.125,
      seats: 12,
      plan: "t",
      topics: ["b"],
      day: "2030-03-01",
      at: new Date("2030-03-01T09:30").toISOString(),
      news: false,
    });
  });

  test("issues stand beside their fields, the first takes focus, and each goes when it is edited", async () => {
    const { onAnswer } = open(
      form({ email: { type: "string", format: "email" }, sum: { type: "number" } }, ["email"]),
    );
    fill("sum", "1,234");
    await userEvent.click(button("Submit"));
    await expect.element(screen.getByLabelText("email")).toHaveFocus();
    await expect.element(screen.getByLabelText("sum")).toHaveAccessibleDescription(/two ways/);
    fill("email", "a@example.com");
    expect(screen.getAllByRole("alert").map((issue) => issue.textContent)).toEqual([
      expect.stringMatching(/two ways/),
    ]);
    expect(onAnswer).not.toHaveBeenCalled();
  });

  test("a default that was emptied does not come back on the server", async () => {
    const question = form({
      seats: { type: "integer", default: 5 },
      plan: { type: "string", enum: ["a"], default: "a" },
    });
    const { onAnswer } = open(question);
    fill("seats", "");
    fill("plan", "");
    await click("Submit");
    expect(checkAnswer(question, onAnswer.mock.calls[0][1])).toEqual({ ok: true, answer: {} });
  });

  test("a limit in a message follows the locale", async () => {
    const limited = (maximum) => ({ type: "number", maximum, default: 1e6 });
    open(form({ a: limited(1.125), b: limited(2030), c: limited(25_000) }), { locale: "de" });
    await click("Submit");
    expect(screen.getAllByRole("alert").map((issue) => issue.textContent)).toEqual(
      ["1,125", "2030", "25.000"].map((limit) => `Must be at most ${limit}.`),
    );
  });

  test("a field may be named like a member of the form element", async () => {
    const names = ["contains", "parentElement", "querySelector", "nodeName", "email"];
    const question = form(Object.fromEntries(names.map((name) => [name, { type: "string" }])), ["contains"]);
    const { rerender } = show(<QuestionCard question={question} />);
    expect(screen.getByLabelText("email").name).toBe("email");
    await userEvent.click(button("Submit"));
    await expect.element(screen.getByLabelText("contains")).toHaveFocus();
    rerender(<QuestionCard question={{ ...question, status: "answered", answer: { contains: "x" } }} />);
    expect(part("outcome").textContent).toBe("Answered");
  });

  test("a narrow receipt gives a long value its own line, and an empty list a dash", () => {
    const question = form({
      email: { type: "string", title: "Address for invoices" },
      tags: { type: "array", items: { enum: ["a"] } },
    });
    const answer = { email: "billing.office@acme.example", tags: [] };
    show(<QuestionCard question={{ ...question, status: "answered", answer }} style={{ width: 300 }} />);
    expect(screen.getByText(answer.email).getClientRects()).toHaveLength(1);
    expect(part("values").textContent).toMatch(/tags—$/);
  });

  test("a half-typed date is refused, not dropped", async () => {
    const { onAnswer } = open(form({ day: { type: "string", format: "date" } }));
    screen.getByLabelText("day").focus();
    await userEvent.keyboard("03");
    await userEvent.click(button("Submit"));
    await screen.findByText("Enter a complete date.");
    expect(onAnswer).not.toHaveBeenCalled();
  });

  test("a lone AskUserCard loads the form code, and its receipt lists values in the locale", async () => {
    const question = form({
      sum: { type: "number", title: "Summe" },
      day: { type: "string", format: "date" },
      ok: { type: "boolean" },
      left: { type: "string" },
    });
    const { rerender } = show(<AskUserCard question={question} />, { locale: "de" });
    await screen.findByLabelText("Summe");
    rerender(
      <AskUserCard
        question={{ ...question, status: "answered", answer: { sum: 1250.5, day: "2030-03-01", ok: true } }}
      />,
    );
    expect([...part("values").querySelectorAll("dd")].map((value) => value.textContent)).toEqual([
      "1.250,5",
      "01.03.2030",
      "Yes",
    ]);
  });
});

describe("approvals", () => {
  test("the input is shown whole, as text, with hidden characters made visible", () => {
    const body = `${"x".repeat(5000)}**end**<img>`;
    open(approval({ input: { body, deep: [{ file: "a\u202eb", none: null, blank: "" }] } }));
    expect(part("call").textContent).toContain(`${body}deepfileaU+202Ebnonenullblank""`);
  });

  test("Enter never approves", async () => {
    const { onAnswer } = open(
      approval({
        input: { order: "A" },
        inputSchema: { type: "object", properties: { order: { type: "string" } } },
      }),
    );
    await click("Edit");
    await userEvent.type(screen.getByLabelText("order"), "{Enter}");
    await click("Add a reason");
    await userEvent.type(screen.getByLabelText(/Reason/), "no{Enter}");
    expect(onAnswer).not.toHaveBeenCalled();
  });

  test("an edit changes only what was edited, and no edit is a plain yes", async () => {
    const { onAnswer } = open(approval());
    await click("Edit");
    await click("Approve");
    fill("amount", "abc");
    await click("Approve");
    await expect.element(screen.getByLabelText("amount")).toHaveAccessibleDescription("Enter a number.");
    fill("amount", "2");
    await click("Approve");
    await click("Discard edits");
    await click("Approve");
    expect(onAnswer.mock.calls.map(([, value]) => value)).toEqual([
      undefined,
      { input: { order: " A-1 ", amount: 2 } },
      undefined,
    ]);
  });

  test("an input that a form would lose part of is edited as JSON", async () => {
    const { onAnswer } = open(approval({ input: { order: "A", amount: 1, extra: [1] } }));
    await click("Edit");
    fill("Input as JSON", "{oops");
    await click("Approve");
    expect(screen.getByRole("alert").textContent).toMatch(/not valid JSON/);
    onAnswer.mockReturnValue({
      ok: false,
      reason: "invalid",
      issues: [{ path: ["input", "order"], code: "invalid", message: "Unknown." }],
    });
    fill("Input as JSON", '{"order":"B"}');
    await click("Approve");
    expect(onAnswer.mock.calls).toEqual([["approval", { input: { order: "B" } }]]);
    expect(screen.getByRole("alert").textContent).toBe("order: Unknown.");
  });

  test("Reject carries the reason, and what is not editable has no Edit", async () => {
    const { onDecline } = open(approval({ editable: false }));
    expect(screen.queryByRole("button", { name: "Edit" })).toBeNull();
    await click("Add a reason");
    fill(/Reason/, " Too much ");
    await click("Reject");
    expect(onDecline.mock.calls).toEqual([["approval", "Too much"]]);
  });
});

describe("reviews", () => {
  test("Request changes needs feedback, Stop never sends it, and Approve passes it on", async () => {
    const { onAnswer, onDecline } = open(review());
    await click("Request changes");
    expect(onDecline).not.toHaveBeenCalled();
    fill("Feedback", "Shorter");
    for (const name of ["Request changes", "Stop", "Approve"]) await click(name);
    expect(onDecline.mock.calls).toEqual([
      ["review", "Shorter"],
      ["review", undefined],
    ]);
    expect(onAnswer.mock.calls).toEqual([["review", { feedback: "Shorter" }]]);
  });

  test("a revised plan marks what is new, changed, moved and gone", () => {
    const task = (id, description = id) => ({ id, description, agent: "a", dependsOn: [] });
    const plan = (...phases) => ({
      summary: "",
      phases: phases.map((tasks, index) => ({ title: `Phase ${index}`, tasks })),
    });
    open(
      review({
        previousPlan: plan([task("same"), task("edited"), task("moved"), task("gone")]),
        plan: plan([task("same"), task("edited", "other")], [task("moved"), task("new")]),
      }),
    );
    const changes = [...document.querySelectorAll("[data-askback=task]")].map((row) => row.dataset.change);
    expect(changes).toEqual([undefined, "changed", "changed", "added", "removed"]);
  });
});

test("an app's `issue` label does not replace messages that have labels of their own", async () => {
  const labels = { issue: () => "Passt nicht.", invalidJson: "Kein JSON.", feedbackRequired: "Was denn?" };
  open(review(), { labels });
  open(approval({ inputSchema: undefined }), { labels });
  await click("Request changes");
  await click("Edit");
  fill("Input as JSON", "{");
  await act(async () => screen.getAllByRole("button", { name: "Approve" })[1].click());
  expect(screen.getAllByRole("alert").map((issue) => issue.textContent)).toEqual(["Was denn?", "Kein JSON."]);
});
