import { act, fireEvent, screen } from "@testing-library/react";
import { ar, de } from "askback/locales";
import { Modal, QuestionCard } from "askback/react";
import { describe, expect, test, vi } from "vitest";
import { page, userEvent } from "vitest/browser";
import { approval, ask, button, checkpoint, form, loadExtrasFirst, part, review, show } from "./card-helpers";

loadExtrasFirst();

const click = (name) => act(async () => button(name).click());
const fill = (label, value) => fireEvent.change(screen.getByLabelText(label), { target: { value } });

function open(question, settings) {
  const props = { onAnswer: vi.fn(), onDecline: vi.fn(), onExtend: vi.fn() };
  show(<QuestionCard question={question} {...props} />, settings);
  return props;
}

const titled = {
  title: "Refund an order",
  input: { amount: 349, lines: [{ sku: "A" }] },
  inputSchema: {
    properties: {
      amount: { title: "Amount in euros" },
      lines: { items: { properties: { sku: { title: "Article" } } } },
    },
  },
};

describe("an approval", () => {
  test("shows titles in place of names, its reason as text, and its own button", () => {
    const looks = { tone: "danger", approveLabel: "Pay back", reason: "**Late** <b>" };
    open(
      approval({ ...titled, ...looks, text: "Allow `refund`?", agentPath: ["a"], agentTitles: ["Billing"] }),
    );
    expect(part("header").textContent).toBe("High riskBilling asks");
    expect(part("title").textContent).toBe("Allow “Refund an order”?");
    expect(part("call").textContent).toMatch(/^Refund an orderEditAmount in euros349linesArticleA$/);
    expect(part("reason").textContent).toBe("**Late** <b>");
    expect(button("Pay back").dataset.tone).toBe("danger");
    expect(screen.queryByRole("textbox")).toBeNull();
  });

  test.each([
    ["a.test", /lets Billing use “Refund an order” for a\.test without asking, in all your chats/],
    [true, /with any input/],
  ])("says what Always allow allows (%s), and offers it for no edit", async (remember, description) => {
    const { onAnswer } = open(approval({ ...titled, remember, agentPath: ["a"], agentTitles: ["Billing"] }));
    await expect.element(button("Always allow")).toHaveAccessibleDescription(description);
    await click("Always allow");
    expect(onAnswer.mock.calls).toEqual([["approval", { remember: true }]]);
    await click("Edit");
    expect(screen.queryByRole("button", { name: "Always allow" })).toBeNull();
  });

  test("draws a diff that needs no colour, and hides no character", () => {
    open(
      approval({
        editable: false,
        diff: { before: "keep\npay 10 euros\n", after: "keep\npay 10\u202e0 euros" },
      }),
    );
    const lines = [...document.querySelectorAll("[data-askback=diff-line]")].map((line) =>
      line.textContent.trim(),
    );
    expect(lines).toEqual(["keep", "−pay 10 euros", "+pay 10U+202E0 euros No line break at the end"]);
    expect(screen.getAllByRole("img").map((sign) => sign.ariaLabel)).toEqual(["Removed", "Added"]);
  });

  test("shows on its receipt what an edit changed", () => {
    open(approval({ ...titled, status: "answered", answer: { input: { ...titled.input, amount: 100 } } }));
    expect(part("values").textContent).toBe("Amount in euros349 changed to 100");
    expect(part("values").checkVisibility()).toBe(true);
  });

  test.each([
    ["Reject", true],
    ["Approve", false],
  ])("says so when someone approved before %s arrived: %s", async (name, saysSo) => {
    const { onAnswer, onDecline } = open(approval());
    const late = { ok: false, reason: "closed", question: approval({ status: "answered" }) };
    for (const callback of [onAnswer, onDecline]) callback.mockReturnValue(late);
    await click(name);
    expect(part("outcome").textContent).toBe("Approved");
    expect(part("receipt").textContent.includes("Someone decided first")).toBe(saysSo);
  });
});

