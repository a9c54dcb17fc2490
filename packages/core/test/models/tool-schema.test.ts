import { Validator } from "@cfworker/json-schema";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { providerSchema } from "#core/models/provider/tool-schema";
import { jsonSchemaOf } from "#core/question/schema";
import { agentWith, openChat, spyTool } from "../support/chats";
import { AWKWARD_SCHEMAS } from "../support/provider-schemas";
import { toolFault } from "../support/provider-rules";
import { start } from "./openai-support";

const sent = (schema) => providerSchema(jsonSchemaOf(schema));

describe.each(Object.entries(AWKWARD_SCHEMAS))("%s", (_name, { schema, inputs }) => {
  it("would be refused as it is, and is sent in a form that takes every valid input", () => {
    expect(toolFault("tool", jsonSchemaOf(schema))).toBeDefined();
    expect(toolFault("tool", sent(schema))).toBeUndefined();
    for (const input of inputs) expect(new Validator(sent(schema), "7").validate(input).errors).toEqual([]);
  });
});

it.each(["chat", "responses"])("runs all of those tools over %s", async (api) => {
  const cases = Object.values(AWKWARD_SCHEMAS);
  const tools = Object.fromEntries(cases.map(({ schema }, n) => [`tool${n}`, spyTool({ input: schema })]));
  const toolCalls = cases.map(({ inputs }, n) => ({ name: `tool${n}`, input: inputs[0] }));
  const { model } = await start([{ toolCalls }, { text: "Done" }], { api });
  expect(await openChat({ agent: agentWith(model, { tools }) }).run("Go")).toMatchObject({ text: "Done" });
  for (const { name, input } of toolCalls) expect(tools[name].execute.mock.calls[0][0]).toEqual(input);
});

it("tells the model which properties of a union go together", () => {
  expect(sent(AWKWARD_SCHEMAS["a discriminated union"].schema.describe("A message."))).toEqual({
    type: "object",
    description:
      'A message. Give exactly one of these sets of properties: { kind: "email", to, subject? }; { kind: "sms", to }.',
    properties: {
      kind: { type: "string", enum: ["email", "sms"] },
      to: { anyOf: [{ type: "string" }, { type: "number" }] },
      subject: { type: "string" },
    },
    required: ["kind", "to"],
  });
});

it("still refuses a call that only the widened schema takes", async () => {
  const send = spyTool({ input: AWKWARD_SCHEMAS["a discriminated union"].schema });
  const call = { name: "send", input: { kind: "sms", to: "not a number" } };
  const { model, provider } = await start([{ toolCalls: [call] }, { text: "Sorry" }]);
  await openChat({ agent: agentWith(model, { tools: { send } }) }).run("Go");
  expect(send.execute).not.toHaveBeenCalled();
  expect(provider.requests[1].turns.at(-1).text).toMatch(/not valid\. to:/);
});

it("tells the model a tuple's order, in either draft's spelling", () => {
  const members = [{ type: "string", description: "city" }, { type: "number" }];
  for (const tuple of [
    { items: members, additionalItems: false },
    { prefixItems: members, items: false },
  ]) {
    expect(
      providerSchema({ type: "object", properties: { at: { type: "array", ...tuple } } }).properties.at,
    ).toEqual({
      type: "array",
      description: "In this order: city (string), number.",
      items: { anyOf: members },
      maxItems: 2,
    });
  }
});

it("changes nothing in an ordinary schema, even where its names and values look like keywords", () => {
  const schema = z.strictObject({
    items: z.array(z.object({ anyOf: z.string().nullable() })),
    prefixItems: z.object({ items: z.array(z.number()) }).default({ items: [1, 2] }),
  });
  expect(sent(schema)).toEqual(jsonSchemaOf(schema));
});

it("ends on a reference that loops", () => {
  const looping = {
    $ref: "#/$defs/a",
    $defs: { a: { allOf: [{ $ref: "#/$defs/a" }], properties: { x: {} } } },
  };
  expect(providerSchema(looping)).toEqual({ type: "object", properties: { x: {} }, required: [] });
});
