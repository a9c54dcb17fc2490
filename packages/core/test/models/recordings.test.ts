// Replays streams that a real model wrote. recordings/README.md says where they come from.
import { readFileSync } from "node:fs";
import { createChat, defineAgent, tool } from "askback";
import { openaiModel } from "askback/openai";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";

/** A chat whose model answers each request with the next recording. */
function replay(recordings, tools = {}) {
  const requests = [];
  async function fetch(_url, init) {
    const name = recordings[requests.length];
    requests.push(JSON.parse(init.body));
    const stream = readFileSync(new URL(`recordings/${name}.sse`, import.meta.url), "utf8");
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  }
  const model = openaiModel({
    client: new OpenAI({ apiKey: "none", fetch, maxRetries: 0 }),
    model: "recorded",
  });
  const chat = createChat({
    agent: defineAgent({ name: "assistant", instructions: "Help.", model, tools, humanInput: true }),
  });
  onTestFinished(() => chat.close());
  return { chat, requests };
}

test("a recorded call opens a form, and the recorded reply ends the run", async () => {
  const { chat, requests } = replay(["form-call", "form-reply"]);
  await chat.send("Ask me for my name with a form.");
  const [form] = (await chat.settled()).pending;
  expect(form).toMatchObject({ kind: "form", text: "What is your name?" });

  await chat.answer(form.id, { name: "Thandiwe" });
  const { lastRun } = await chat.settled();
  expect(requests[1].messages.at(-1).content).toBe('User answered: {"name":"Thandiwe"}');
  expect(lastRun).toMatchObject({ status: "completed", text: "Thandiwe." });
  expect(lastRun.usage.outputTokens).toBeGreaterThan(0);
});

test("a recorded call that was cut off opens no card, and goes back as valid JSON with an error", async () => {
  const { chat, requests } = replay(["cut-off-call", "call-after-error"]);
  await chat.send("Ask me for my name.");
  expect((await chat.settled()).pending).toMatchObject([{ text: "What is your name?", choices: [] }]);

  const [call, result] = requests[1].messages.slice(-2);
  expect(JSON.parse(call.tool_calls[0].function.arguments)).toBeTypeOf("object");
  expect(result.content).toContain("cut off at the token limit");
});

test("a recorded repeat of an approved call needs an approval of its own", async () => {
  const sent = [];
  const send_email = tool({
    description: "Sends an email.",
    input: z.object({ to: z.string(), subject: z.string() }),
    needsApproval: true,
    execute: (input) => sent.push(input),
  });
  const { chat } = replay(["email-call", "email-call-again"], { send_email });
  await chat.send("Send an email to Ann.");
  const [first] = (await chat.settled()).pending;
  await chat.answer(first.id);

  const input = { to: "ann@example.com", subject: "Lunch" };
  expect((await chat.settled()).pending).toMatchObject([{ kind: "approval", input }]);
  expect(sent).toEqual([input]);
});

test("a recorded reply that shows a call in a code block is only text", async () => {
  const { chat } = replay(["call-in-code-block"]);
  await chat.send("Ask me which database I want.");
  const { status, text } = (await chat.settled()).lastRun;
  expect(status).toBe("completed");
  expect(text).toContain('"name": "ask_user"');
  expect(chat.getState().items.map(({ type }) => type)).toEqual(["message", "message"]);
});
