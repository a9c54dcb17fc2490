import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { tokensOf, trimToFit } from "#core/agent/trim";
import { toValidRequest } from "#core/agent/request";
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

const overflow = () =>
  Object.assign(new Error("Too long."), { code: "provider_request", contextOverflow: true });

/** A scripted model that refuses a request of more than 4,000 characters. */
function small(reply) {
  const accepted = [];
  const model = strictModel((request) => {
    if (request.messages.reduce((sum, { text }) => sum + text.length, 0) > 4000) return overflow();
    accepted.push(request);
    return reply(request);
  });
  return { model, accepted };
}
const options = (more) => ({ humanInput: false, pauseAfter: false, ...more });

test.each([
  ["past maxTokens", { maxTokens: 900 }, 12],
  ["after an overflow", {}, expect.any(Number)],
])(
  "%s the oldest exchanges are left out, both sides are told, and the transcript keeps them",
  async (_, history, requestCount) => {
    const { model, accepted } = small(() => say("ok"));
    const chat = openChat({ agent: agentWith(model, options({ history })) });
    for (let n = 0; n < 12; n++) expect((await chat.run(`${n} ${"x".repeat(500)}`)).status).toBe("completed");
    const { messages, instructions } = accepted.at(-1);
    expect(messages.map(({ text }) => text.split(" ")[0]).slice(-3)).toEqual(["10", "ok", "11"]);
    expect([messages[0].text.startsWith("0 "), instructions]).toEqual([
      false,
      expect.stringContaining("left out"),
    ]);
    expect([itemsOf(chat, "message").length, model.requests.length]).toEqual([24, requestCount]);
    // Once, and not again at each message.
    expect(itemsOf(chat, "notice").map(({ code }) => code)).toEqual(["history_trimmed"]);
  },
);

test("one huge result is cut, in its own run and in the next", async () => {
  const { model, accepted } = small(({ messages }) =>
    messages.at(-1).text === "Read it" ? calls(call("read")) : say("ok"),
  );
  const tools = { read: spyTool({ execute: () => `Title. ${"x".repeat(1_000_000)}` }) };
  const chat = openChat({ agent: agentWith(model, options({ tools, history: {} })) });
  for (const text of ["Read it", "Thanks"]) {
    expect((await chat.run(text)).status).toBe("completed");
    expect(accepted.at(-1).messages[2].text).toMatch(/^Title\. x+\n\[The rest of this result was cut/);
  }
  expect(itemsOf(chat, "tool")[0].output).toHaveLength(1_000_007);
  expect(itemsOf(chat, "notice").map(({ text }) => text.slice(0, 9))).toEqual(["This work", "This chat"]);
});

test("one long run goes on, with its message and its latest turns", async () => {
  let n = 0;
  const { model, accepted } = small(() => (n < 30 ? calls(call("read")) : say("Done")));
  const tools = { read: spyTool({ execute: () => `${++n} ${"x".repeat(300)}` }) };
  expect(
    (await openChat({ agent: agentWith(model, options({ tools, history: {} })) }).run("Read all")).text,
  ).toBe("Done");
  const { messages } = accepted.at(-1);
  expect([messages[0].text, messages.at(-1).text.slice(0, 3)]).toEqual(["Read all", "30 "]);
});

test.each([
  ["without history, an overflow names that option", undefined, /^Too long\. .*history/],
  ["a message that can never fit fails at once", {}, /^Too long\.$/],
])("%s", async (_, history, message) => {
  const { model } = small(() => say("ok"));
  const { error } = await openChat({ agent: agentWith(model, options({ history })) }).run("x".repeat(5000));
  expect([error, model.requests.length]).toMatchObject([
    { code: "provider_request", message: expect.stringMatching(message) },
    1,
  ]);
});

test("however a conversation is trimmed, the request is valid and fits", () => {
  let id = 0;
  const turn = (sizes) => {
    const toolCalls = sizes.map(() => ({ id: `c${id++}`, name: "t", arguments: "{}" }));
    const results = toolCalls.map((made, i) => ({
      role: "tool",
      callId: made.id,
      name: "t",
      text: "語x".repeat(sizes[i]),
    }));
    return [{ role: "assistant", text: "", toolCalls }, ...results];
  };
  const run = fc.array(fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 3 }), {
    maxLength: 4,
  });
  const messagesOf = (turns) => [{ role: "user", text: "Go" }, ...turns.flatMap(turn)];
  const property = fc.property(
    fc.array(run, { maxLength: 4 }),
    run,
    fc.integer({ min: 500, max: 9000 }),
    (earlier, current, maxTokens) => {
      const { request } = trimToFit(
        {
          instructions: "",
          tools: [],
          earlier: { messages: earlier.flatMap(messagesOf), isPartial: false },
          current: messagesOf(current),
        },
        maxTokens,
      );
      expectValid(toValidRequest(request));
      expect(tokensOf(request)).toBeLessThanOrEqual(maxTokens);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the model and the tools can depend on the run, and the model is told the run", async () => {
  const paid = strictModel([calls(call("export")), say("Exported")]);
  const free = strictModel([calls(call("export")), say("Sorry")]);
  const generate = vi.spyOn(paid, "generate");
  const exporter = spyTool({ needsApproval: true });
  const agent = agentWith(async ({ context }) => (context.plan === "team" ? paid : free), {
    tools: async ({ context }) => (context.plan === "team" ? { export: exporter } : {}),
  });
  const team = openChat({ agent, userId: "ann", context: { plan: "team" } });
  expect((await answer(team, (await start(team))[0])).lastRun.text).toBe("Exported");
  expect(generate.mock.calls[0][1].run).toMatchObject({ userId: "ann", request: "Go" });
  await start(openChat({ agent, context: { plan: "free" } }));
  expect([lastResults(free)[0], exporter.execute.mock.calls.length]).toEqual([
    expect.stringContaining("no tool named"),
    1,
  ]);
});

test("a function that gives something else fails the run with the remedy", async () => {
  const { chat } = setUp([], { model: () => ({ doStream() {} }) });
  expect((await chat.run("Go")).error.message).toContain("aiSdkModel");
});
