import { act, fireEvent, screen } from "@testing-library/react";
import { QuestionCard } from "askback/react";
import { expect, test, vi } from "vitest";
import { userEvent } from "vitest/browser";
import { ask, button, form, loadExtrasFirst, part, show } from "./card-helpers";

loadExtrasFirst();

const names = (count) =>
  Array.from({ length: count }, (_, index) => (index === 7 ? "Müller Straße" : `Customer ${index}`));
const many = (count, more) =>
  ask({ choices: names(count).map((label) => ({ label })), allowFreeform: false, ...more });
const filter = (value) => fireEvent.change(screen.getByRole("searchbox"), { target: { value } });
const rows = () =>
  [...document.querySelectorAll("[data-askback=choice]")].map((row) => row.textContent.trim());

function open(question) {
  const onAnswer = vi.fn();
  show(<QuestionCard question={question} onAnswer={onAnswer} onDecline={vi.fn()} />);
  return onAnswer;
}

test("a recommendation is only a mark, and the answer is the label, not the value", async () => {
  const onAnswer = open(
    ask({
      choices: [
        { label: "A", value: 1 },
        { label: "B", value: 2, recommended: true },
      ],
    }),
  );
  await act(async () => button("Submit").click());
  expect(onAnswer).not.toHaveBeenCalled();
  await act(async () => button("B Recommended").click());
  expect(onAnswer.mock.calls).toEqual([["ask", "B"]]);
});

test("the preview follows focus without moving anything, and a screen reader gets it with its choice", async () => {
  open(
    ask({
      choices: [
        { label: "A", preview: "Short" },
        { label: "B", preview: "Long ".repeat(200) },
      ],
    }),
  );
  const { height } = part("question").getBoundingClientRect();
  button("A").focus();
  await expect.element(screen.getByText("Short")).toBeVisible();
  await userEvent.keyboard("{ArrowDown}");
  await expect.element(screen.getByText("Short")).not.toBeVisible();
  expect(part("question").getBoundingClientRect().height).toBe(height);
  await expect.element(button("A")).toHaveAccessibleDescription("Short");
});

test.each([
  [12, false],
  [13, true],
])("%i choices have a filter: %s", (count, hasFilter) => {
  open(many(count));
  expect(!!screen.queryByRole("searchbox")).toBe(hasFilter);
});

test.each(["muller", "MÜLLER", "strasse mull", " ｍｕｌｌｅｒ "])("%j finds Müller Straße", (query) => {
  open(many(500));
  filter(query);
  expect(rows()).toEqual(["Müller Straße"]);
  expect(screen.getByRole("status").textContent).toBe("1 of 500 choices");
});

test("the last of 500 is a few keys away, Enter in the filter answers nothing, and Tab leaves the list", async () => {
  const onAnswer = open(many(500));
  expect(rows()).toHaveLength(50);
  await userEvent.type(screen.getByRole("searchbox"), "49{Enter}");
  expect(onAnswer).not.toHaveBeenCalled();
  await userEvent.keyboard("{Tab}");
  expect(document.activeElement).toBe(button("Skip"));
  await userEvent.keyboard("{Shift>}{Tab}{/Shift}{End}{Enter}");
  expect(onAnswer.mock.calls).toEqual([["ask", "Customer 499"]]);
});

test("all can be shown, and a recommended one comes first", async () => {
  const question = many(120);
  question.choices[100].recommended = true;
  open(question);
  expect(rows()[0]).toBe("Customer 100 Recommended");
  await act(async () => button("Show all 120").click());
  expect(rows()).toHaveLength(120);
});

test("picks outlive the filter, in a form too", async () => {
  const list = { enum: names(20) };
  const onAnswer = open(form({ one: { type: "string", ...list }, several: { type: "array", items: list } }));
  const [one, several] = screen.getAllByRole("searchbox");
  expect(screen.getByLabelText("one")).toBe(one);
  fireEvent.click(button("Customer 3"));
  fireEvent.click(screen.getByLabelText("Customer 2"));
  for (const field of [one, several]) fireEvent.change(field, { target: { value: "19" } });
  fireEvent.click(screen.getByLabelText("Customer 19"));
  expect(screen.getAllByRole("status")[0].textContent).toBe("1 of 20 choices · Picked: Customer 3");
  await act(async () => button("Submit").click());
  expect(onAnswer.mock.lastCall[1]).toEqual({ one: "Customer 3", several: ["Customer 2", "Customer 19"] });
});
