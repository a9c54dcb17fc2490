import { createChat, memoryStore } from "askback";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import {
  agentWith,
  answer,
  ask,
  call,
  calls,
  deferred,
  fakeClock,
  itemsOf,
  lastResults,
  mortal,
  openChat,
  say,
  setUp,
  spyTool,
  start,
  statuses,
  strictModel,
} from "../support/chats";

const database = calls(ask("Which database?", { choices: ["Postgres", "SQLite"], allowFreeform: false }));

describe("the five endings", () => {
  test.each([
    ["answered", (chat, id) => chat.answer(id, "Postgres"), "User answered: Postgres"],
    ["declined", (chat, id) => chat.decline(id), "User declined to answer."],
    ["declined", (chat, id) => chat.decline(id, "You pick"), "User declined to answer. You pick"],
    ["timed_out", () => vi.advanceTimersByTimeAsync(300_000), "No response from user (timed out)"],
    ["superseded", (chat) => chat.send("MySQL"), "User replied in the chat instead: MySQL"],
    [
      "cancelled",
      (chat) => chat.cancel().then(() => chat.send("Again")),
      "Cancelled before the user answered.",
    ],
  ])("%s reaches the model", async (status, close, told) => {
    fakeClock();
    const { chat, model } = setUp([database, say("Done")]);
    const [question] = await start(chat);
    expect(chat.getState().status).toBe("waiting");
    expect(question).toMatchObject({ agentPath: ["assistant"], expiresAt: question.askedAt + 300_000 });
    await close(chat, question.id);
    expect(await chat.settled()).toMatchObject({
      status: "idle",
      lastRun: { status: "completed", text: "Done" },
    });
    expect(statuses(chat)).toEqual([status]);
    expect(lastResults(model)).toEqual([told]);
    expect(await chat.answer(question.id, "SQLite")).toMatchObject({
      ok: false,
      reason: "closed",
      question: { status },
    });
  });
});

test("an answer that does not fit leaves the question open", async () => {
  const { chat } = setUp([database]);
  const [question] = await start(chat);
  for (const value of ["Oracle", " ", undefined, ["Postgres"], {}]) {
    expect(await chat.answer(question.id, value)).toMatchObject({ ok: false, reason: "invalid" });
  }
  expect(await chat.answer("nope", "Postgres")).toEqual({ ok: false, reason: "unknown" });
  expect(chat.getState().pending).toEqual([question]);
});

test("extend starts the deadline again, and a late answer is refused before any timer fires", async () => {
  fakeClock();
  const { chat } = setUp([database, say("Done")]);
  const [question] = await start(chat);
  await vi.advanceTimersByTimeAsync(200_000);
  expect((await chat.extend(question.id)).question.expiresAt).toBe(Date.now() + 300_000);
  await vi.advanceTimersByTimeAsync(299_999);
  expect(statuses(chat)).toEqual(["pending"]);
  vi.setSystemTime(Date.now() + 1);
  expect(await chat.answer(question.id, "SQLite")).toMatchObject({
    reason: "closed",
    question: { status: "timed_out" },
  });
});

test("three questions answered out of order reach their own calls, in one request", async () => {
  const { chat, model } = setUp([
    calls(ask("A?"), ask("B?"), ask("C?", { choices: ["x", "y"], multiple: true })),
    say("Done"),
  ]);
  const [a, b, c] = await start(chat);
  await answer(chat, c, ["x", "y"]);
  await answer(chat, a, "one");
  expect(model.requests).toHaveLength(1);
  await answer(chat, b, "two");
  expect(model.requests).toHaveLength(2);
  expect(lastResults(model)).toEqual([
    "User answered: one",
    "User answered: two",
    'User answered: ["x","y"]',
  ]);
});

