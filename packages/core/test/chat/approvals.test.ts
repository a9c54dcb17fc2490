import { createChat, memoryStore, workflow } from "askback";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import {
  agentWith,
  answer,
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
  statuses,
  strictModel,
} from "../support/chats";

const input = z.object({ amount: z.number().refine((n) => n !== 13, "Unlucky") });
const pay = calls(call("pay", { amount: 5 }));
const payTool = (options = {}) => spyTool({ input, needsApproval: true, ...options });

test("the tool runs once, after a yes, with what was shown", async () => {
  const tools = { pay: payTool() };
  const { chat } = setUp([pay, say("Paid")], { tools }, { userId: "ann", context: { plan: "team" } });
  await chat.send("Go", { page: "/billing" });
  const [question] = (await chat.settled()).pending;
  expect(question).toMatchObject({
    kind: "approval",
    tool: "pay",
    input: { amount: 5 },
    expiresAt: null,
    editable: true,
  });
  expect(tools.pay.execute).not.toHaveBeenCalled();
  await answer(chat, question);
  const info = { chatId: "chat", userId: "ann", context: { plan: "team" }, page: "/billing" };
  expect(tools.pay.execute).toHaveBeenCalledExactlyOnceWith({ amount: 5 }, expect.objectContaining(info));
  expect(itemsOf(chat, "question")[0].question.closedBy).toBe("ann");
  expect(JSON.stringify(chat.getState())).not.toContain("team");
});

test.each([
  ["a rejection", (chat, id) => chat.decline(id, "Too much"), "Too much"],
  ["a typed yes", (chat) => chat.send("yes"), "User replied in the chat instead: yes"],
  ["expiry", () => vi.advanceTimersByTimeAsync(1000), "timed out"],
])("%s does not pass it", async (_, close, told) => {
  fakeClock();
  const tools = { pay: payTool({ needsApproval: { timeoutMs: 1000 } }) };
  const { chat, model } = setUp([pay, say("Not paid")], { tools });
  await close(chat, (await start(chat))[0].id);
  await chat.settled();
  expect(tools.pay.execute).not.toHaveBeenCalled();
  expect(lastResults(model)[0]).toContain(told);
});

test("of an approval and a rejection at once, one wins and the other is told which", async () => {
  const tools = { pay: payTool() };
  const { chat, store, agent } = setUp([pay, say("Done")], { tools });
  const [{ id }] = await start(chat);
  const results = await Promise.all([chat.answer(id), openChat({ agent, store }).decline(id)]);
  await chat.settled();
  expect(results.filter(({ ok }) => ok)).toHaveLength(1);
  expect(results[0].question).toEqual(results[1].question);
  expect(tools.pay.execute).toHaveBeenCalledTimes(results[0].ok ? 1 : 0);
});

test("an edit is validated by the tool's own schema, and the model is told", async () => {
  const tools = { pay: payTool() };
  const { chat, model } = setUp([pay, say("Paid")], { tools });
  const [question] = await start(chat);
  const refused = await chat.answer(question.id, { input: { amount: 13 } });
  expect(refused).toMatchObject({ reason: "invalid", issues: [{ path: ["amount"], message: "Unlucky" }] });
  await answer(chat, question, { input: { amount: 2 } });
  expect(tools.pay.execute.mock.calls[0][0]).toEqual({ amount: 2 });
  expect(lastResults(model)).toEqual(['The user changed the input to {"amount":2}.\nok']);
});

test("inside a custom workflow an edit is checked by JSON Schema, then by the tool's schema", async () => {
  const tools = { pay: payTool() };
  const model = strictModel([pay, say("Not paid")]);
  const payer = agentWith(model, { tools });
  const chat = openChat({
    agent: workflow({ name: "w", execute: (text, { run }) => run("pay", payer, text) }),
  });
  const [question] = await start(chat);
  expect(await chat.answer(question.id, { input: { amount: "x" } })).toMatchObject({
    issues: [{ path: ["amount"] }],
  });
  await answer(chat, question, { input: { amount: 13 } });
  expect(tools.pay.execute).not.toHaveBeenCalled();
  expect(lastResults(model)[0]).toContain("Unlucky");
});

test.each([
  ["returns nothing", () => {}, 1],
  ["says false", async ({ amount }) => amount > 10, 0],
])("a needsApproval that %s asks as often as it should", async (_, needsApproval, asked) => {
  const { chat } = setUp([pay, say("Done")], { tools: { pay: payTool({ needsApproval }) } });
  expect(await start(chat)).toHaveLength(asked);
});

test("cut-off arguments run nothing", async () => {
  const tools = {
    pay: payTool({
      input: z.object({ amount: z.number().optional() }),
      needsApproval: ({ amount }) => amount > 1,
    }),
  };
  const { chat, model } = setUp([calls(call("pay", '{"amount": 50')), say("Sorry")], { tools });
  await start(chat);
  expect(tools.pay.execute).not.toHaveBeenCalled();
  expect(lastResults(model)[0]).toContain("not a whole JSON object");
});

test("a rejected call is refused without asking, until the person next writes", async () => {
  const { chat, model } = setUp([pay, pay, say("Fine"), pay], { tools: { pay: payTool() } });
  await chat.decline((await start(chat))[0].id);
  await chat.settled();
  expect(statuses(chat)).toEqual(["declined"]);
  expect(lastResults(model)[1]).toContain("just rejected");
  expect(await start(chat, "Do it after all")).toHaveLength(1);
});

