import { expect, it } from "vitest";
import * as z from "zod";
import { findTooLong } from "#core/question/lengths";

const slow = z
  .string()
  .max(20)
  .regex(/^(\w+\s?)*$/);
const long = `${"a".repeat(200)}!`;
const find = (schema, value) =>
  findTooLong(z.toJSONSchema(schema, { io: "input", target: "draft-7" }), value);

it.each([
  [slow, long, []],
  [slow.nullish(), long, []],
  [slow.regex(/a/).meta({ id: "Slow" }), long, []],
  [z.array(z.object({ name: slow })), [{ name: "fine" }, { name: long }], [1, "name"]],
  [z.record(z.string(), slow), { key: long }, ["key"]],
  [z.tuple([z.number(), slow]), [1, long], [1]],
])("finds a text that is too long for its pattern: case %#", (x, value, path) => {
  expect(find(z.object({ x }), { x: value })).toMatchObject({
    code: "too_long",
    limit: 20,
    path: ["x", ...path],
  });
});

it.each([
  [slow, "a".repeat(20)],
  [z.string().trim().max(2).regex(/a/), "  a  "],
  [z.union([z.string(), z.string().max(2).regex(/a/)]), long],
  [z.object({ name: z.string() }), { name: long, constructor: long }],
])("refuses nothing that the schema takes: case %#", (schema, value) => {
  expect(schema.safeParse(value).success).toBe(true);
  expect(find(schema, value)).toBeUndefined();
});
