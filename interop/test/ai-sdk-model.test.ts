import { aiSdkModel } from "askback/ai-sdk";
import { sqliteStore } from "askback/sqlite";
import { memoryStore } from "askback";
import { describe, expect, it, vi } from "vitest";
import {
  agentWith,
  answer,
  ask,
  call,
  openChat,
  spyTool,
  start,
} from "../../packages/core/test/support/chats";
import { UNSIGNED } from "../../packages/core/test/support/provider-google";
import { signatureOf } from "../../packages/core/test/support/provider-replies";
import { AWKWARD_SCHEMAS } from "../../packages/core/test/support/provider-schemas";
import { scratchFile } from "../../packages/core/test/support/scratch";
import { PROVIDERS, serve } from "./support/ai-sdk";

const GO = { instructions: "Help.", messages: [{ role: "user", text: "Go" }], tools: [] };
const THOUGHT = "They did not name a database.";
const listeners = () => ({ signal: new AbortController().signal, onText: vi.fn(), onReasoning: vi.fn() });
const joined = (listener) => listener.mock.calls.flat().join("");
const chatWith = (model, agentOptions = {}, store = memoryStore()) =>
  openChat({ agent: agentWith(model, agentOptions), store });

/** What each API must get back of the first reply, in its own terms. */
const EXPECT_RETURNED = {
  anthropic: ({ messages }) =>
    expect(messages[1].content).toMatchObject([
      { type: "thinking", thinking: THOUGHT, signature: signatureOf(1) },
      { type: "text", text: "One moment." },
      { type: "tool_use", name: "ask_user" },
      { type: "tool_use", name: "look" },
    ]),
  google: ({ contents }) =>
    expect(
      contents[1].parts.map((part) => [part.text ?? part.functionCall.name, part.thoughtSignature]),
    ).toEqual([
      [THOUGHT, undefined],
      ["One moment.", undefined],
      ["ask_user", signatureOf(1)],
      ["look", undefined],
    ]),
  responses: ({ input, store }) => {
    expect(store).toBe(false);
    expect(input[2]).toMatchObject({ type: "reasoning", id: "rs_1", encrypted_content: THOUGHT });
  },
  chat: ({ messages }) =>
    expect(messages[2]).toMatchObject({ content: "One moment.", tool_calls: { length: 2 } }),
};

