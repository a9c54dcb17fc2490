import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { askUserTool } from "#core/agent/ask-user/tool";
import { readAskUser } from "#core/agent/ask-user/read";
import { checkAnswer } from "#core/question/validate";
import { cases } from "../fixtures/ask-user-arguments.json";

const limits = { choices: 40, fields: 5 };
const read = (given) => readAskUser(typeof given === "string" ? given : JSON.stringify(given), limits);
const brief = (given) =>
  read(given).questions?.map((q) => ({ ...q, labels: q.choices?.map(({ label }) => label) })) ?? read(given);
const fieldOf = (field) =>
  read({ question: "?", fields: [{ name: "x", ...field }] }).questions[0].schema.properties.x;

it.each(cases)("$name", ({ arguments: raw, expect: expected }) => {
  if (expected.errorNames) expect(read(raw).error).toContain(`"${expected.errorNames}"`);
  else expect(brief(raw)).toMatchObject(expected.questions);
});

describe("choices", () => {
  it.each([
    ["['A', 'B',]", ["A", "B"]],
    ["['It's fine', 'Don\\'t']", ["It's fine", "Don't"]],
    ["[{label: 'A', recommended: True}, {label: \"B: x\"}]", ["A", "B: x"]],
    ["[A, B]", ["A", "B"]],
    ['"A, a", "B"', ["A, a", "B"]],
    ["A (x, y), B", ["A (x, y)", "B"]],
    ["$1,000, $2,000", ["$1,000", "$2,000"]],
    ["A, a | B", ["A, a", "B"]],
    ["- A, a\n- B", ["A, a", "B"]],
    ["[Beta] A\n[Stable] B", ["[Beta] A", "[Stable] B"]],
    [JSON.stringify(JSON.stringify(["A", "B"])), ["A", "B"]],
    [['["A","B"]'], ["A", "B"]],
    [
      ["[1, 2]", "[3]"],
      ["[1, 2]", "[3]"],
    ],
    [
      ['{"label":"A"}', '{"strict":true}'],
      ["A", '{"strict":true}'],
    ],
    [
      [0, 2.5, false, null, {}],
      ["0", "2.5", "false"],
    ],
    [
      ["None", "null", "constructor", "__proto__"],
      ["None", "null", "constructor", "__proto__"],
    ],
    [
      [{ value: "pg", label: "Postgres" }, { text: "SQLite" }, { value: 3 }],
      ["Postgres", "SQLite", "3"],
    ],
    [[{ Free: "One seat" }], ["Free"]],
    [{ a: "Postgres", b: "SQLite" }, ["Postgres", "SQLite"]],
    [{ Free: "One seat", Team: "Ten" }, ["Free", "Team"]],
    [{ item: ["A", "B"] }, ["A", "B"]],
    [
      ["mb", "MB"],
      ["mb", "MB"],
    ],
    [
      [
        { label: "Main", description: "EU" },
        { label: "Main", description: "US" },
      ],
      ["Main (EU)", "Main (US)"],
    ],
    [
      ["Other (income)", "Others' files", "\\n", "\\r\\n"],
      ["Other (income)", "Others' files", "\\n", "\\r\\n"],
    ],
    ["[1.19, 1.20]", ["1.19", "1.20"]],
    ["[{label: 3.10}, {label: 3.1}]", ["3.10", "3.1"]],
    [
      ["Owner", "Group", "Others"],
      ["Owner", "Group", "Others"],
    ],
    [
      ["Inbox", "Other", "Junk"],
      ["Inbox", "Other", "Junk"],
    ],
    [["Others (specify)", "A"], ["A"]],
    [null, []],
    ["null", []],
    ["[]", []],
  ])("reads %j", (choices, labels) => expect(brief({ question: "?", choices })).toMatchObject([{ labels }]));

  it("shows numbers as they were written", () => {
    const choices = ["3.9", "3.10", "3.1", "-0.50", "1234567890123456781", "1234567890123456782"];
    expect(
      brief(`{"question":"Is 1.0 \\"2.0\\"?","choices":[${choices},1e-2],"multiple":1.0}`),
    ).toMatchObject([{ text: 'Is 1.0 "2.0"?', labels: [...choices, "0.01"], multiple: true }]);
    const field = '{"name":"x","type":"number","min":0.50,"max":2.0,"default":1.250}';
    const date = '{"name":"day","type":"date","min":0.0}';
    expect(read(`{"question":"?","fields":[${field},${date}]}`).questions[0].schema.properties).toMatchObject(
      {
        x: { minimum: 0.5, maximum: 2, default: 1.25 },
        day: { format: "date" },
      },
    );
  });

  it.each(["other", "Other…", "Other (please specify)", "Other: type your own", "Something else", "その他"])(
    "turns %j into free text",
    (other) =>
      expect(brief({ question: "?", choices: ["A", other], allowFreeform: false })).toMatchObject([
        { labels: ["A"], allowFreeform: true },
      ]),
  );
});

