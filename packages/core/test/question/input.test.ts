import { expect, it } from "vitest";
import * as z from "zod";
import { optionsOf, toFormSchema } from "#core/question/fields";
import { toSpec } from "#core/question/input";
import { outcomeText } from "#core/question/text/outcome";
import { checkAnswer } from "#core/question/validate";

const formOf = (schema) => toSpec({ text: "?", schema });
const withField = (x) => ({ text: "?", schema: { type: "object", properties: { x } } });

it("fills in the defaults of each kind", () => {
  expect(toSpec("Name?")).toEqual({
    kind: "ask",
    text: "Name?",
    choices: [],
    multiple: false,
    allowFreeform: true,
  });
  expect(toSpec({ text: "?", choices: [" A", "A", "", { label: "B", description: "b" }] }).choices).toEqual([
    { label: "A" },
    { label: "B", description: "b" },
  ]);
  expect(toSpec({ kind: "approval", text: "?", tool: "t", input: { at: new Date(0) } })).toMatchObject({
    input: { at: "1970-01-01T00:00:00.000Z" },
    editable: true,
    interrupted: false,
  });
  expect(toSpec({ kind: "review", text: "?", assignee: { group: "ops" } })).toMatchObject({
    title: "Review",
    assignee: { group: "ops" },
  });
});

it("turns a zod object into a form, without zod's quirks", () => {
  const schema = z.object({
    count: z.int().min(1).meta({ title: "Count" }),
    day: z.iso.date(),
    note: z.string().meta({ format: "textarea" }).nullable(),
    size: z.enum(["S", "M"]).nullish(),
    plan: z.union([z.literal("free").meta({ title: "Free" }), z.literal("team")]),
    tags: z.array(z.enum(["a", "b"]).meta({ id: "Tag" })).default(["a"]),
    code: z.string().startsWith("a").endsWith("z"),
    mail: z.email(),
    terms: z.literal(true),
  });
  const question = formOf(schema);
  const { properties, required } = question.schema;
  expect(required).toEqual(["count", "day", "plan", "code", "mail", "terms"]);
  expect(properties.count).toEqual({ type: "integer", minimum: 1, title: "Count" });
  expect(properties.day).toEqual({ type: "string", format: "date" });
  expect(properties.note).toEqual({ type: "string", format: "textarea" });
  expect(optionsOf(properties.size)).toEqual([{ const: "S" }, { const: "M" }]);
  expect(optionsOf(properties.plan)).toMatchObject([{ const: "free", title: "Free" }, { const: "team" }]);
  expect(properties.code.format).toBeUndefined();

  const good = {
    count: 1,
    day: "2027-01-01",
    note: "n",
    plan: "free",
    code: "abz",
    mail: "a@example.org",
    terms: true,
  };
  expect(checkAnswer(question, good)).toEqual({ ok: true, answer: schema.parse(good) });
  for (const bad of [
    { code: "ab" },
    { code: "bz" },
    { terms: false },
    { mail: "é@example.org" },
    { tags: ["c"] },
  ]) {
    expect(schema.safeParse({ ...good, ...bad }).success).toBe(false);
    expect(checkAnswer(question, { ...good, ...bad }).ok).toBe(false);
  }
});

it("reads the legacy enumNames, offers a lone literal, and drops a default that does not fit", () => {
  const field = (x) => toSpec(withField(x)).schema.properties.x;
  expect(optionsOf(field({ type: "string", enum: ["a"], enumNames: ["A"] }))).toEqual([
    { const: "a", title: "A" },
  ]);
  expect(optionsOf(field({ type: "string", const: "a" }))).toEqual([{ const: "a" }]);
  expect(field({ type: "number", minimum: 1, default: 0 })).toEqual({ type: "number", minimum: 1 });
});

it.each([
  [{ type: "object", properties: {} }],
  [{ type: "array", items: { type: "string" } }],
  [{ type: "array", items: { type: "object" } }],
  [{ type: "array" }],
  [{ type: "array", enum: ["a"] }],
  [{ type: "string", items: { enum: ["a"] } }],
  [{ type: ["string", "number"] }],
  [{ type: "number", enum: [1, 2] }],
  [{ type: "string", enum: [] }],
  [{ type: "string", enum: "a" }],
  [{ anyOf: "a" }],
  [{}],
  [true],
])("knows that %j is no field", (x) => {
  expect(toFormSchema({ properties: { x } })).toBeUndefined();
  expect(() => toSpec(withField(x))).toThrow(/field "x" is not text/);
});

it.each([
  [" ", /needs text/],
  [null, /needs text/],
  [{ text: "?", kind: "poll" }, /kind "poll"/],
  [{ text: "?", choices: "A" }, /choices must be/],
  [{ text: "?", choices: [1] }, /choices must be/],
  [{ text: "?", choices: [" "], allowFreeform: false }, /nobody could answer/],
  [{ text: "?", assignee: { user: "" } }, /assignee/],
  [{ text: "?", assignee: "ops" }, /assignee/],
  [{ text: "?", kind: "approval", input: 1 }, /tool/],
  [{ text: "?", kind: "form" }, /schema must be/],
  [{ text: "?", schema: z.object({ at: z.date() }) }, /z\.iso\.date/],
  [{ text: "?", schema: { properties: {}, required: ["x"] } }, /requires "x"/],
  [withField({ type: "integer", minimum: 1.2, maximum: 1.8 }), /no value fits/],
  [withField({ type: "number", exclusiveMinimum: 1, maximum: 1 }), /no value fits/],
  [withField({ type: "array", items: { enum: ["a"] }, minItems: 2 }), /no value fits/],
  [withField({ type: "string", pattern: "(" }), /pattern/],
  [withField({ type: "string", title: {} }), /title/],
  [withField({ type: "number", minimum: "1" }), /not a number/],
])("refuses what cannot be asked: case %#", (input, message) => {
  expect(() => toSpec(input)).toThrow(TypeError);
  expect(() => toSpec(input)).toThrow(message);
});

it.each([
  [{ status: "answered", answer: "Postgres" }, "User answered: Postgres"],
  [{ status: "answered", answer: ["A", "B"] }, 'User answered: ["A","B"]'],
  [{ status: "answered", answer: { n: 1 } }, 'User answered: {"n":1}'],
  [{ status: "declined" }, "User declined to answer."],
  [{ status: "declined", feedback: "Later" }, "User declined to answer. Later"],
  [{ status: "timed_out" }, "No response from user (timed out)"],
  [{ status: "superseded", feedback: "Use Redis" }, "User replied in the chat instead: Use Redis"],
  [{ status: "cancelled" }, "Cancelled before the user answered."],
])("tells the model of %j", (closed, text) => expect(outcomeText(closed)).toBe(text));