describe.each(PROVIDERS)("AI SDK $version over $api", (sdk) => {
  it("asks, restarts, and sends the answer with the very signature that it got", async () => {
    const provider = await serve([
      { reasoning: THOUGHT, text: "One moment.", toolCalls: [ask("Which database?"), call("look")] },
      { reasoning: "Now I know.", text: "Postgres it is." },
      { text: "You are welcome." },
    ]);
    const file = scratchFile("chats.db");
    const tools = { look: spyTool({ readOnly: true }) };
    // Nothing but the file is shared between the two.
    const boot = () => chatWith(aiSdkModel(sdk.model(provider.url)), { tools }, sqliteStore(file));

    const before = boot();
    const [question] = await start(before);
    await before.close();

    const after = boot();
    const state = await answer(after, question, "Postgres");
    expect(state.lastRun).toMatchObject({
      status: "completed",
      text: "Postgres it is.",
      usage: { inputTokens: 20, outputTokens: 10 },
    });
    expect(JSON.stringify(state)).not.toContain(THOUGHT);
    const { body, turns } = provider.requests[1];
    EXPECT_RETURNED[sdk.api](body);
    expect(turns.slice(-2).map((turn) => turn.text)).toEqual(["User answered: Postgres", "ok"]);

    expect(await after.run("Thanks")).toMatchObject({ text: "You are welcome." });
    EXPECT_RETURNED[sdk.api](provider.requests[2].body);
    if (sdk.api === "google")
      expect(JSON.stringify(provider.requests[2].body.contents[3])).toContain(signatureOf(2));
    expect(provider.refused).toEqual([]);
  });

  it("takes over a chat from another provider, and is sent none of its signatures", async () => {
    const other = PROVIDERS.find(({ api }) => api === (sdk.api === "anthropic" ? "google" : "anthropic"));
    const provider = await serve([{ reasoning: THOUGHT, toolCalls: [ask("Which?")] }, { text: "Done" }]);
    const store = memoryStore();
    const before = chatWith(aiSdkModel(other.model(provider.url)), {}, store);
    const [question] = await start(before);
    await before.close();

    const state = await answer(chatWith(aiSdkModel(sdk.model(provider.url)), {}, store), question, "That");
    expect(state.lastRun.text).toBe("Done");
    const sent = JSON.stringify(provider.requests[1].body);
    expect(sent).not.toContain(signatureOf(1));
    expect(sent).not.toContain(THOUGHT);
    expect(sent.includes(UNSIGNED)).toBe(sdk.api === "google");
  });

  it("streams text and reasoning apart, and passes its settings on", async () => {
    const provider = await serve({ reasoning: THOUGHT, text: "Hello there, world." });
    const model = aiSdkModel(sdk.model(provider.url), {
      maxOutputTokens: 777,
      headers: { "x-team": "red" },
      providerOptions: sdk.api === "responses" ? { openai: { reasoningSummary: "auto" } } : {},
    });
    const stream = listeners();
    expect(await model.generate(GO, stream)).toMatchObject({ text: "Hello there, world.", toolCalls: [] });
    expect(stream.onText).toHaveBeenCalledWith("Hello th");
    expect(joined(stream.onText)).toBe("Hello there, world.");
    // OpenAI's Chat Completions has no reasoning to show.
    expect(joined(stream.onReasoning)).toBe(sdk.api === "chat" ? "" : THOUGHT);
    expect(JSON.stringify(provider.requests[0].body)).toMatch(/tokens":777/i);
    expect(provider.requests[0].headers["x-team"]).toBe("red");
  });

  it("offers tools whose schemas a provider would refuse as they are", async () => {
    const cases = Object.values(AWKWARD_SCHEMAS);
    const tools = Object.fromEntries(cases.map(({ schema }, n) => [`tool${n}`, spyTool({ input: schema })]));
    const toolCalls = cases.map(({ inputs }, n) => call(`tool${n}`, inputs[0]));
    const provider = await serve([{ toolCalls }, { text: "Done" }]);
    const result = await chatWith(aiSdkModel(sdk.model(provider.url)), { tools }).run("Go");
    expect(result).toMatchObject({ status: "completed", text: "Done" });
    for (const { name, input } of toolCalls) expect(tools[name].execute.mock.calls[0][0]).toEqual(input);
    if (sdk.api === "responses") expect(provider.requests[0].body.tools[0].strict).toBe(false);
  });

  // Gemini sends a call whole or not at all.
  const cuts = sdk.api === "google" ? [] : ["", '{"path":"/ho'];
  it.each(cuts)("never runs a call cut off at %j", async (input) => {
    const remove = spyTool();
    const provider = await serve([
      { toolCalls: [call("remove", input)], truncated: true },
      { text: "Sorry" },
    ]);
    await chatWith(aiSdkModel(sdk.model(provider.url)), { tools: { remove } }).run("Go");
    expect(remove.execute).not.toHaveBeenCalled();
    expect(provider.requests[1].turns.at(-1).text).toMatch(/not a whole JSON object/);
  });

  it("marks a reply that hit the token limit", async () => {
    const provider = await serve({ text: "Once upon", truncated: true });
    const reply = await aiSdkModel(sdk.model(provider.url)).generate(GO, listeners());
    expect(reply).toMatchObject({ text: "Once upon", truncated: true });
  });

  it("closes the connection on a cancel, and goes on with the next message", async () => {
    const provider = await serve([{ chunks: [], end: "hang" }, { text: "Hi" }]);
    const chat = chatWith(aiSdkModel(sdk.model(provider.url)));
    await chat.send("Go");
    await expect.poll(() => provider.requests).toHaveLength(1);
    await chat.cancel();
    await provider.requests[0].closed;
    expect(await chat.run("Again")).toMatchObject({ text: "Hi" });
  });
});

describe.each(PROVIDERS.filter(({ api }) => api === "anthropic"))("AI SDK $version", (sdk) => {
  it("lets the provider run its own web search, and sends that back in its place", async () => {
    const search = {
      type: "server_tool_use",
      id: "srvtoolu_1",
      name: "web_search",
      input: { query: "oslo" },
    };
    const page = {
      type: "web_search_result",
      url: "https://example.invalid",
      title: "Oslo",
      encrypted_content: "sealed",
      page_age: null,
    };
    const found = { type: "web_search_tool_result", tool_use_id: search.id, content: [page] };
    const block = (index, content_block, delta?) => [
      { type: "content_block_start", index, content_block },
      ...(delta ? [{ type: "content_block_delta", index, delta }] : []),
      { type: "content_block_stop", index },
    ];
    const text = (index, text) => block(index, { type: "text", text: "" }, { type: "text_delta", text });
    const chunks = [
      { type: "message_start", message: { usage: { input_tokens: 1 } } },
      ...text(0, "Looking. "),
      ...block(1, { ...search, input: {} }, { type: "input_json_delta", partial_json: '{"query":"oslo"}' }),
      ...block(2, found),
      ...text(3, "It rains."),
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
      { type: "message_stop" },
    ];
    const provider = await serve([{ chunks }, { text: "Bye" }]);
    const tools = { web_search: sdk.create(provider.url).tools.webSearch_20250305({ maxUses: 2 }) };
    const chat = chatWith(aiSdkModel(sdk.model(provider.url), { tools }));

    expect(await chat.run("Weather?")).toMatchObject({ text: "Looking. It rains." });
    await chat.run("Thanks");
    expect(provider.requests[0].body.tools.at(-1)).toMatchObject({
      type: "web_search_20250305",
      max_uses: 2,
    });
    expect(provider.requests[1].body.messages[1].content).toMatchObject([
      { text: "Looking. " },
      search,
      found,
      { text: "It rains." },
    ]);
  });
});
