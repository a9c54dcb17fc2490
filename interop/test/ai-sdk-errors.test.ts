import { inspect } from "node:util";
import { memoryStore } from "askback";
import { aiSdkModel } from "askback/ai-sdk";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { agentWith, call, openChat } from "../../packages/core/test/support/chats";
import { anthropicEvents } from "../../packages/core/test/support/provider-anthropic";
import { PROVIDER_ERRORS } from "../../packages/core/test/support/provider-errors";
import { googleChunks } from "../../packages/core/test/support/provider-google";
import { chatChunks, responseEvents } from "../../packages/core/test/support/provider-replies";
import { API_KEY, PROVIDERS, serve } from "./support/ai-sdk";

const GO = { instructions: "", messages: [{ role: "user", text: "Go" }], tools: [] };
const generate = (model, settings = { maxRetries: 0 }) =>
  aiSdkModel(model, settings).generate(GO, { signal: new AbortController().signal, onText() {} });
const rejection = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const rateLimit = (seconds) => ({
  status: 429,
  headers: { "retry-after": seconds },
  body: { error: { message: "Slow" } },
});

const EVENTS = {
  anthropic: anthropicEvents,
  google: googleChunks,
  responses: responseEvents,
  chat: chatChunks,
};

/** A reply with text and a call, without the events that say how it finished. */
function unfinished(api) {
  const said = { text: "Deleting it now.", toolCalls: [call("remove")] };
  const events = [...EVENTS[api](said, { model: "m" }, 1, new Map())];
  return events.slice(0, api === "anthropic" ? -2 : -1);
}

const STREAM_ERRORS = {
  anthropic: (message) => ({ type: "error", error: { type: "overloaded_error", message } }),
  google: (message) => ({ error: { code: 503, status: "UNAVAILABLE", message } }),
  responses: (message) => ({
    type: "response.failed",
    sequence_number: 9,
    response: { error: { code: "server_error", message } },
  }),
  chat: (message) => ({ error: { type: "server_error", message } }),
};

function expectNoKey(text) {
  for (let at = 0; at + 5 <= API_KEY.length; at++) expect(text).not.toContain(API_KEY.slice(at, at + 5));
}

describe.each(PROVIDERS)("AI SDK $version over $api", (sdk) => {
  const failure = async (reply, options?) =>
    rejection(generate(sdk.model((await serve(reply)).url, options)));

  it("retries a 429 twice", async () => {
    const passing = await serve([rateLimit("0"), rateLimit("0"), { text: "Hi" }]);
    expect(await generate(sdk.model(passing.url), {})).toMatchObject({ text: "Hi" });

    const lasting = await serve(rateLimit("0"));
    await expect(generate(sdk.model(lasting.url), {})).rejects.toMatchObject({ code: "provider_rate_limit" });
    expect(lasting.requests).toHaveLength(3);
  });

  it("does not wait ten minutes", async () => {
    const provider = await serve(rateLimit("600"));
    await expect(generate(sdk.model(provider.url), {})).rejects.toThrow(/rate limit.*Wait 10 minutes/);
    expect(provider.requests).toHaveLength(1);
  });

  it("gives each provider's errors our codes", async () => {
    const provider = await serve(PROVIDER_ERRORS.map(({ reply }) => reply));
    for (const { name, expected, words } of PROVIDER_ERRORS) {
      const error = await rejection(generate(sdk.model(provider.url)));
      expect(error, name).toMatchObject({ ...expected, message: expect.stringMatching(words) });
    }
  });

  it.each(["close", "drop"])("fails when the stream ends early by a %s", async (end) => {
    const error = await failure({ chunks: unfinished(sdk.api), end });
    expect(error).toMatchObject({ code: "provider_stream", retryable: true });
  });

  it("fails on an event that is not JSON", async () => {
    const events = [...EVENTS[sdk.api]({ text: "Hello there, world." }, { model: "m" }, 1, new Map())];
    const chunks = events.toSpliced(-2, 0, 'data: {"cut\n\n');
    expect(await failure({ chunks })).toMatchObject({ code: "provider_stream" });
  });

  it("fails on an error inside the stream", async () => {
    const error = await failure({ chunks: [...unfinished(sdk.api), STREAM_ERRORS[sdk.api]("Too busy")] });
    expect(error).toMatchObject({
      code: "provider_error",
      retryable: true,
      message: expect.stringContaining("Too busy"),
    });
  });

  it("fails when nothing listens", async () => {
    const provider = await serve([]);
    await provider.close();
    await expect(generate(sdk.model(provider.url))).rejects.toMatchObject({ code: "provider_unreachable" });
  });

  it("names the variable when there is no key", async () => {
    for (const name of ["ANTHROPIC", "OPENAI", "GOOGLE_GENERATIVE_AI"])
      vi.stubEnv(`${name}_API_KEY`, undefined);
    onTestFinished(() => void vi.unstubAllEnvs());
    const error = await failure({ text: "Hi" }, { apiKey: undefined });
    expect(error).toMatchObject({
      code: "provider_auth",
      message: expect.stringMatching(/no API key.*_API_KEY/),
    });
  });

  it("keeps the key out of errors and out of the store", async () => {
    const message = `Bad ${API_KEY}, ?key=${encodeURIComponent(API_KEY)}, or ${API_KEY.slice(0, 6)}...`;
    const replies = [
      ...[400, 401, 500].map((status) => ({ status, body: { error: { message } } })),
      { status: 502, body: message },
      { chunks: [...unfinished(sdk.api), STREAM_ERRORS[sdk.api](message)] },
    ];
    for (const reply of replies) {
      expectNoKey(inspect(await failure(reply), { showHidden: true, depth: 9 }));

      const store = memoryStore();
      const write = vi.spyOn(store, "write");
      const model = aiSdkModel(sdk.model((await serve(reply)).url), { maxRetries: 0 });
      await openChat({ agent: agentWith(model), store }).run("Go");
      const stored = JSON.stringify(write.mock.calls);
      expect(stored).toContain("The model provider");
      expectNoKey(stored);
    }
  });

  it("does not quote a key that no header can hold", async () => {
    const error = await failure({ text: "Hi" }, { apiKey: `${API_KEY}\nx` });
    expect(error).toMatchObject({ code: "provider_auth", message: expect.stringContaining("line breaks") });
    expectNoKey(error.message);
  });

  it.each(["sk-ant-api03-Zq7xW2mK9vB4", "AIzaSyZq7xW2mK9-vB4_nR8", "3f9a1c7e5b2d4f6a8c0e3f9a1c7e5b2d"])(
    "hides the key %s of a wrapped model by its look",
    async (apiKey) => {
      const provider = await serve({ status: 500, body: { error: { message: `Bad ${apiKey}` } } });
      const model = sdk.ai.wrapLanguageModel({ model: sdk.model(provider.url, { apiKey }), middleware: {} });
      await expect(generate(model)).rejects.toThrow("(500): Bad [redacted]. Try again.");
    },
  );
});

it.each(PROVIDERS.filter(({ api }) => api === "responses"))(
  "AI SDK $version fails clearly on an mcp_approval_request",
  async (sdk) => {
    const item = {
      type: "mcp_approval_request",
      id: "mcpr_1",
      server_label: "crm",
      name: "erase",
      arguments: "{}",
    };
    const [created, completed] = responseEvents({}, { model: "m" }, 1, new Map());
    const provider = await serve({
      chunks: [created, { type: "response.output_item.done", output_index: 0, item }, completed],
    });
    await expect(generate(sdk.model(provider.url))).rejects.toThrow(/wants approval.*mcpTools/);
  },
);