it.each([
  [
    { prompt: "Q", Options: ["A"], multi_select: "True", allow_freeform: "false" },
    { multiple: true, allowFreeform: false },
  ],
  [
    { question: "Q", choices: [], options: ["A"], multiple: null, fields: [] },
    { labels: ["A"], multiple: false },
  ],
  [
    { question: "Q", allowFreeform: false, multiple: true },
    { allowFreeform: true, multiple: false },
  ],
  [{ question: { text: "Q", options: ["A"] } }, { labels: ["A"] }],
  [{ question: { text: "Q" }, choices: ["A"] }, { labels: ["A"] }],
  [{ arguments: '{"question":"Q","choices":["A"]}' }, { labels: ["A"] }],
  [{ questions: '[{"question":"Q","options":["A"]}]' }, { labels: ["A"] }],
  [{ questions: { question: "Q" } }, {}],
  [{ questions: ["Q", null, "Q"] }, {}],
  [{ questions: ["Q"], options: ["A"] }, { labels: ["A"] }],
  [{ question: "Q", follow_up: [{ text: "A", mode: null }] }, { labels: ["A"] }],
  [{ question: "Q", type: "yesno" }, { labels: ["Yes", "No"] }],
  ["```json\n{question: 'Q', multiple: False,}\n```", {}],
  [JSON.stringify('{"question":"Q"}'), {}],
])("finds the question in %j", (given, expected) =>
  expect(brief(given)).toMatchObject([{ text: "Q", ...expected }]),
);

it("keeps the text that introduces a list of questions", () =>
  expect(brief({ question: "Two things.", questions: ["A?", "B?"] })).toMatchObject([
    { text: "Two things.\n\nA?" },
    { text: "B?" },
  ]));

it.each([
  ["Pick one:\\n\\n- a\\n- b", "Pick one:\n\n- a\n- b"],
  ["Caf\\u00e9 \\ud83d\\ude00?", "Café 😀?"],
  ["Use \\n or \\r\\n?"],
  ["Keep `\\u00e9` as it is?"],
  ["Is \\u00e9 the same as é?"],
  ["Open C:\\uface\\new?"],
  ['{"a": 1}'],
  ["None"],
])("unescapes %j only if it was escaped twice", (question, text = question) =>
  expect(brief({ question })).toMatchObject([{ text }]),
);

