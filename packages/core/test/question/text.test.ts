import { describe, expect, it } from "vitest";
import * as z from "zod";
import { toSpec } from "#core/question/input";
import { askAsText } from "#core/question/text/ask";

const DECLINED = { decline: undefined };
const pending = (input) => ({ ...toSpec(input), id: "q", status: "pending" });

/** Gives the replies in turn, and the last one for ever. */
async function converse(input, ...replies) {
  const prompts = [];
  const handler = (text, { choices }) =>
    replies[Math.min(prompts.push({ text, choices }), replies.length) - 1];
  const decision = await askAsText(pending(input), handler, {
    signal: new AbortController().signal,
    locale: "de",
  });
  return { decision, prompts };
}

async function expectReading(input, reply, expected) {
  const { decision, prompts } = await converse({ text: "?", ...input }, reply);
  expect(decision).toEqual(expected === AGAIN ? DECLINED : { answer: expected });
  expect(prompts).toHaveLength(expected === AGAIN ? 3 : 1);
}
const AGAIN = Symbol("asked again");

describe("one choice", () => {
  const databases = ["Postgres", "SQLite"];
  it.each([
    [databases, "2", "SQLite"],
    [databases, "２", "SQLite"],
    [databases, "Option 2.", "SQLite"],
    [databases, " postgres ", "Postgres"],
    [databases, "Postgres.", "Postgres"],
    [databases, "Postgres, but version 15", "Postgres, but version 15"],
    [databases, "8080", "8080"],
    [databases, "1, 2", AGAIN],
    [["Yes", "No"], "Y", "Yes"],
    [["2", "4", "8"], "2", "2"],
    [["2", "4", "8"], "3", "3"],
    [["1.5", "2.5"], "2", "2"],
    [["C", "C++", "C#"], "c#", "C#"],
    [["mb", "MB"], "MB", "MB"],
    [["mb", "MB"], "Mb", AGAIN],
  ])("among %j reads %j", (choices, reply, expected) => expectReading({ choices }, reply, expected));

  it("gives the text and the labels as they are, and says why it asks again", async () => {
    const input = { text: "Which?", choices: databases, allowFreeform: false };
    expect(await converse(input, "3", "1")).toEqual({
      decision: { answer: "Postgres" },
      prompts: [
        { text: "Which?", choices: databases },
        { text: "That is not one of the choices.\n\nWhich?", choices: databases },
      ],
    });
  });
});

describe("several choices", () => {
  const extras = ["Backups", "Alerts", "Q and A"];
  const cities = ["Paris, France", "Paris, Texas", "Rome"];
  it.each([
    [extras, "1,3", ["Backups", "Q and A"]],
    [extras, "1 2", ["Backups", "Alerts"]],
    [extras, "alerts, and backups.", ["Alerts", "Backups"]],
    [extras, "q and a and alerts", ["Q and A", "Alerts"]],
    [extras, "1, fish and chips", ["Backups", "fish and chips"]],
    [extras, "none of these, thanks", ["none of these, thanks"]],
    [extras, '["Alerts","x, y"]', ["Alerts", "x, y"]],
    [extras, "1, 7", AGAIN],
    [extras, ",", AGAIN],
    [cities, "paris,texas, Paris, France", ["Paris, Texas", "Paris, France"]],
    [cities, "Paris, Rome", AGAIN],
    [cities, "Paris and Lyon", AGAIN],
    [extras, "1, 7 and 8", AGAIN],
    [["A", "B", "A, B", "C"], "A, B, C", AGAIN],
  ])("among %j reads %j", (choices, reply, expected) =>
    expectReading({ choices, multiple: true }, reply, expected),
  );
});