test("answering an old card changes nothing", async () => {
  const { chat } = setUp([calls(ask("Name?")), calls(ask("Name?"))]);
  const [old] = await start(chat);
  const state = await answer(chat, old, "a");
  expect((await chat.answer(old.id, "b")).question.answer).toBe("a");
  expect(await chat.settled()).toBe(state);
  expect(state.pending[0].id).not.toBe(old.id);
});

test("only readOnly calls run beside a question", async () => {
  const tools = { send_email: spyTool(), look: spyTool({ readOnly: true }) };
  const { chat, model } = setUp([calls(call("send_email"), ask("To whom?"), call("look")), say("Done")], {
    tools,
  });
  await answer(chat, (await start(chat))[0], "Sales");
  expect(tools.send_email.execute).not.toHaveBeenCalled();
  expect(lastResults(model)).toEqual([
    expect.stringContaining("Call it again"),
    "User answered: Sales",
    "ok",
  ]);
});

test.each([
  [true, undefined, true],
  [undefined, () => "x", true],
  [undefined, undefined, false],
  [false, () => "x", false],
])("humanInput %s with onAskUser %s offers ask_user: %s", async (humanInput, onAskUser, offered) => {
  const { chat, model } = setUp([say("Hi")], { humanInput });
  chat.onAskUser = onAskUser;
  await start(chat);
  expect(model.requests[0].tools.some(({ name }) => name === "ask_user")).toBe(offered);
});

test("a question outlives a restart and a deploy that renames the agent and turns asking off", async () => {
  const { chat, store } = setUp([database]);
  const [question] = await start(chat);
  await chat.close();
  const model = strictModel([say("Done")]);
  const next = openChat({
    store,
    agent: agentWith(model, { name: "helper", formerNames: ["assistant"], humanInput: false }),
  });
  const seen = vi.fn();
  next.on("question", seen);
  expect((await next.settled()).pending).toEqual([question]);
  expect(seen).toHaveBeenCalledExactlyOnceWith(question);
  expect((await answer(next, question, "SQLite")).lastRun.status).toBe("completed");
  expect(lastResults(model)).toEqual(["User answered: SQLite"]);
});

describe("onAskUser", () => {
  test("gets questions one at a time, and null or a throw declines", async () => {
    const first = deferred();
    const replies = [() => first.promise, () => null, () => Promise.reject(new Error("no"))];
    const onAskUser = vi.fn(() => replies.shift()());
    const { chat, model } = setUp(
      [calls(ask("A?", { choices: ["x", "y"] }), ask("B?"), ask("C?")), say("Done")],
      {},
      { onAskUser },
    );
    const run = chat.run("Go");
    await expect.poll(() => chat.getState().pending).toHaveLength(3);
    expect(onAskUser).toHaveBeenCalledExactlyOnceWith("A?", expect.objectContaining({ choices: ["x", "y"] }));
    first.resolve("y");
    expect((await run).status).toBe("completed");
    expect(lastResults(model)).toEqual([
      "User answered: y",
      "User declined to answer.",
      "User declined to answer.",
    ]);
  });

  test("its signal aborts when the question closes elsewhere", async () => {
    const onAskUser = vi.fn(() => new Promise(() => {}));
    const { chat } = setUp([database, say("Done")], {}, { onAskUser });
    const [question] = await start(chat);
    const { signal } = onAskUser.mock.calls[0][1];
    expect(signal.aborted).toBe(false);
    await answer(chat, question, "SQLite");
    expect(signal.aborted).toBe(true);
  });
});

describe("with nobody to answer", () => {
  const gated = () => {
    const tools = { pay: spyTool({ needsApproval: true }) };
    const model = strictModel([calls(call("pay")), say("Done")]);
    return { tools, model, agent: agentWith(model, { tools }) };
  };

  test.each([
    [{ unattended: true }, []],
    [{}, ["unattended"]],
  ])("run with %o asks nothing and refuses approvals", async (options, notices) => {
    const { tools, model, agent } = gated();
    const chat = openChat({ agent, ...options });
    expect((await chat.run("Go")).status).toBe("completed");
    expect(tools.pay.execute).not.toHaveBeenCalled();
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["pay"]);
    expect(itemsOf(chat, "notice").map(({ code }) => code)).toEqual(notices);
  });

  test("a listener is somebody", async () => {
    const { tools, agent } = gated();
    const chat = openChat({ agent });
    chat.on("question", ({ id }) => chat.answer(id));
    await chat.run("Go");
    expect(tools.pay.execute).toHaveBeenCalledOnce();
  });
});