describe("fields", () => {
  it.each([
    [
      { label: "X", help: "h", min: "2", max: 0 },
      { type: "string", title: "X", description: "h", minLength: 2 },
    ],
    [{ type: "long_text" }, { type: "string", format: "textarea" }],
    [
      { type: "string", format: "email" },
      { type: "string", format: "email" },
    ],
    [{ type: "URL" }, { type: "string", format: "uri" }],
    [{ type: "date-time" }, { type: "string", format: "date-time" }],
    [
      { type: "date", default: "today" },
      { type: "string", format: "date" },
    ],
    [
      { type: "int", min: 0, max: "9", default: "3" },
      { type: "integer", minimum: 0, maximum: 9, default: 3 },
    ],
    [{ type: "number", min: 0, max: 0, default: "", options: [] }, { type: "number" }],
    [
      { type: "checkbox", default: "false" },
      { type: "boolean", default: false },
    ],
    [{ type: "boolean", default: "maybe" }, { type: "boolean" }],
    [
      { type: "string", options: "['a','Other']", default: "z" },
      { type: "string", enum: ["a", "Other"] },
    ],
    [
      { type: "multi-select", options: [1, 2], default: "1, 2", required: "true" },
      { type: "array", items: { type: "string", enum: ["1", "2"] }, minItems: 1, default: ["1", "2"] },
    ],
  ])("reads %j", (field, expected) => expect(fieldOf(field)).toEqual(expected));

  it("reads a JSON Schema, and a field named __proto__", () => {
    const fields = '{"type":"object","properties":{"__proto__":{"type":"integer"}},"required":["__proto__"]}';
    expect(JSON.stringify(read({ message: "?", requestedSchema: fields }).questions[0].schema)).toBe(fields);
  });
});

it.each([
  ['{"question": "Which?", "choices": ["A", "B', "question"],
  ["", "question"],
  [{ questions: [] }, "question"],
  [{ questions: [{ question: "A" }, { options: ["x"] }] }, "questions[1].question"],
  [{ questions: [..."abcdef"] }, "questions"],
  [{ question: "?", choices: '["A", "B' }, "choices"],
  [{ question: "?", choices: "Paris, France, Paris, Texas" }, "choices"],
  [{ question: "?", choices: ["A", { sku: 1, price: 2 }] }, "choices"],
  [{ question: "?", choices: ["A", ["B"]] }, "choices"],
  [{ question: "?", choices: Array.from({ length: 41 }, (_, i) => i) }, "choices"],
  [{ question: "?", choices: ["A"], fields: ["x"] }, "choices"],
  [{ question: "?", choices: ["A"], multiple: "perhaps" }, "multiple"],
  [{ question: "?", fields: [..."abcdef"] }, "fields"],
  [{ question: "?", fields: [{ type: "text" }] }, "fields[0].name"],
  [{ question: "?", fields: ["x", { name: "x", type: "number" }] }, "fields[1].name"],
  [{ question: "?", fields: [{ name: "x", type: "file" }] }, "fields[0].type"],
  [{ question: "?", fields: [{ name: "x", type: "select" }] }, "fields[0].options"],
  [{ question: "?", fields: [{ name: "x", type: "date", min: "next week" }] }, "fields[0].min"],
  [{ question: "?", fields: [{ name: "x", type: "number", min: 5, max: 1 }] }, "x"],
])("sends %j back, naming %s", (given, field) => expect(read(given).error).toContain(`"${field}"`));

it("gives an error or questions that can be answered, whatever comes", () => {
  const keys = [
    "question",
    "questions",
    "choices",
    "fields",
    "name",
    "type",
    "label",
    "min",
    "default",
    "multiple",
  ];
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(fc.string(), fc.constantFrom("select", "number", "Other", "[", true, null, 2)),
      fc.array(tie("node"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys, "__proto__", "toString"), tie("node"), { maxKeys: 4 }),
      tie("node").map((part) => JSON.stringify(part)),
    ),
  }));
  let opened = 0;
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...keys), node, { maxKeys: 3 }), (rest) => {
      const result = read({ question: "?", ...rest });
      if (result.error) return void expect(result.error).toMatch(/^Nothing was asked: "/);
      for (const question of result.questions) {
        opened++;
        expect(question.text.trim()).not.toBe("");
        if (question.kind === "form") continue;
        const answer = question.choices[0]?.label ?? "x";
        expect(checkAnswer(question, question.multiple ? [answer] : answer).ok).toBe(true);
      }
    }),
    { seed: 3, numRuns: 3000 },
  );
  expect(opened).toBeGreaterThan(1000);
});

it("advertises a schema with nothing that a provider refuses", () => {
  expect(JSON.stringify(askUserTool)).not.toMatch(/anyOf|oneOf|\$ref|additionalProperties|strict|"type":\[/);
  expect(askUserTool.parameters.required).toEqual(["question"]);
});