describe("gates", () => {
  const approval = { kind: "approval", text: "Pay?", tool: "pay", input: {} };

  it.each(["y", " Yes ", "YES.", "approve", "1"])("approves on %j", async (reply) =>
    expect((await converse(approval, reply)).decision).toStrictEqual({ answer: undefined }),
  );

  it.each(["n", "No.", "Reject", "2", "", "  ", null, undefined, true])("refuses on %j", async (reply) =>
    expect((await converse(approval, reply)).decision).toStrictEqual(DECLINED),
  );

  it.each(["yes, but only half", "yes?", "yes...", "ok", "don't approve", "yesterday", "continue", "y\nn"])(
    "takes %j as a refusal with feedback",
    async (reply) => expect((await converse(approval, reply)).decision).toEqual({ decline: reply }),
  );

  it("offers Continue and Stop at a checkpoint", async () => {
    expect(await converse({ kind: "checkpoint", text: "Go on?" }, "continue")).toStrictEqual({
      decision: { answer: undefined },
      prompts: [{ text: "Go on?", choices: ["Continue", "Stop"] }],
    });
  });

  it("shows the whole input, with what is invisible spelled out", async () => {
    const input = { body: `${"x".repeat(50_000)}end`, to: "a\u202eb\u{e0041}" };
    const [{ text }] = (await converse({ ...approval, input }, "n")).prompts;
    expect(JSON.parse(text.split("Input: ")[1])).toEqual(input);
    expect(text).toContain("a\\u202eb\\udb40\\udc41");
  });

  it("spells out the blank letters and selectors that a card marks", async () => {
    const [{ text }] = (await converse({ ...approval, input: ["a\u3164\u2800\ufe0f\u{e0101}\u0085"] }, "n"))
      .prompts;
    expect(text).toContain('[\n  "a\\u3164\\u2800\\ufe0f\\udb40\\udd01\\u0085"\n]');
  });

  it("shows the whole plan", async () => {
    const tasks = [{ id: "t2", agent: "coder", description: "Drop the table", dependsOn: ["t1"] }];
    const plan = { summary: "Migrate", phases: [{ title: "Clean up", tasks }] };
    const { prompts } = await converse({ kind: "review", title: "Plan", text: "Run it?", plan }, "n");
    expect(prompts[0].text).toBe(
      "Plan\n\nRun it?\n\nMigrate\nPhase 1: Clean up\n- [t2] coder: Drop the table (after t1)",
    );
    const summarised = await converse({ kind: "review", title: "Plan", text: "Migrate", plan }, "n");
    expect(summarised.prompts[0].text.match(/Migrate/g)).toHaveLength(1);
  });
});

describe("a form", () => {
  const schema = z.object({
    price: z.number().max(10).meta({ title: "Price", description: "In euros" }),
    note: z.string().optional(),
    gift: z.boolean().default(false),
    plan: z.union([z.literal("f").meta({ title: "Free" }), z.literal("t").meta({ title: "Team" })]),
    tags: z.array(z.enum(["a", "b"])),
  });

  it("goes field by field, and asks again for only the one at fault", async () => {
    const { decision, prompts } = await converse(
      { text: "Order", schema },
      "11",
      "１,５",
      "",
      "",
      "team",
      "2, 1",
    );
    expect(decision).toEqual({ answer: { price: 1.5, gift: false, plan: "t", tags: ["b", "a"] } });
    expect(prompts.slice(1, 5)).toEqual([
      { text: "Must be at most 10.\n\nOrder\n\nPrice (a number)\nIn euros", choices: [] },
      { text: "note (optional)", choices: [] },
      { text: "gift (default: No)", choices: ["Yes", "No"] },
      { text: "plan", choices: ["Free", "Team"] },
    ]);
  });

  it.each([[[""]], [["1", null]], [["many"]]])("declines on %j", async (replies) =>
    expect((await converse({ text: "Order", schema }, ...replies)).decision).toEqual(DECLINED),
  );

  it("does not take nothing but blanks for an answer", async () => {
    const input = { text: "?", schema: z.object({ subscribe: z.boolean().default(true) }) };
    expect((await converse(input, "")).decision).toEqual(DECLINED);
    expect((await converse(input, "", "y")).decision).toEqual({ answer: { subscribe: true } });
  });
});

it("declines when the handler throws", async () => {
  const { signal } = new AbortController();
  const fail = () => {
    throw new Error("no");
  };
  for (const handler of [fail, async () => fail()])
    expect(await askAsText(pending("?"), handler, { signal })).toEqual(DECLINED);
});

it("does not wait for a handler that ignores the signal", async () => {
  const controller = new AbortController();
  const decision = askAsText(pending("?"), () => new Promise(() => {}), controller);
  controller.abort();
  expect(await decision).toEqual(DECLINED);
});
