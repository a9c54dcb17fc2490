import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { chain, defineAgent } from "askback";
import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { splitThinking, withoutThinking } from "#core/agent/output/thinking";
import cases from "../fixtures/ordinary-output.json";
import {
  agentWith,
  answer,
  call,
  calls,
  expectValid,
  itemsOf,
  lastResults,
  openChat,
  say,
  setUp,
  spyTool,
  start,
  strictModel,
} from "../support/chats";

/** What a tool with this schema runs with, and what the model is told. */
async function callWith(input, args) {
  const tools = { work: spyTool({ input }) };
  const { chat, model } = setUp([calls(call("work", args)), say("Done")], { tools });
  await start(chat);
  return { ran: tools.work.execute.mock.calls[0]?.[0] ?? null, told: lastResults(model)[0], chat };
}

/** A scripted model that streams each reply in these pieces. */
async function replyWith(replies, options = {}) {
  const requests = [];
  const tools = { note: spyTool() };
  const generate = async (request, { onText }) => {
    expectValid(request);
    const pieces = replies[requests.push(request) - 1];
    for (const piece of pieces) {
      onText(piece);
      await new Promise(setImmediate);
    }
    return { text: pieces.join(""), toolCalls: [] };
  };
  const chat = openChat({ agent: agentWith({ generate }, { tools, ...options }) });
  const everShown = [];
  chat.subscribe(({ items }) => everShown.push(...items.slice(1).map(({ text }) => text)));
  return { result: await chat.run("Go"), chat, requests, everShown, note: tools.note.execute };
}

describe("arguments", () => {
  test.each(cases.toolArguments)("$name", async ({ schema, arguments: args, ran, errorNames }) => {
    const result = await callWith(z.fromJSONSchema(schema), args);
    expect(result.ran).toEqual(ran);
    if (errorNames) expect(result.told).toMatch(new RegExp(`^Error: .*${errorNames}`));
  });

  const note = z.string().optional();
  const tree = z.object({
    note,
    get kids() {
      return z.array(tree).optional();
    },
  });
  const union = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("a"), note }),
    z.object({ kind: z.literal("b"), note: note.nullable() }),
  ]);
  test.each([
    ["in a list of objects", z.array(z.object({ note })), [{ note: null }], [{}]],
    ["in a tuple", z.tuple([z.string(), z.object({ note })]), ["a", { note: null }], ["a", {}]],
    ["in a record", z.record(z.string(), z.object({ note })), { a: { note: null } }, { a: {} }],
    ["behind references", tree, { kids: [{ note: null, kids: null }] }, { kids: [{}] }],
    ["in the branch that refuses it", union, { kind: "a", note: null }, { kind: "a" }],
    ["but not in the branch that allows it", union, { kind: "b", note: null }, { kind: "b", note: null }],
    [
      "and is not coerced into 0 or 1970",
      z.object({ n: z.coerce.number().optional(), at: z.coerce.date().optional() }),
      { n: null, at: null },
      {},
    ],
    [
      "but not where anything goes",
      z.looseObject({ any: z.any() }),
      { any: null, other: null },
      { any: null, other: null },
    ],
  ])("null means absent %s", async (_, schema, sent, ran) => {
    expect((await callWith(z.object({ x: schema }), { x: sent })).ran).toEqual({ x: ran });
  });

  test("a recursive union costs no more than its depth", async () => {
    const branch = (key) =>
      z.object({
        [key]: note,
        get inner() {
          return nested.optional();
        },
      });
    const nested = z.union([branch("a"), branch("b")]);
    // With a list of schemas that doubled at each level, this would never end.
    const wrap = (innermost) => Array.from({ length: 60 }).reduce((inner) => ({ inner }), innermost);
    expect((await callWith(z.object({ inner: nested }), wrap({ a: null }))).ran).toEqual(wrap({}));
  });

  test("null for a required argument is still an error", async () => {
    expect((await callWith(z.object({ city: z.string() }), { city: null })).told).toMatch(/city: .*null/);
  });

  test.each([
    "9007199254740993",
    "-918273645546372819",
    "918273645546372800",
    "9223372036854775808",
    "918273645546372819.0",
    "9.18273645546372819e17",
    "1e999",
  ])("%s is refused by its path, and shown with its own digits", async (number) => {
    const { ran, told, chat } = await callWith(z.looseObject({}), `{"rows":[{"id":${number}}]}`);
    expect([ran, told]).toEqual([null, expect.stringContaining("rows.0.id")]);
    expect(itemsOf(chat, "tool")[0].input).toEqual({ rows: [{ id: number }] });
  });

  test.each([
    "9007199254740991",
    "1000000000000000000",
    "6.02e23",
    "0.1234567890123456789",
    '"918273645546372819"',
  ])("%s runs", async (json) => {
    expect((await callWith(z.looseObject({}), `{"n":${json}}`)).ran).toEqual({ n: JSON.parse(json) });
  });

  test("an edit whose number a browser has rounded is refused", async () => {
    const { chat } = setUp([calls(call("pay", { id: 1 }))], {
      tools: { pay: spyTool({ needsApproval: true }) },
    });
    const edit = { input: { id: Number("918273645546372819") } };
    expect(await chat.answer((await start(chat))[0].id, edit)).toMatchObject({ issues: [{ path: ["id"] }] });
  });

  test("arguments that nest 10,000 deep fail the call, and the run goes on", async () => {
    const { ran, told, chat } = await callWith(
      z.looseObject({}),
      `{"a":${"[".repeat(10_000)}${"]".repeat(10_000)}}`,
    );
    expect([ran, told, chat.getState().lastRun.status]).toEqual([
      null,
      expect.stringContaining("nest"),
      "completed",
    ]);
  });

  test("a text that is too long never meets its pattern", async () => {
    const pattern = /^(\w+\s?)*$/;
    const matched = vi.spyOn(pattern, "test");
    const { told } = await callWith(z.object({ name: z.string().max(20).regex(pattern) }), {
      name: `${"a".repeat(21)}!`,
    });
    expect(told).toContain("at most 20");
    expect(matched).not.toHaveBeenCalled();
  });
});

