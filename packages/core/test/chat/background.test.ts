import { chain, memoryStore } from "askback";
import { expect, test, vi } from "vitest";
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
  openChat,
  say,
  spyTool,
  start,
  strictModel,
} from "../support/chats";

const refund = calls(call("refund", { amount: 90 }));
const lastText = (model) => model.requests.at(-1).messages.at(-1).text;

/** A chat whose first run has ended, with a refund waiting in the background. */
async function waiting(steps, rule = {}, chatOptions = {}) {
  const needsApproval = vi.fn(() => ({ background: true, ...rule }));
  const tools = { refund: spyTool({ needsApproval, execute: () => "Paid 90" }), work: spyTool() };
  const model = strictModel([refund, say("I have asked."), ...steps]);
  const agents = [agentWith(model, { tools }), agentWith(model, { name: "other" })];
  const store = memoryStore();
  const chat = openChat({
    agents,
    store,
    userId: "ann",
    context: { plan: "team" },
    onError() {},
    ...chatOptions,
  });
  await chat.send("Refund me", { page: "/orders" });
  const { pending, lastRun } = await chat.settled();
  expect([pending, lastRun]).toMatchObject([[{ background: true }], { status: "completed" }]);
  return {
    chat,
    store,
    agents,
    model,
    tools,
    needsApproval,
    question: pending[0],
    firstRun: lastRun.id,
    ran: tools.refund.execute,
  };
}

test("the chat goes on, and after a restart a yes makes the call as it was and tells the model in a new message", async () => {
  const { chat, store, agents, model, question, firstRun, ran } = await waiting([
    say("Open at nine."),
    say("It is paid."),
    say("Bye"),
  ]);
  expect(lastResults(model)[0]).toContain("waits for approval");
  expect((await chat.run("When do you open?")).text).toBe("Open at nine.");
  await chat.close();

  const next = openChat({ agents, store, userId: "ann", context: { plan: "other" } });
  expect((await answer(next, question)).lastRun.text).toBe("It is paid.");
  const callId = `${firstRun}_${model.requests[1].messages[1].toolCalls[0].id}`;
  const context = {
    callId,
    context: { plan: "team" },
    page: "/orders",
    request: "Refund me",
    approvedBy: ["ann"],
  };
  expect(ran.mock.calls).toMatchObject([[{ amount: 90 }, context]]);
  expect(model.requests.at(-1).messages.at(-1)).toMatchObject({
    role: "user",
    text: expect.stringMatching(/refund.*Paid 90$/s),
  });
  expect(itemsOf(next, "tool")).toMatchObject([{ status: "done" }]);

  const told = model.requests.at(-1).messages;
  await next.run("Thanks");
  expect(model.requests.at(-1).messages.slice(0, told.length)).toEqual(told);
  expect(lastResults(model)).toHaveLength(1);
});

test.each([
  ["a rejection", (chat, id) => chat.decline(id, "Too late"), "Feedback: Too late"],
  ["a withdrawal", (chat, id) => chat.withdraw(id), "withdrew"],
  ["its deadline", () => vi.advanceTimersByTimeAsync(1000), "timed out"],
])("after %s nothing runs, and the model is told", async (_, close, told) => {
  fakeClock();
  const { chat, model, question, ran } = await waiting([say("Sorry")], { timeoutMs: 1000 });
  await close(chat, question.id);
  await chat.settled();
  expect([ran.mock.calls, lastText(model)]).toEqual([[], expect.stringContaining(told)]);
});

test("a model that repeats the call opens no second approval, neither while it waits nor after a no", async () => {
  const { chat, question, model } = await waiting([refund, say("It waits."), refund, say("Sorry")]);
  expect(await start(chat, "Any news?")).toEqual([question]);
  await chat.decline(question.id);
  expect([(await chat.settled()).pending, lastResults(model).at(-1)]).toEqual([
    [],
    expect.stringContaining("just rejected"),
  ]);
});

