import { chain, createChat, memoryStore } from "askback";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import {
  agentWith,
  answer,
  ask,
  call,
  calls,
  fakeClock,
  itemsOf,
  lastResults,
  mortal,
  openChat,
  say,
  setUp,
  spyTool,
  start,
  strictModel,
} from "../support/chats";

const managers = { group: "managers" };
const refund = (amount) => calls(call("refund", { amount }));

describe("a rule that throws", () => {
  test("refuses a call that was not asked about, tells the model, and is reported once", async () => {
    const onError = vi.fn();
    const tools = { refund: spyTool({ needsApproval: () => Promise.reject(new Error("Lookup down")) }) };
    const { chat, model } = setUp([refund(90), say("Sorry")], { tools }, { onError });
    expect(await start(chat)).toEqual([]);
    expect(lastResults(model)[0]).toMatch(/^Not run: the rule/);
    expect(tools.refund.execute).not.toHaveBeenCalled();
    expect(onError).toHaveBeenCalledExactlyOnceWith(
      new Error("Lookup down"),
      expect.objectContaining({ source: "rule", chatId: "chat" }),
    );
  });

  test("refuses an edit", async () => {
    const needsApproval = ({ amount, currency = "USD" }) => ({
      assignee: amount * { USD: [1] }[currency][0] > 50 ? managers : undefined,
    });
    const tools = { refund: spyTool({ needsApproval }) };
    const { chat, model } = setUp([refund(10), say("Sorry")], { tools }, { onError() {} });
    const { pending } = await answer(chat, (await start(chat))[0], {
      input: { amount: 9000, currency: "eur" },
    });
    expect(pending).toEqual([]);
    expect(tools.refund.execute).not.toHaveBeenCalled();
    expect(lastResults(model)[0]).toContain("Not run: the rule");
  });

  test.each([
    ["leaves a recorded question standing", {}, 1],
    [
      "does not stretch that question to an input that a deploy changed",
      { currency: z.string().default("BTC") },
      0,
    ],
  ])("%s", async (_, added, runs) => {
    const before = {
      refund: spyTool({ needsApproval: { assignee: managers, tone: "danger", reason: "Large" } }),
    };
    const { chat, store } = setUp([refund(90)], { tools: before });
    const [question] = await start(chat);
    await chat.close();
    const tools = {
      refund: spyTool({
        input: z.looseObject(added),
        needsApproval: () => Promise.reject(new Error("Down")),
      }),
    };
    const next = openChat({
      store,
      agent: agentWith(strictModel([say("Done")]), { tools }),
      groups: ["managers"],
      onError() {},
    });
    expect((await answer(next, question)).pending).toEqual([]);
    expect(tools.refund.execute).toHaveBeenCalledTimes(runs);
  });
});

describe("during a deploy", () => {
  /** A new server asks for an approval and goes; an old one takes the answer. */
  async function answeredByOld(old) {
    fakeClock();
    const tools = { refund: spyTool({ needsApproval: true }) };
    const { chat, store, agent } = setUp([refund(5), say("Refunded")], { name: "guest", tools });
    const [question] = await start(chat);
    await chat.close();
    const model = strictModel([]);
    const oldChat = openChat({ store, agent: agentWith(model, old) });
    await oldChat.answer(question.id);
    await vi.advanceTimersByTimeAsync(59_000);
    expect([oldChat.getState().status, model.requests]).toEqual(["running", []]);
    return { oldChat, store, agent, tools };
  }
  const adminTools = { refund: spyTool() };
  const lacking = [
    ["agent", { name: "admin", tools: adminTools }, "unknown_agent"],
    ["approved tool", { name: "guest" }, "unknown_tool"],
  ];

  test.each(lacking)("a server that lacks the run's %s leaves it to one that has it", async (_, old) => {
    const { store, agent, tools } = await answeredByOld(old);
    expect((await openChat({ store, agent }).settled()).lastRun.text).toBe("Refunded");
    expect(tools.refund.execute).toHaveBeenCalledOnce();
    expect(adminTools.refund.execute).not.toHaveBeenCalled();
  });

  test.each(lacking)(
    "if none has the %s, it fails after 60 s, and the yes outlives that",
    async (_, old, code) => {
      const { oldChat, store, agent, tools } = await answeredByOld(old);
      await vi.advanceTimersByTimeAsync(1000);
      expect((await oldChat.settled()).lastRun.error.code).toBe(code);
      await oldChat.close();
      const restored = openChat({ store, agent });
      await restored.retry();
      expect((await restored.settled()).lastRun.text).toBe("Refunded");
      expect(tools.refund.execute).toHaveBeenCalledOnce();
    },
  );

  test("formerNames and new titles keep a nested yes, and ask nothing again", async () => {
    const store = memoryStore();
    const tools = { refund: spyTool({ needsApproval: true }) };
    const first = openChat({
      store,
      agent: chain({
        name: "desk",
        sequence: [agentWith(strictModel([refund(5)]), { name: "clerk", tools })],
      }),
    });
    const [question] = await start(first);
    await first.close();
    const renamed = {
      name: "teller",
      title: "Teller",
      formerNames: ["clerk"],
      tools: { refund: { ...tools.refund, title: "Refund" } },
    };
    const agent = chain({
      name: "counter",
      formerNames: ["desk"],
      sequence: [agentWith(strictModel([say("Done")]), renamed)],
    });
    const chat = openChat({ store, agent });
    expect((await answer(chat, question)).lastRun.text).toBe("Done");
    expect(itemsOf(chat, "tool")).toMatchObject([
      { title: "Refund", agentTitles: ["counter", "Teller"], status: "done" },
    ]);
  });

  test("a former name that is another agent's is refused", () => {
    const agents = [
      agentWith(strictModel([])),
      agentWith(strictModel([]), { name: "b", formerNames: ["assistant"] }),
    ];
    expect(() => createChat({ agents })).toThrow('two agents named "assistant"');
  });
});

