import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { mcpTools } from "askback/mcp";
import { describe, expect, it, onTestFinished } from "vitest";
import { calling, CAN_ASK, INFO, said, VERSIONS } from "./support/mcp";
import { pending } from "./support/questions";

const STRING = { type: "string" };
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
/** A tool with one required argument. */
const withX = (x, rest = {}) => ({ type: "object", properties: { x }, required: ["x"], ...rest });

/** Name, the schema of `x`, a value that must pass, and one that must not. */
const ARGUMENTS = [
  ["a Unicode pattern", { ...STRING, pattern: "^\\p{L}+$" }, "Müller", "4"],
  ["a pattern that JavaScript cannot read", { ...STRING, pattern: "^(?P<a>\\w+)\\Z" }, "a", 4],
  ["nullable", { ...STRING, nullable: true }, null, 4],
  ["a nullable enum", { ...STRING, enum: ["a"], nullable: true }, null, "b"],
  ["nullable items", { type: "array", items: { allOf: [STRING], nullable: true } }, ["a", null], [4]],
  ["nullable beside a null branch", { oneOf: [{ ...STRING, nullable: true }, { type: "null" }] }, null, 4],
  ["objects in an enum", { enum: [{ a: 1, format: "x" }, [2]] }, { format: "x", a: 1 }, { a: 1 }],
  ["an object as const", { const: { a: null } }, { a: null }, {}],
  ["a format", { ...STRING, format: "uri" }, "docs/a.md", 4],
  [
    "branches that differ by format",
    { ...STRING, oneOf: [{ format: "date" }, { format: "email" }] },
    "2027-01-02",
    4,
  ],
  [
    "a property named format",
    withX(STRING, { properties: { format: STRING }, required: [] }),
    { format: "a" },
    { format: 4 },
  ],
  ["a length in characters", { ...STRING, maxLength: 1 }, "😀", "ab"],
  ["a decimal step", { type: "number", multipleOf: 0.01 }, 19.99, 0.001],
  ["a large integer", { type: "integer" }, 1e20, 1.5],
  ["OpenAPI's exclusive bound", { type: "number", minimum: 0, exclusiveMinimum: true }, 0.5, 0],
  ["keywords that are null", { ...STRING, maxLength: null, enum: null }, "a", 4],
  ["a type of the server's own", { type: "float", maximum: 2 }, 1.5, 3],
  ["a tuple", { type: "array", prefixItems: [STRING], items: false }, ["a"], ["a", "b"]],
];

/** Name, the tool's schema, input that must pass, and input that must not. */
const SCHEMAS = [
  ...ARGUMENTS.map(([name, x, good, bad]) => [name, withX(x), { x: good }, { x: bad }]),
  [
    "oneOf of required",
    {
      type: "object",
      properties: { a: STRING, b: STRING },
      oneOf: [{ required: ["a"] }, { required: ["b"] }],
    },
    { a: "1" },
    { a: "1", b: "2" },
  ],
  ["a required argument with a default", withX({ ...STRING, default: "a" }), {}, { x: 4 }],
  [
    "draft 7, which ignores what is beside a $ref",
    withX({ $ref: "#/definitions/s", maxLength: 1 }, { $schema: DRAFT_7, definitions: { s: STRING } }),
    { x: "ab" },
    { x: 4 },
  ],
  ["recursion", { type: "object", properties: { x: { $ref: "#" } } }, { x: { x: {} } }, { x: { x: 4 } }],
  ["a $ref to another document", withX({ $ref: "other.json" }), { x: 4 }, {}],
];

describe.each(VERSIONS)("$name", ({ Client }) => {
  /** A server whose one tool says what it got. */
  async function echoTools(inputSchema, needsApproval = false) {
    const server = new Server(INFO, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: "echo", inputSchema }] }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => said(JSON.stringify(params.arguments)));
    const client = new Client(INFO, CAN_ASK);
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(theirs), client.connect(ours)]);
    onTestFinished(() => client.close());
    return mcpTools(client, { needsApproval });
  }

  it.each(SCHEMAS)(
    "passes valid input on unchanged, and refuses other: %s",
    async (_name, schema, good, bad) => {
      const tools = await echoTools(schema);
      expect(await calling(tools, "echo", good).told).toBe(JSON.stringify(good));
      expect(await calling(tools, "echo", bad).told).toContain("not valid");
    },
  );

  it("sends null for an optional argument only where it is allowed, and leaves defaults to the server", async () => {
    const properties = { a: STRING, b: { ...STRING, nullable: true }, c: { ...STRING, default: "c" } };
    const tools = await echoTools({ type: "object", properties });
    expect(await calling(tools, "echo", { a: null, b: null }).told).toBe('{"b":null}');
  });

  it("puts each fault of an edit at its field", async () => {
    const row = {
      type: "object",
      properties: { "a/ü": STRING },
      required: ["id"],
      additionalProperties: false,
    };
    const tools = await echoTools(withX({ type: "array", items: row }), true);
    const { chat } = calling(tools, "echo", { x: [] });
    const [question] = await pending(chat);
    const { issues } = await chat.answer(question.id, { input: { x: [{ "a/ü": 4, extra: 1 }] } });
    expect(issues.map(({ path, message }) => [path.slice(-3), message])).toEqual([
      [["x", 0, "id"], "Required."],
      [["x", 0, "a/ü"], 'The value type "number" is invalid. Expected "string".'],
      [["x", 0, "extra"], "Not allowed here."],
    ]);
  });

  it("accepts whatever the SDK's validator accepts, over seeded random schemas", async () => {
    let seed = 1;
    const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const values = [
      null,
      true,
      0,
      1.5,
      "",
      "ä",
      "2027-01-02",
      [],
      ["ä"],
      [0, 0],
      {},
      { a: null },
      { a: "ä", b: 0 },
    ];
    const leaves = [
      {},
      STRING,
      { type: "integer", minimum: 0, default: 0 },
      { ...STRING, nullable: true },
      { ...STRING, format: "date" },
      { pattern: "^\\p{L}$" },
      { enum: [{ a: null }, [], 0] },
      { required: ["a"] },
      { uniqueItems: true },
    ];
    const shapes = [
      (next) => ({ oneOf: [next(), next()] }),
      (next) => ({ anyOf: [next(), next()] }),
      (next) => ({ allOf: [next(), next()] }),
      (next) => ({ not: next() }),
      (next) => ({ if: next(), then: next(), else: next() }),
      (next) => ({ items: next() }),
      (next) => ({ properties: { a: next() }, required: ["a"], additionalProperties: next() }),
    ];
    const generate = (depth) => (depth ? pick(shapes)(() => generate(depth - 1)) : pick(leaves));

    const ajv = new AjvJsonSchemaValidator();
    const refused = [];
    let acceptedByAjv = 0;
    for (let round = 0; round < 150; round++) {
      const schema = withX(generate(pick([1, 2])));
      const { validate } = (await echoTools(schema)).echo.input["~standard"];
      const check = ajv.getValidator(schema);
      for (const x of values.filter((x) => check({ x }).valid)) {
        acceptedByAjv++;
        if (validate({ x }).issues) refused.push(JSON.stringify([schema.properties.x, x]));
      }
    }
    expect(acceptedByAjv).toBeGreaterThan(500);
    expect(refused).toEqual([]);
  });
});