test.each([
  ["a cancel", async (chat) => chat.cancel()],
  ["a failure of the run before it", async (_, slow) => slow.resolve(new Error("Down"))],
])("neither a full queue nor %s drops or holds an approved call", async (_, endRun) => {
  const slow = deferred();
  const { chat, model, question, ran } = await waiting(
    [() => slow.promise, say("Paid"), say("Later")],
    {},
    { limits: { queuedMessages: 1 } },
  );
  await chat.send("Busy");
  await expect.poll(() => model.requests).toHaveLength(3);
  await chat.send("Queued");
  await chat.answer(question.id);
  expect(ran).not.toHaveBeenCalled();
  await endRun(chat, slow);
  await expect.poll(() => ran.mock.calls).toHaveLength(1);
});

test("a cancel leaves the question open, and does not stop a follow-up that owes its call", async () => {
  const { chat, question, ran, needsApproval } = await waiting([calls(ask("Name?")), say("Paid")]);
  await start(chat, "Hello");
  await chat.cancel();
  expect(chat.getState().pending).toEqual([question]);
  const rule = deferred();
  needsApproval.mockReturnValueOnce(rule.promise);
  await chat.answer(question.id);
  await chat.cancel();
  rule.resolve({ background: true });
  await chat.settled();
  expect(ran).toHaveBeenCalledOnce();
});

test("a switch of agent cancels it with no run, and the next agent knows", async () => {
  const { chat, model, question, ran } = await waiting([say("Hello")]);
  await chat.switchAgent("other");
  expect(await chat.answer(question.id)).toMatchObject({ reason: "closed" });
  await chat.run("Hi");
  expect([ran.mock.calls, lastResults(model)[0]]).toEqual([[], expect.stringContaining("later cancelled")]);
});

test("the rule is checked again: a stricter one asks anew, in the background too", async () => {
  const { chat, question, needsApproval, ran } = await waiting(
    [say("It waits again."), say("Paid")],
    {},
    { groups: ["managers"] },
  );
  needsApproval.mockReturnValue({ background: true, assignee: { group: "managers" } });
  const { pending, activeRun } = await answer(chat, question);
  expect([pending, activeRun, ran.mock.calls]).toMatchObject([
    [{ background: true, assignee: { group: "managers" } }],
    undefined,
    [],
  ]);
  await answer(chat, pending[0]);
  expect(ran).toHaveBeenCalledOnce();
});

test("an edit that is asked anew runs as edited", async () => {
  const { chat, question, needsApproval, ran, model } = await waiting(
    [say("It waits again."), say("Paid")],
    {},
    { groups: ["managers"] },
  );
  needsApproval.mockImplementation(({ amount }) => ({
    background: true,
    assignee: amount > 100 ? { group: "managers" } : undefined,
  }));
  const { pending } = await answer(chat, question, { input: { amount: 900 } });
  expect(pending).toMatchObject([{ background: true, input: { amount: 900 } }]);
  await answer(chat, pending[0]);
  expect([ran.mock.calls.map(([input]) => input), lastText(model)]).toEqual([
    [{ amount: 900 }],
    expect.stringContaining('changed the input to {"amount":900}'),
  ]);
});

test("in a nested agent it blocks as any approval does", async () => {
  const tools = { refund: spyTool({ needsApproval: { background: true } }) };
  const chat = openChat({
    agent: chain({ name: "w", sequence: [agentWith(strictModel([refund, say("Paid")]), { tools })] }),
  });
  const [question] = await start(chat);
  expect([question.background, chat.getState().activeRun.working]).toEqual([undefined, false]);
  expect((await answer(chat, question)).lastRun.text).toBe("Paid");
});

test("once the call has started, a cancel ends it as it does any other", async () => {
  const { chat, question, ran } = await waiting([]);
  ran.mockReturnValue(new Promise(() => {}));
  await chat.answer(question.id);
  await expect.poll(() => ran.mock.calls).toHaveLength(1);
  await chat.cancel();
  expect([chat.getState().lastRun.status, itemsOf(chat, "tool")[0].status]).toEqual([
    "cancelled",
    "interrupted",
  ]);
});