test.each(["a readOnly tool", "a model call"])(
  "%s that kills its process fails the run after three deaths, and can be retried",
  async (culprit) => {
    fakeClock();
    const store = memoryStore();
    let current;
    let deaths = 0;
    let isMended = false;
    const crash = () => isMended || (deaths++, current.die(), new Promise(() => {}));
    const tools = {
      look: spyTool({ readOnly: true, execute: () => culprit === "a readOnly tool" && crash() }),
    };
    const model = strictModel(async ({ messages }) => {
      if (messages.length === 1) return calls(call("look"));
      if (culprit === "a model call") await crash();
      return say("Done");
    });
    const agent = agentWith(model, { tools });
    const boot = () => {
      current = mortal(store);
      return createChat({ id: "chat", agent, store: current.store });
    };
    await boot().send("Go");
    let chat;
    for (let round = 0; round < 6; round++) {
      await vi.advanceTimersByTimeAsync(31_000);
      if (!chat?.getState().lastRun) (chat = boot()).subscribe(() => {});
    }
    expect([deaths, chat.getState().lastRun.error.code]).toEqual([3, "too_many_attempts"]);
    isMended = true;
    await chat.retry();
    expect((await chat.settled()).lastRun.text).toBe("Done");
  },
);

test("a message cannot take an id that one of a run's items will get", async () => {
  const { chat } = setUp([calls(ask("Name?"))]);
  await start(chat);
  const { id } = chat.getState().activeRun;
  for (const taken of [`${id}/1`, `${id}:unattended`]) {
    await expect(chat.send("Hi", { id: taken })).rejects.toMatchObject({ code: "bad_request" });
  }
  await chat.cancel();
  await expect(chat.send("Hi", { id: "orders/1" })).resolves.toBeUndefined();
});

test.each([
  ["a step", '"opened"', calls(ask("Name?"))],
  ["the run's ending", '"completed"', say("Done")],
])("a write of %s that can never succeed fails the run", async (_, marker, reply) => {
  const inner = memoryStore();
  const refusal = Object.assign(new Error("Too large"), { permanent: true });
  const write = (key, change) =>
    JSON.stringify(change.events).includes(marker) ? Promise.reject(refusal) : inner.write(key, change);
  const { chat } = setUp([reply], {}, { store: { ...inner, write }, onError() {} });
  await start(chat);
  expect(chat.getState().lastRun.error).toMatchObject({ code: "store_failed", retryable: false });
});

test("a second checkpoint counts all the calls so far", async () => {
  const { chat } = setUp(() => calls(call("work")), {
    tools: { work: spyTool() },
    pauseAfter: { toolCalls: 5 },
  });
  const { pending } = await answer(chat, (await start(chat))[0]);
  expect(pending).toMatchObject([{ toolCalls: 10, text: expect.stringContaining("10 tool calls") }]);
});

test("onError hears once of a tool's throw and of a failed run, and its own throw harms nothing", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  const onError = vi.fn(() => Promise.reject(new Error("Reporter down")));
  const tools = { work: spyTool({ execute: () => Promise.reject(new Error("No disk")) }) };
  const { chat } = setUp(
    [calls(call("work")), calls(ask("Again?")), new Error("Overloaded")],
    { tools },
    { onError, userId: "ann" },
  );
  const { lastRun } = await answer(chat, (await start(chat))[0], "Yes");
  const where = { chatId: "chat", userId: "ann", runId: lastRun.id };
  expect(onError.mock.calls).toEqual([
    [new Error("No disk"), { source: "tool", ...where }],
    [new Error("Overloaded"), { source: "run", ...where }],
  ]);
  expect(logged).toHaveBeenCalledTimes(2);
  logged.mockRestore();
});
