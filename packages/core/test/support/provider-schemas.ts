import * as z from "zod";

const city = z.object({ city: z.string() });
const tree = z.object({
  name: z.string(),
  get children() {
    return z.array(tree);
  },
});

/** Ordinary tool inputs whose JSON Schema a provider refuses as it is, each with inputs that it takes. */
export const AWKWARD_SCHEMAS = {
  "a discriminated union": {
    schema: z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("email"), to: z.string(), subject: z.string().optional() }),
      z.object({ kind: z.literal("sms"), to: z.number() }),
    ]),
    inputs: [
      { kind: "sms", to: 5 },
      { kind: "email", to: "a", subject: "b" },
    ],
  },
  "a union of strict objects": {
    schema: z.union([z.strictObject({ id: z.number() }), z.strictObject({ name: z.string() })]),
    inputs: [{ id: 1 }, { name: "a" }],
  },
  "a schema with an id": { schema: city.meta({ id: "City" }), inputs: [{ city: "Oslo" }] },
  "a described schema with an id": {
    schema: city.meta({ id: "Town" }).describe("Where"),
    inputs: [{ city: "Oslo" }],
  },
  "a nullable object": { schema: city.nullable(), inputs: [{ city: "Oslo" }] },
  "a recursive schema with an id": {
    schema: tree.meta({ id: "Tree" }),
    inputs: [{ name: "a", children: [{ name: "b", children: [] }] }],
  },
  anything: { schema: z.any(), inputs: [{ free: [1] }, {}] },
  "a record": { schema: z.record(z.string(), z.number()), inputs: [{ a: 1 }] },
  tuples: {
    schema: z.object({
      point: z.tuple([z.number(), z.number()]),
      rows: z.array(z.tuple([z.string(), z.tuple([z.boolean()])], z.number())).nullable(),
    }),
    inputs: [{ point: [1, 2], rows: [["a", [true], 1, 2]] }],
  },
};
