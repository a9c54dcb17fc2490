import { openaiModel } from "askback/openai";
import { describe, expect, it, vi } from "vitest";
import { withRetries } from "#core/models/provider/retry";
import { fakeClock } from "../support/chats";
import { PROVIDER_ERRORS } from "../support/provider-errors";
import { NOTE, start } from "./openai-support";

const rateLimit = (headers) => ({ status: 429, headers, body: { error: { message: "Slow down" } } });
const now = { "retry-after": "0" };

it.each(PROVIDER_ERRORS)("explains $name", async ({ reply, expected, words }) => {
  const { generate } = await start(reply);
  await expect(generate()).rejects.toMatchObject({ ...expected, message: expect.stringMatching(words) });
});

it("leaves the client's own errors as they were, however many models share it", async () => {
  const { provider } = await start({ status: 400, body: [{ error: { message: "Because" } }] });
  const client = provider.client();
  openaiModel({ client, model: "a" });
  const recorder = client.makeStatusError;
  openaiModel({ client, model: "b" });
  expect(client.makeStatusError).toBe(recorder);
  const body = { model: "m", stream: true, messages: [{ role: "user", content: "Go" }] };
  await expect(client.chat.completions.create(body)).rejects.toThrow("400 status code (no body)");
});

it("hides a key that the client does not show, but not a request's id or a model's name", async () => {
  const kept = "req_99ff04fbcb194c9a8969462fdcd7a452 for meta-llama/Llama-3.1-8B-Instruct";
  const message = `Upstream key gsk_a81Kd02mZq7xW2mK9vB4 failed in ${kept}`;
  const { generate } = await start({ status: 500, body: { error: { message } } });
  await expect(generate()).rejects.toThrow(`Upstream key [redacted] failed in ${kept}.`);
});

describe.each(["chat", "responses"])("over %s", (api) => {
  const retrying = (script, maxRetries = 2) => start(script, { api }, { maxRetries });

  it("retries as often as the client is set to", async () => {
    const passing = await retrying([rateLimit(now), { status: 503, headers: now }, { text: "Hi" }]);
    expect(await passing.generate()).toMatchObject({ text: "Hi" });

    const lasting = await retrying(rateLimit(now), 3);
    await expect(lasting.generate()).rejects.toMatchObject({ code: "provider_rate_limit" });
    expect(lasting.provider.requests).toHaveLength(4);
  });

  it.each([
    [{ "retry-after": "600" }, /Wait 10 minutes, then try again/],
    [{ "retry-after-ms": "600000" }, /Wait 10 minutes/],
    [{ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, /Wait \d+ minutes/],
    [{ "x-should-retry": "false" }, /Wait, then/],
  ])("fails at once on a 429 with %j", async (headers, words) => {
    const { generate, provider } = await retrying(rateLimit(headers));
    const error = { code: "provider_rate_limit", retryable: true, message: expect.stringMatching(words) };
    await expect(generate()).rejects.toMatchObject(error);
    expect(provider.requests).toHaveLength(1);
  });

  it("does not retry what waiting cannot mend", async () => {
    const body = { error: { message: "No credit", code: "insufficient_quota" } };
    const { generate, provider } = await retrying({ status: 429, headers: now, body });
    await expect(generate()).rejects.toMatchObject({ code: "provider_quota" });
    expect(provider.requests).toHaveLength(1);
  });

  it("says so when the agent has too many tools", async () => {
    const { generate } = await start({ text: "Hi" }, { api });
    const tools = Array.from({ length: 129 }, (_, n) => ({ ...NOTE, name: `tool${n}` }));
    await expect(generate({ tools })).rejects.toThrow(/more tools than this model takes.*128.*fewer tools/);
    expect(await generate({ tools: tools.slice(1) })).toMatchObject({ text: "Hi" });
  });
});

it("shows signs of life while it waits to retry, and stops waiting on a cancel", async () => {
  fakeClock();
  const controller = new AbortController();
  const send = vi.fn(() => Promise.reject(new Error("429")));
  const alive = vi.fn();
  const headers = new Headers({ "retry-after": "30" });
  const describe = () => ({ answered: true, status: 429, detail: "", kind: "", headers });
  const outcome = withRetries(send, { maxRetries: 5, signal: controller.signal, alive, describe }).catch(
    (e) => e,
  );

  await vi.advanceTimersByTimeAsync(29_999);
  expect(send).toHaveBeenCalledTimes(1);
  expect(alive).toHaveBeenCalledTimes(30);
  await vi.advanceTimersByTimeAsync(1);
  expect(send).toHaveBeenCalledTimes(2);

  controller.abort("Cancelled");
  expect(await outcome).toBe("Cancelled");
  expect(vi.getTimerCount()).toBe(0);
});

describe("a Responses reply that waits for the app", () => {
  const replyOf = (...output) => ({ chunks: [{ type: "response.completed", response: { output } }] });

  it.each([
    ["mcp_approval_request", /wants approval.*did not run.*mcpTools/],
    ["computer_call", /computer_call, which askback cannot run/],
    ["shell_call", /shell_call, which askback cannot run/],
  ])("fails on a %s", async (type, words) => {
    const { generate } = await start(replyOf({ type, id: "item" }), { api: "responses" });
    const error = { code: "provider_request", retryable: false, message: expect.stringMatching(words) };
    await expect(generate()).rejects.toMatchObject(error);
  });

  it("goes on where the provider ran the call itself", async () => {
    const reply = replyOf(
      { type: "shell_call" },
      { type: "shell_call_output" },
      { type: "message", content: "Hi" },
    );
    const { generate } = await start(reply, { api: "responses" });
    expect(await generate()).toMatchObject({ text: "Hi" });
  });
});
