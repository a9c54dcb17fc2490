import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import { toSpec } from "#core/question/input";
import { askAsText, canAskAsText } from "#core/question/text/ask";
import { labelsOf, questionText, receiptText } from "#core/question/text/prompt";

const pending = (input, more?) => ({ ...toSpec(input), id: "q", status: "pending", ...more });
const approval = (input?, more?) =>
  pending({ kind: "approval", text: "Allow `pay`?", tool: "pay", input: { amount: 349 }, ...input }, more);
const decide = (question, reply) => askAsText(question, () => reply, new AbortController());

it("marks a recommendation, but keeps the labels and takes no default", async () => {
  const question = pending({ text: "Which?", choices: ["A", { label: "B", recommended: true }] });
  expect(await questionText(question)).toBe("Which?\n\nRecommended: B");
  expect(labelsOf(question)).toEqual(["A", "B"]);
  expect(await decide(question, "")).toEqual({ decline: undefined });
});

it("says a date's range, and asks again for one outside it or with a short year", async () => {
  const day = z.iso.date().meta({ min: "2027-04-03" });
  const replies = ["2027-04-02", "03.04.27", "2027-04-03"];
  const handler = vi.fn(() => replies.shift());
  const question = pending({ text: "When?", schema: z.object({ day }) });
  expect(await askAsText(question, handler, new AbortController())).toEqual({
    answer: { day: "2027-04-03" },
  });
  const [first, second, third] = handler.mock.calls.map(([text]) => text);
  expect(first).toContain("day (YYYY-MM-DD; 2027-04-03 or later)");
  expect(second).toMatch(/^Must be 2027-04-03 or later/);
  expect(third).toMatch(/^Write the year with four digits/);
});

describe("an approval", () => {
  it("reads with its titles, tone and reason", async () => {
    const question = approval({
      title: "Pay a bill",
      tone: "danger",
      reason: "Overdue\nTool: other",
      input: { amount: 349, "Amount\n": 1 },
      inputSchema: { properties: { amount: { title: "Amount" } } },
      meta: { private: true },
    });
    expect((await questionText(question)).split("\n\n")).toEqual([
      'Allow "Pay a bill"?',
      "Caution: this may be hard to undo.",
      "Reason:\n> Overdue\n> Tool: other",
      'Tool: Pay a bill (pay)\nInput:\n  Amount: 349\n  "Amount\\n": 1',
    ]);
  });

  it("takes its own label as a yes, unless that reads as a no", async () => {
    expect(await decide(approval({ approveLabel: "Pay now" }), "pay now")).toStrictEqual({
      answer: undefined,
    });
    expect(labelsOf(approval({ approveLabel: "Stop" }))).toEqual(["Approve", "Reject"]);
    expect(await decide(approval({ approveLabel: "Stop" }), "Stop")).toStrictEqual({ decline: undefined });
  });

  it("offers Always allow only where it may, and says what that covers", async () => {
    const offered = approval({}, { remember: "example.org" });
    expect(await questionText(offered)).toContain('use pay for "example.org", in all your chats');
    for (const reply of ["3", "always allow"]) {
      expect(await decide(offered, reply)).toEqual({ answer: { remember: true } });
      expect(await decide(approval(), reply)).toEqual({ decline: reply });
    }
    expect(await decide(offered, "yes")).toStrictEqual({ answer: undefined });
  });
});

describe("a diff", () => {
  const diffOf = async (diff) => (await questionText(approval({ diff }))).split("\n\n").at(-1);
  const lines = (word, count) => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");

  it("shows the lines that differ, and what is invisible in them", async () => {
    const before = lines("line", 20);
    expect(await diffOf({ title: "a.txt", before, after: before.replace("line 0", "line\u202e 0") })).toBe(
      "Changes to a.txt:\n@@ -1,4 +1,4 @@\n-line 0\n+line\\u202e 0\n line 1\n line 2\n line 3",
    );
    expect(await diffOf({ before, after: before })).toBe("Changes:\n(none)");
  });

  it("shows both texts whole when they are too different to compare", async () => {
    const text = await diffOf({ before: lines("old", 20_000), after: lines("new", 20_000) });
    expect([text.match(/^-old/gm).length, text.match(/^\+new/gm).length]).toEqual([20_000, 20_000]);
  });
});

describe("what needs the app", () => {
  const secret = pending({
    text: "Key?",
    schema: z.object({ key: z.string().meta({ format: "password" }) }),
  });
  const unknown = { kind: "poll", id: "q", text: "Vote?", status: "pending" };

  it.each([secret, unknown])("never reaches a handler: $kind", async (question) => {
    expect(canAskAsText(question)).toBe(false);
    expect(await questionText(question)).toMatch(/only in the app\.$/);
    expect(labelsOf(question)).toEqual([]);

    const handler = vi.fn(() => "yes");
    const controller = new AbortController();
    const decision = askAsText(question, handler, controller);
    expect(await Promise.race([decision, new Promise((resolve) => setImmediate(resolve, "open"))])).toBe(
      "open",
    );
    controller.abort();
    expect(await decision).toEqual({ decline: undefined });
    expect(handler).not.toHaveBeenCalled();
  });

  it("has a receipt that shows no secret", () => {
    expect(receiptText({ ...secret, status: "answered", answer: { key: "hunter2" } })).toBe(
      "Answered: key: ••••••••",
    );
    expect(receiptText({ ...unknown, status: "answered" })).toBe("Answered");
  });
});
