import { describe, expect, it } from "vitest";
import { fieldTypes } from "#core/agent/ask-user/field-shape";
import { readAskUser } from "#core/agent/ask-user/read";

const read = (given, more?) =>
  readAskUser(JSON.stringify({ question: "?", ...given }), { choices: 40, fields: 5, ...more });
const choicesOf = (given) => read(given).questions[0].choices;
const withField = (field) => ({ fields: [{ name: "x", ...field }] });
const fieldOf = (field, more?) => read(withField(field), more).questions[0].schema.properties.x;

it("takes a header, unless it is all the text that there is", () => {
  expect(read({ header: " Region " }).questions[0].header).toBe("Region");
  expect(read({ header: "Order", fields: ["x"] }).questions[0].header).toBe("Order");
  for (const given of [{ header: "" }, { header: "null" }, { question: null, header: "Region" }]) {
    expect(read(given).questions[0]).not.toHaveProperty("header");
  }
});

it("lets a model set nothing that is the app's own", () => {
  const given = {
    meta: { card: "x" },
    batch: "b",
    assignee: { user: "u" },
    choices: [{ label: "A", value: 1 }],
  };
  expect(read(given).questions).toEqual([
    { kind: "ask", text: "?", choices: [{ label: "A" }], multiple: false, allowFreeform: true },
  ]);
});

describe("a recommendation", () => {
  it.each([
    { choices: ["A", { label: "B", recommended: true }] },
    {
      choices: [
        { label: "A", recommended: "false" },
        { label: "B", is_recommended: "True" },
      ],
    },
    { choices: ["A", "B"], recommended: "B" },
    { choices: ["A", "B"], recommended: " b " },
    { choices: ["A", "B"], recommended: ["B"] },
    { choices: ["A", "B (Recommended)"] },
    { choices: ["A", "B (recommended)"], recommended: "B" },
  ])("is read from %j", (given) => {
    expect(choicesOf(given)).toEqual([{ label: "A" }, { label: "B", recommended: true }]);
  });

  it.each(["C", "", 1, true, "Mb", {}])("of %j marks nothing", (recommended) => {
    expect(choicesOf({ choices: ["mb", "MB"], recommended })).toEqual([{ label: "mb" }, { label: "MB" }]);
  });

  it("stays in a label where there is no mark for it", () => {
    expect(choicesOf({ choices: ["A (not recommended)"] })).toEqual([{ label: "A (not recommended)" }]);
    expect(fieldOf({ options: ["A (Recommended)"] }).enum).toEqual(["A (Recommended)"]);
  });
});

describe("a preview", () => {
  const preview = '```json\n{"a": 1}\n```';

  it.each([
    { choices: ["A", { label: "B", preview }] },
    { choices: ["A", "B", "Other"], previews: ["", preview, ""] },
    { choices: ["A", "B"], previews: { B: preview } },
  ])("is read from %j", (given) =>
    expect(choicesOf(given)).toEqual([{ label: "A" }, { label: "B", preview }]),
  );

  it("is never put beside a choice by a guess", () => {
    expect(read({ choices: ["A", "B"], previews: [preview] }).error).toContain('"previews"');
  });
});

describe("a secret", () => {
  const spellings = [{ type: "secret" }, { type: "Password" }, { type: "string", format: "password" }];

  it.each(spellings)("is a password with no default, where allowed: %j", (field) => {
    expect(fieldOf({ ...field, default: "x" }, { secrets: true })).toEqual({
      type: "string",
      format: "password",
    });
  });

  it.each(spellings)("is otherwise refused: %j", (field) => {
    expect(read(withField(field)).error).toContain('"fields[0].type" cannot be a secret here');
  });

  it("never turns into a question that shows it", () => {
    expect(read({ type: "password" }, { secrets: true }).error).toContain('Use "fields"');
    expect(read(withField({ type: "secret", options: ["a"] }), { secrets: true }).error).toContain("options");
  });

  it("is named to a model only where allowed", () => {
    expect(fieldTypes({ secrets: true })).toEqual([...fieldTypes(), "secret"]);
    expect(read(withField({ type: "file" })).error).not.toContain("secret");
  });
});

it("bounds a date", () => {
  expect(fieldOf({ type: "date", min: "2027/4/3", max: "2027-05-01T00:00:00Z" })).toMatchObject({
    min: "2027-04-03",
    max: "2027-05-01",
  });
  expect(fieldOf({ type: "datetime", min: "2027-04-03T09:00:00+02:00", max: 0 })).toEqual({
    type: "string",
    format: "date-time",
    min: "2027-04-03T09:00:00+02:00",
  });
  // With no offset, it would be read in the server's time zone.
  expect(read(withField({ type: "datetime", min: "2027-04-03T09:00" })).error).toContain('"fields[0].min"');
});