describe("results", () => {
  const deep = Array.from({ length: 3000 }).reduce((inner) => [inner], []);
  const failure = Object.assign(new TypeError("No row", { cause: new Error("Timeout") }), {
    code: "E1",
    config: { token: "hidden" },
  });
  test.each([
    [{ rows: 918273645546372819n }, '{"rows":"918273645546372819"}'],
    [new Map([["apples", new Set([4n])]]), '{"apples":["4"]}'],
    [
      new Map([
        [1, "a"],
        ["1", "b"],
      ]),
      '[[1,"a"],["1","b"]]',
    ],
    [[failure], '[{"code":"E1","name":"TypeError","message":"No row","cause":"Timeout"}]'],
    [deep, expect.stringContaining("cannot be written as JSON")],
  ])("%# reaches the model as what it holds", async (result, told) => {
    const { chat, model } = setUp([calls(call("work")), say("Done")], {
      tools: { work: spyTool({ execute: () => result }) },
    });
    await start(chat);
    expect(lastResults(model)).toEqual([told]);
  });

  test("half an emoji from anywhere is mended in every request, and whole ones stay", async () => {
    const half = "Hi 😀".slice(0, 4);
    const tools = { work: spyTool({ description: half, execute: () => half }) };
    const first = {
      text: half,
      toolCalls: [call("work", String.raw`{"a":"\ud83d","b":"\ud83d\ude00","c":"\\ud83d"}`)],
    };
    const { chat, model } = setUp([first, say("Done")], { tools, instructions: half });
    await start(chat, `😀${half}`);
    expect(JSON.stringify(model.requests[1].tools) + model.requests[1].instructions).not.toMatch(
      /\\ud83d|\p{Cs}/u,
    );
    const [user, assistant, result] = model.requests[1].messages;
    expect([user.text, assistant.text, result.text]).toEqual(["😀Hi �", "Hi �", "Hi �"]);
    expect(JSON.parse(assistant.toolCalls[0].arguments)).toEqual({ a: "�", b: "😀", c: String.raw`\ud83d` });
  });
});