describe.each(Object.entries({ de, ar }))("in %s", (locale, labels) => {
  test.each([approval(), checkpoint(), review({ title: "The invoice", text: "The invoice" })])(
    "the app's own text of a $kind stays",
    (question) => {
      open(question, { locale, labels });
      expect(part("title").textContent).toBe(question.text);
    },
  );

  test.each([
    approval({ text: "Allow `refund`?" }),
    checkpoint({ text: "The agent has made 5 tool calls. Continue?" }),
    review({ title: "Review" }),
  ])("askback's text of a $kind is translated", (question) => {
    open(question, { locale, labels });
    expect(part("title").textContent).not.toMatch(/Allow|Continue|Review/);
  });

  test("an unclear number, a short year and an early date each get an example or a bound", async () => {
    const date = { type: "string", format: "date" };
    const { onAnswer } = open(form({ n: { type: "integer" }, a: date, b: { ...date, min: "2030-01-01" } }), {
      locale,
      labels,
    });
    fill("n", locale === "de" ? "1,234" : "1.234");
    fill("a", "0027-04-03");
    fill("b", "2029-12-31");
    await click(labels.submit);
    const issues = screen.getAllByRole("alert").map((issue) => issue.textContent);
    expect(issues).toEqual(
      [/1234/, /2030-12-31/, /2030|٢٠٣٠/].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(onAnswer).not.toHaveBeenCalled();
  });
});

test("a kind that this version does not know gets a note, and nothing that answers it", () => {
  open(ask({ kind: "constructor" }));
  expect(part("question").textContent).toMatch(/Which database\?.*cannot show this kind/);
  expect(screen.queryByRole("button")).toBeNull();
});

test("a deadline says that it runs while the chat is paused", () => {
  const pending = [ask({ expiresAt: Date.now() + 60_000 })];
  show(<Modal chat={{ pending, activeRun: { paused: true } }} />);
  expect(part("alert").textContent).toMatch(/paused, but this question still expires/);
});

describe("a receipt", () => {
  test("shows the whole of a short year", () => {
    open({
      ...form({ day: { type: "string", format: "date" } }),
      status: "answered",
      answer: { day: "0027-04-03" },
    });
    expect(part("value").textContent).toBe("0027-04-03");
  });

  test("folds a long answer and a long question, and keeps the stars of a glob", () => {
    const text = `Delete logs/*.gz, **all** of src/**/*.bak? ${"More. ".repeat(40)}`;
    open(ask({ text, status: "answered", answer: "word ".repeat(1500) }));
    expect(part("summary").textContent).toMatch(/^Delete logs\/\*\.gz, all of src\/\*\*\/\*\.bak\?/);
    expect(part("receipt").offsetHeight).toBeLessThan(200);
  });
});

test("at 360 px, More time is a finger high, Submit stays in view, and so does a bad field's label", async () => {
  await page.viewport(360, 500);
  const fields = Object.fromEntries([..."abcdefghij"].map((name) => [name, { type: "string" }]));
  const { rerender } = show(
    <div style={{ height: 260, overflow: "auto" }}>
      <QuestionCard question={ask({ expiresAt: Date.now() + 60_000 })} onExtend={() => {}} />
    </div>,
  );
  const edge = (element, side) => Math.round(element.getBoundingClientRect()[side]);
  expect(button("More time").offsetHeight).toBe(44);
  await userEvent.fill(screen.getByRole("textbox"), "one\ntwo\nthree\nfour");
  expect(edge(button("Submit"), "bottom")).toBeLessThanOrEqual(
    edge(part("question").parentElement, "bottom") + 4,
  );

  rerender(<QuestionCard question={form(fields, ["b"])} />);
  screen.getByLabelText("j").focus();
  await userEvent.keyboard("{Enter}");
  await expect.element(screen.getByLabelText("b")).toHaveFocus();
  expect(edge(screen.getByText("b"), "top")).toBeGreaterThanOrEqual(edge(part("body"), "top") - 1);
  await page.viewport(414, 896);
});
