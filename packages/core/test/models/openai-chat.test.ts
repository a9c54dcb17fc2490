import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { chatReader } from "#core/models/openai/chat-reply";
import { chunk } from "../support/provider-replies";
import { after, NOTE, start } from "./openai-support";

const part = (index, id, name, input, rest = {}) =>
  chunk({ tool_calls: [{ index, id, function: { name, arguments: input }, ...rest }] });
const end = (reason = "tool_calls") => chunk({}, reason);
const A = '{"text":"a"}';
const B = '{"text":"b"}';
const _ = undefined;

function read(chunks, tools = [NOTE, { ...NOTE, name: "ping", parameters: { type: "object" } }]) {
  const reader = chatReader({ instructions: "", messages: [], tools }, "chat:scripted", { onText() {} });
  for (const one of chunks) reader.read(one);
  return reader.finish(true);
}
const callsOf = (chunks) => read(chunks).toolCalls.map((call) => `${call.name} ${call.arguments}`);

describe("tool calls", () => {
  const one = [`note ${A}`];
  const two = [`note ${A}`, `note ${B}`];
  // prettier-ignore
  it.each([
    ["indexes from 1", [part(1, "x", "note", A), part(2, "y", "note", B)], two],
    ["indexes as strings", [part(0, "x", "note", ""), part("0", _, _, A)], one],
    ["an index that shifts after the header", [part(0, "x", "note", ""), part(1, _, _, A), part(1, "y", "note", ""), part(2, _, _, B)], two],
    ["an index that rises with each fragment", [part(0, "x", "note", '{"te'), part(1, "x", "note", 'xt":'), part(2, "x", _, '"a"}')], one],
    ["one id for two calls", [part(0, "x", "note", ""), part(1, "x", "note", ""), part(0, "x", _, A), part(1, "x", _, B)], two],
    ["one id and one index for two calls", [part(0, "x", "note", A), part(0, "x", "note", B)], two],
    ["a new id with each fragment", [part(0, "x", "note", '{"te'), part(0, "y", _, 'xt":'), part(0, "z", "note", '"a"}')], one],
    ["neither id nor index", [part(_, _, "note", '{"text"'), part(_, _, _, ':"a"}'), part(_, _, "note", ""), part(_, _, _, B)], two],
    ["interleaved by id alone", [part(0, "x", "note", "{"), part(0, "y", "note", "{"), part(0, "x", _, '"text":"a"}'), part(0, "y", _, '"text":"b"}')], two],
    ["the name with each fragment", [part(0, "x", "note", '{"text"'), part(0, "x", "note", ':"a"}'), part(0, "x", "note", "")], one],
    ["the name in pieces", [part(0, "x", "no", ""), part(0, _, "te", A)], one],
    ["the name last", [part(0, _, _, A), part(0, "x", "note", _)], one],
    ["the whole call again at the end", [part(0, "x", "note", '{"text"'), part(0, _, _, ':"a"}'), part(0, "x", "note", A)], one],
    ["the same call twice, on purpose", [part(0, "x", "note", A), part(1, "y", "note", A)], [...one, ...one]],
    ["a placeholder before and after", [part(0, "x", "note", "{}"), part(0, _, _, A), part(0, _, _, "{}")], one],
    ["a call without arguments, then another", [part(0, _, "ping", ""), part(0, _, "note", A)], ["ping {}", ...one]],
    ["arguments as an object, an id as a number", [part(0, 7, "note", { text: "a" })], one],
    ["nulls", [part(null, null, "note", null), chunk({ content: null, tool_calls: [null, { function: null }] }), part(null, null, null, A)], one],
    ["a call outside a list", [chunk({ tool_calls: { function: { name: "note", arguments: A } } })], one],
    ["an empty fragment at the end", [part(0, "x", "note", A), part(1, "y", "", "")], one],
    ["a finish reason after each call", [part(0, "x", "note", A), end("stop"), part(1, "y", "note", B)], two],
    ["a cut-off call, then a whole one", [part(0, "x", "note", '{"te'), part(0, "y", "note", B)], ['note {"te', `note ${B}`]],
  ])("%s", (_name, chunks, expected) => {
    expect(callsOf([...chunks, end()])).toEqual(expected);
  });

  it.each([[[end("length")]], [[end("content_filter")]], [[end("length"), end("stop")]], [[]]])(
    "gives no valid arguments to a call that was cut off before they began: %j",
    (ending) => {
      const { toolCalls } = read([part(0, "x", "note", A), part(1, "y", "note", ""), ...ending]);
      expect(toolCalls[0].arguments).toBe(A);
      expect(toolCalls[1].arguments).toBe("{");
    },
  );

  it("needs no finish reason for a tool that takes nothing", () => {
    expect(callsOf([part(0, "x", "ping", "")])).toEqual(["ping {}"]);
  });

  it("rebuilds any calls, however they are cut, numbered and interleaved", () => {
    const call = fc.record({
      input: fc.dictionary(fc.string({ maxLength: 3 }), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 }),
      size: fc.integer({ min: 1, max: 12 }),
    });
    const style = fc.record({
      index: fc.constantFrom("right", "offset", "zero", "none"),
      id: fc.constantFrom("first", "every", "same", "none"),
      nameAlways: fc.boolean(),
      interleave: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(call, { minLength: 1, maxLength: 4 }), style, (calls, how) => {
        const texts = calls.map(({ input }, at) => JSON.stringify({ at, input }));
        const streams = calls.map(({ size }, at) =>
          texts[at].match(new RegExp(`[^]{1,${size}}`, "g")).map((piece, step) => {
            const index = { right: at, offset: at + 3, zero: 0 }[how.index];
            const id = { first: step ? _ : `c${at}`, every: `c${at}`, same: "c" }[how.id];
            return { step, chunk: part(index, id, step && !how.nameAlways ? _ : "note", piece) };
          }),
        );
        const apart = how.index === "right" || how.index === "offset" || how.id === "every";
        const order = streams.flat().sort((a, b) => (apart && how.interleave ? a.step - b.step : 0));
        expect(callsOf([...order.map((one) => one.chunk), end()])).toEqual(
          texts.map((text) => `note ${text}`),
        );
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("text and usage", () => {
  it("streams each piece before the reply ends", async () => {
    async function* chunks() {
      yield chunk({ content: "Hel" });
      await expect.poll(() => deltas.join("")).toBe("Hel");
      yield* [chunk({ content: "lo" }), end("stop")];
    }
    const { generate, deltas } = await start([{ chunks: chunks() }]);
    expect(await generate()).toEqual({ text: "Hello", toolCalls: [] });
  });

  it("reads a character that is split between packets, CRLF, and a last event with no blank line", async () => {
    const bytes = Buffer.from(`data:${JSON.stringify(chunk({ content: "né😀" }))}\r\n\r\ndata: [DONE]`);
    const { generate } = await start([
      { chunks: [...bytes].map((byte) => Uint8Array.of(byte)), end: "close" },
    ]);
    expect((await generate()).text).toBe("né😀");
  });

  it("takes a keep-alive comment as a sign of life, and stops when aborted", async () => {
    const { generate, deltas, provider } = await start([{ chunks: [": working\n\n"], end: "hang" }]);
    const controller = new AbortController();
    const reply = generate({}, controller.signal);
    await expect.poll(() => deltas).toEqual([""]);
    controller.abort();
    await expect(reply).rejects.toMatchObject({ name: "AbortError" });
    await provider.requests[0].closed;
  });

  it("does not wait for a server that stays connected after its end mark", async () => {
    const { generate } = await start([
      { chunks: [chunk({ content: "Hi" }), "data: [DONE]\n\n"], end: "hang" },
    ]);
    expect((await generate()).text).toBe("Hi");
  });

  it("reads a reply that was not streamed", async () => {
    const call = { id: "x", function: { name: "note", arguments: A } };
    const message = { content: "Hi", tool_calls: [call, call] };
    const { generate } = await start([{ status: 200, body: { choices: [{ message }] } }]);
    expect(await generate()).toMatchObject({ text: "Hi", toolCalls: [{ arguments: A }, { arguments: A }] });
  });

  it("shows a refusal and a number as text, and marks a reply that hit a limit", () => {
    const reply = read([chunk({ refusal: "No. " }), chunk({ content: 0 }), end("length")]);
    expect(reply).toMatchObject({ text: "No. 0", truncated: true });
  });

  it.each([
    [
      [
        { usage: { prompt_tokens: 3, completion_tokens: 1 } },
        { usage: { prompt_tokens: 3, completion_tokens: 4 } },
      ],
    ],
    [[{ x_groq: { usage: { prompt_tokens: 3, completion_tokens: 4 } } }, { usage: null, choices: null }]],
    [[{ usage: { prompt_tokens: "3", completion_tokens: "4" } }, { usage: {} }]],
  ])("keeps the last real usage of %j", (chunks) => {
    expect(read([end("stop"), ...chunks]).usage).toEqual({ inputTokens: 3, outputTokens: 4 });
  });
});

describe("what goes back", () => {
  async function sentBack(chunks, options = {}) {
    const { generate, provider } = await start([{ chunks: [...chunks, end()] }, { text: "Done" }], options);
    await generate(after(await generate()));
    return provider.requests[1].body.messages[2];
  }

  it("joins OpenRouter's blocks, and keeps the id of a call that one refers to", async () => {
    const details = (...reasoning_details) => chunk({ reasoning_details });
    const encrypted = { type: "reasoning.encrypted", id: "tool_note_1", data: "ZW5j", index: 0 };
    const message = await sentBack([
      details({ type: "reasoning.text", text: "one ", signature: "", index: 0, format: "f" }),
      details({ type: "reasoning.text", text: "two", index: 0 }),
      details({ type: "reasoning.text", signature: "c2", index: 0 }),
      details({ type: "reasoning.text", signature: "ln", index: 0 }),
      details({ type: "reasoning.text", text: "three", index: 0 }, encrypted, encrypted),
      part(0, "tool_note_1", "note", A),
      part(1, "tool_note_2", "note", B),
    ]);
    expect(message.reasoning_details).toEqual([
      { type: "reasoning.text", text: "one two", signature: "c2ln", index: 0, format: "f" },
      { type: "reasoning.text", text: "three", index: 0 },
      encrypted,
      encrypted,
    ]);
    expect(message.tool_calls.map((call) => call.id)).toEqual(["tool_note_1", "ourCallI1"]);
  });

  it.each([[["c2", "ln"]], [["c2ln", "c2ln"]]])(
    "sends Gemini's signature %j back whole, on its own call",
    async (pieces) => {
      const signed = (thought_signature) => ({ extra_content: { google: { thought_signature } } });
      const { tool_calls } = await sentBack(
        [
          part(_, "x", "note", A, signed(pieces[0])),
          part(_, _, _, _, signed(pieces[1])),
          part(_, "y", "note", B),
        ],
        { model: "gemini-3-pro" },
      );
      expect(tool_calls.map((call) => call.extra_content)).toEqual([signed("c2ln").extra_content, _]);
    },
  );

  it("keeps Mistral's thinking out of the text, and sends it back as a part", async () => {
    const think = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });
    const message = await sentBack([
      chunk({ content: [think("a")] }),
      chunk({ content: [think("b"), { type: "text", text: "He" }] }),
      chunk({ content: "llo" }),
    ]);
    expect(message.content).toEqual([think("ab"), { type: "text", text: "Hello" }]);
  });

  it("gives every assistant message a reasoning_content once one has it", async () => {
    const { generate, provider } = await start([{ reasoning: "hm", toolCalls: [{ name: "note" }] }, {}]);
    const { messages } = after(await generate());
    messages.push({ role: "assistant", text: "Cancelled.", toolCalls: [] }, { role: "user", text: "Again" });
    await generate({ messages });
    const sent = provider.requests[1].body.messages.filter((message) => message.role === "assistant");
    expect(sent.map((message) => message.reasoning_content)).toEqual(["hm", ""]);
  });

  it.each([{ model: "other" }, { api: "responses" }, { model: "gemini-3-pro" }])(
    "sends nothing of it to %j",
    async (options) => {
      const signed = { extra_content: { google: { thought_signature: "private" } } };
      const reply = read([chunk({ reasoning_content: "private" }), part(0, "x", "note", A, signed), end()]);
      const { generate, provider } = await start([{ text: "Done" }], options);
      await generate(after(reply));
      const body = JSON.stringify(provider.requests[0].body);
      expect(body).not.toContain("private");
      expect(body.includes("skip_thought_signature_validator")).toBe(options.model === "gemini-3-pro");
    },
  );
});

/** Mistral's refusal. Version 6 of the client drops its body, and version 7 keeps it. */
const unknownField = {
  status: 422,
  body: {
    object: "error",
    message: { detail: [{ type: "extra_forbidden", loc: ["body", "stream_options"] }] },
  },
};

describe("the request", () => {
  it("passes parameters on, and leaves out those about tools when there are none", async () => {
    const options = { temperature: 0, top_k: 5, parallel_tool_calls: false, stream_options: null };
    const { generate, provider } = await start({ text: "Hi" }, options);
    await generate({ tools: [], instructions: "" });
    await generate();
    expect(provider.requests[0].body).toEqual({
      model: "scripted",
      stream: true,
      temperature: 0,
      top_k: 5,
      messages: [{ role: "user", content: "Go" }],
    });
    expect(provider.requests[1].body).toMatchObject({
      parallel_tool_calls: false,
      tools: [{ function: NOTE }],
    });
  });

  const refusal = (message) => ({ status: 400, body: { error: { message } } });
  const reasoned = after(read([chunk({ reasoning: "hm" }), part(0, "x", "note", A), end()]));
  // prettier-ignore
  it.each([
    ["stream_options, by name", (body) => body.stream_options && refusal("Unrecognized request argument: stream_options")],
    ["stream_options, as Mistral does", (body) => body.stream_options && unknownField],
    ["reasoning", (body) => body.messages[2].reasoning && refusal("property 'reasoning' is unsupported")],
    ["a call without reasoning_content", (body) => !("reasoning_content" in body.messages[2]) && refusal("Missing reasoning_content field")],
  ])("learns once that a server refuses %s", async (_name, refuse) => {
    const { generate, provider } = await start(({ body }) => refuse(body) || { text: "Hi" });
    expect((await generate(reasoned)).text).toBe("Hi");
    await generate(reasoned);
    expect(provider.requests).toHaveLength(3);
  });

  it("learns nothing from a change that did not help", async () => {
    const { generate } = await start([unknownField, unknownField, { text: "Hi" }]);
    await expect(generate()).rejects.toMatchObject({ code: "provider_request" });
    expect((await generate()).usage).toEqual({ inputTokens: 10, outputTokens: 5 });
  });
});