describe("replies", () => {
  test.each(cases.replies)("$name", async ({ replies, text, status = "completed" }) => {
    const { result, chat, note } = await replyWith(replies);
    expect(result).toMatchObject({ status, text: text ?? "" });
    expect(itemsOf(chat, "message").map((item) => item.text)).toEqual(text ? ["Go", text] : ["Go"]);
    expect(note).not.toHaveBeenCalled();
  });

  test("empty replies fail the run after three, and a retry asks again", async () => {
    const { result, chat, requests } = await replyWith([[], [" \n"], ["<think>Hm"], ["Here."]]);
    expect([result.error.code, requests.length]).toEqual(["empty_reply", 3]);
    await chat.retry();
    expect((await chat.settled()).lastRun.text).toBe("Here.");
  });

  test("an empty reply after a tool result completes, with one notice", async () => {
    const { chat } = setUp([calls(call("work")), say("")], { tools: { work: spyTool() } });
    expect((await chat.run("Go")).status).toBe("completed");
    expect(itemsOf(chat, "notice")).toMatchObject([{ code: "empty_reply" }]);
  });

  test("think tags never show, and are not sent back; showReasoning shows them apart", async () => {
    const pieces = ["\n<th", "ink>Two < three", "</thi", "nk>\n", "\nFo", "ur."];
    const { everShown, chat, requests } = await replyWith([pieces, ["Yes."]]);
    expect(everShown.filter((text) => !"Four.".startsWith(text))).toEqual([]);
    await chat.run("Sure?");
    expect(requests[1].messages[1].text).toBe("Four.");
    const shown = await replyWith([pieces], { showReasoning: true });
    expect(shown.chat.getState().items.slice(1)).toMatchObject([
      { type: "reasoning", text: "Two < three", state: "done" },
      { type: "message", text: "Four." },
    ]);
  });

  test("however a reply is cut into pieces, the stream agrees with the whole", () => {
    const parts = fc.array(fc.constantFrom("<think>", "</think>", "a", "b c", " ", "<", "<b>"), {
      maxLength: 8,
    });
    const property = fc.property(parts, fc.integer({ min: 1, max: 9 }), (list, size) => {
      const whole = `${list.join("")}.`;
      let streamed = "";
      const { add } = splitThinking({ text: (delta) => (streamed += delta), reasoning() {} });
      for (let at = 0; at < whole.length; at += size) add(whole.slice(at, at + size));
      expect(streamed).toBe(withoutThinking(whole));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("reasoning whose opening tag was in the template is reasoning too", async () => {
    expect((await replyWith([["Two and two.\n</think>\n\nFour."]])).result.text).toBe("Four.");
  });

  test.each([
    '<tool_call>{"name": "note", "arguments": {"text": "a',
    "<tool_call>\n<function=note>\n<parameter=text>a</parameter>\n</function>\n</tool_call>",
    "<tool_call>note\n<arg_key>text</arg_key><arg_value>a</arg_value></tool_call>",
    '<function_calls>\n<invoke name="note"><parameter name="text">a</parameter></invoke></function_calls>',
    '<tool_call>{"arguments": {"text": "a"}, "name": "note"}</tool_call>',
    '<function=note>{"text":"a"}</function>',
    '[TOOL_CALLS]note[ARGS]{"text":"a"}',
    '<|python_tag|>{"name":"note","parameters":{}}',
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>note\n```json\n{}\n```<｜tool▁call▁end｜>",
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.note:0<|tool_call_argument_begin|>{}<|tool_call_end|>",
    '{"name": "note", "arguments": {"text": "a"}}',
  ])("%s is never run and never final", async (markup) => {
    const { chat, requests, note } = await replyWith([["One moment.\n", markup], ["Done."]]);
    expect(itemsOf(chat, "message").map(({ text }) => text)).toEqual(["Go", "One moment.", "Done."]);
    expect(requests[1].messages.at(-1)).toMatchObject({
      role: "user",
      text: expect.stringContaining("real tool call"),
    });
    expect(note).not.toHaveBeenCalled();
  });

  test.each([
    'Like this:\n```\n<tool_call>{"name":"note","arguments":{}}</tool_call>\n```',
    'Like this:\n```xml\n<tool_call>{"name":"note","arguments":{}}</tool_call>',
    '<tool_call>{"name":"weather","arguments":{}}</tool_call>',
    '<tool_call>{"name":"note","arguments":{}}</tool_call> is how Qwen writes it.',
    "Two steps:\n1. Split the output at </think>\n2. Keep the rest.",
    'Qwen wraps a call in <tool_call> tags, and names the tool, such as "note", inside them [1]',
    'Like this:\n\n    <tool_call>{"name":"note","arguments":{}}</tool_call>',
    "It ends its reasoning with `</think>`\nand then replies.",
  ])("%s is left alone", async (text) => {
    expect((await replyWith([[text]])).result.text).toBe(text);
  });

  test("a model that only ever writes its calls as text fails the run", async () => {
    const { result } = await replyWith(Array(9).fill(['<tool_call>{"name":"note"}</tool_call>']));
    expect(result.error).toMatchObject({
      code: "malformed_calls",
      message: expect.stringContaining("as text"),
    });
  });
});

describe("what defineAgent is given", () => {
  const base = { name: "a", instructions: "", model: { generate() {} } };
  const trimmed = v.object({ name: v.pipe(v.string(), v.trim()), note: v.optional(v.string()) });

  test("a Valibot schema works, with a transform and with an approval", async () => {
    const tools = { work: spyTool({ input: toStandardJsonSchema(trimmed), needsApproval: true }) };
    const { chat } = setUp([calls(call("work", { name: " Ann ", note: null })), say("Done")], { tools });
    await answer(chat, (await start(chat))[0]);
    expect(tools.work.execute.mock.calls[0][0]).toEqual({ name: "Ann" });
  });

  test.each([
    ["toStandardJsonSchema", () => ({ tools: { a: spyTool({ input: trimmed }) } })],
    ["aiSdkModel", () => ({ model: { specificationVersion: "v3", doStream() {} } })],
    ["aiSdkTools", () => ({ tools: { a: { inputSchema: z.object({}), execute() {} } } })],
    ["Put await", () => ({ tools: Promise.resolve({}) })],
    [
      "It is an agent",
      () => ({ tools: { a: chain({ name: "w", sequence: [agentWith(strictModel([]))] }) } }),
    ],
  ])("a mistake names its remedy: %s", (remedy, mistake) => {
    expect(() => defineAgent({ ...base, ...mistake() })).toThrow(remedy);
  });
});