describe("code that asks", () => {
  test("gets the closed question, has no deadline, and takes a zod object", async () => {
    const chat = openChat({});
    const asked = chat.ask({ text: "Who?", schema: z.object({ age: z.int() }) });
    const [question] = (await chat.settled()).pending;
    expect(question).toMatchObject({ kind: "form", expiresAt: null, agentPath: [] });
    await chat.answer(question.id, { age: 3 });
    expect(await asked).toMatchObject({ status: "answered", answer: { age: 3 } });
  });

  test.each([
    ["cancelled", ({ controller }) => controller.abort()],
    ["cancelled", ({ chat }) => chat.cancel()],
    ["cancelled", ({ chat }) => chat.close()],
    ["superseded", ({ chat }) => chat.send("Later")],
  ])("sees %s", async (status, close) => {
    const [chat, controller] = [openChat({}), new AbortController()];
    const asked = chat.ask("Name?", { signal: controller.signal });
    await chat.settled();
    await close({ chat, controller });
    expect((await asked).status).toBe(status);
    expect((await chat.settled()).pending).toEqual([]);
  });

  test("works after a close that was not awaited, as StrictMode makes", async () => {
    const chat = openChat({});
    chat.subscribe(() => {})();
    void chat.close();
    const asked = chat.ask("Name?");
    await answer(chat, (await chat.settled()).pending[0], "Ada");
    expect((await asked).answer).toBe("Ada");
    expect(statuses(chat)).toEqual(["answered"]);
  });

  test("no clock runs while a tool's person decides", async () => {
    fakeClock();
    const tools = { pick: spyTool({ execute: async (_, { ask }) => (await ask("Which?")).answer }) };
    const { chat, model } = setUp([calls(call("pick")), say("Done")], { tools });
    const [question] = await start(chat);
    await vi.advanceTimersByTimeAsync(3_600_000);
    expect((await answer(chat, question, "This")).lastRun.status).toBe("completed");
    expect(lastResults(model)).toEqual(["This"]);
    expect(tools.pick.execute).toHaveBeenCalledOnce();
  });

  test("when its process dies the card is cancelled, and an answer in between gets a notice", async () => {
    fakeClock();
    const store = memoryStore();
    const doomed = mortal(store);
    const asker = createChat({ id: "chat", store: doomed.store });
    void asker.ask("A?");
    void asker.ask("B?");
    const [a] = (await asker.settled()).pending;
    doomed.die();
    const chat = openChat({ store });
    await answer(chat, a, "yes");
    await vi.advanceTimersByTimeAsync(30_000);
    expect(statuses(chat)).toEqual(["answered", "cancelled"]);
    expect(itemsOf(chat, "notice")).toMatchObject([{ code: "not_delivered" }]);
  });
});

test("a question that was just skipped is not asked again, until the person next writes", async () => {
  const which = calls(ask("Which?", { choices: ["a", "b"] }));
  const other = calls(ask("Which?", { choices: ["a", "c"] }));
  const { chat, model } = setUp([which, which, other, which, say("Done")]);
  const [first] = await start(chat);
  await chat.decline(first.id);
  expect((await chat.settled()).pending).toMatchObject([{ choices: [{ label: "a" }, { label: "c" }] }]);
  expect(lastResults(model)[1]).toMatch(/^User declined to answer\. They have just skipped/);
  expect(await start(chat, "Ask me the first one again")).toMatchObject([{ choices: first.choices }]);
});