async function deploy(before, after) {
  const { chat, store } = setUp([pay], { tools: { pay: payTool(before) } });
  const [question] = await start(chat);
  await chat.close();
  const tools = { pay: payTool(after) };
  return {
    question,
    tools,
    chat: openChat({ store, agent: agentWith(strictModel([say("Done")]), { tools }) }),
  };
}

test.each([
  ["a new default", { input: input.extend({ currency: z.string().default("EUR") }) }],
  ["another payee", { needsApproval: { text: "Pay Initech?" } }],
  ["an assignee", { needsApproval: { assignee: { group: "managers" } } }],
])("a yes does not carry over a deploy with %s", async (_, change) => {
  const { chat, question, tools } = await deploy({}, change);
  expect((await answer(chat, question)).pending).toHaveLength(1);
  expect(tools.pay.execute).not.toHaveBeenCalled();
});

test("a no stands after a deploy that needs no approval", async () => {
  const { chat, question, tools } = await deploy({}, { needsApproval: false });
  await chat.decline(question.id);
  expect((await chat.settled()).lastRun.status).toBe("completed");
  expect(tools.pay.execute).not.toHaveBeenCalled();
});

test("a default that is new on every pass runs as it was shown", async () => {
  let next = 0;
  const tools = { pay: payTool({ input: input.extend({ ref: z.number().default(() => next++) }) }) };
  const { chat } = setUp([pay, say("Paid")], { tools });
  const [question] = await start(chat);
  await answer(chat, question);
  expect(tools.pay.execute.mock.calls.map(([given]) => given)).toEqual([question.input]);
});

test("only the assignee may answer, and a message from the owner is queued", async () => {
  const tools = { pay: payTool({ needsApproval: { assignee: { group: "managers" } } }) };
  const { chat } = setUp([pay], { tools }, { userId: "ann" });
  const [question] = await start(chat);
  expect(question.canAnswer).toBe(false);
  expect(await chat.answer(question.id)).toMatchObject({ reason: "forbidden" });
  await chat.send("Hurry");
  expect(statuses(chat)).toEqual(["pending"]);
  expect(itemsOf(chat, "message").at(-1).state).toBe("queued");
});

test.each([
  [false, (chat, id) => chat.answer(id), 2, "ok"],
  [false, (chat, id) => chat.decline(id, "It went through"), 1, /may have happened.*It went through/],
  [true, undefined, 2, "ok"],
])(
  "a call whose process died, with readOnly %s, starts again only when allowed",
  async (readOnly, decide, starts, told) => {
    fakeClock();
    const store = memoryStore();
    const doomed = mortal(store);
    const tools = { pay: spyTool({ readOnly }) };
    tools.pay.execute.mockImplementationOnce(doomed.die);
    const model = strictModel([pay, say("Done")]);
    const agent = agentWith(model, { tools });
    await createChat({ id: "chat", agent, store: doomed.store }).send("Go");
    const chat = openChat({ agent, store });
    const settled = chat.settled();
    await vi.advanceTimersByTimeAsync(30_000);
    const { pending } = await settled;
    expect(pending).toMatchObject(decide ? [{ kind: "approval", interrupted: true }] : []);
    await decide?.(chat, pending[0].id);
    await chat.settled();
    expect(tools.pay.execute).toHaveBeenCalledTimes(starts);
    expect(new Set(tools.pay.execute.mock.calls.map(([, { callId }]) => callId)).size).toBe(1);
    expect(lastResults(model)[0]).toMatch(told);
  },
);

test("an input that its schema would transform again cannot be edited", async () => {
  const tools = {
    pay: payTool({ input: z.object({ amount: z.number().transform((euros) => euros * 100) }) }),
  };
  const { chat } = setUp([pay, say("Paid")], { tools });
  const [question] = await start(chat);
  expect(question).toMatchObject({ input: { amount: 500 }, editable: false });
  await answer(chat, question);
  expect(tools.pay.execute.mock.calls[0][0]).toEqual({ amount: 500 });
});

test.each([
  [
    "makes it someone else's to approve",
    { needsApproval: ({ amount }) => ({ assignee: amount > 100 ? { group: "managers" } : undefined }) },
    { assignee: { group: "managers" }, input: { amount: 999 } },
  ],
  [
    "the schema changes",
    { input: z.object({ amount: z.number().transform((n) => Math.min(n, 50)) }) },
    { input: { amount: 50 } },
  ],
])("an edit that %s is asked about again", async (_, options, asked) => {
  const tools = { pay: payTool(options) };
  const { chat } = setUp([pay], { tools });
  const { pending } = await answer(chat, (await start(chat))[0], { input: { amount: 999 } });
  expect(pending).toMatchObject([{ ...asked, editable: false }]);
  expect(tools.pay.execute).not.toHaveBeenCalled();
});

test("an input that JSON cannot hold is shown as the model sent it", async () => {
  const tools = { pay: payTool({ input: z.object({ amount: z.coerce.bigint() }) }) };
  const { chat } = setUp([pay, say("Paid")], { tools });
  const [question] = await start(chat);
  expect(question.input).toEqual({ amount: 5 });
  await answer(chat, question);
  expect(tools.pay.execute.mock.calls[0][0]).toEqual({ amount: 5n });
});
