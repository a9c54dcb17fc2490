import { agentTool, createChat, memoryStore, workflow } from "askback";
import { createAgentServer } from "askback/server";
import { expect, test, vi } from "vitest";
import {
  agentWith,
  call,
  calls,
  fakeClock,
  mortal,
  openChat,
  say,
  spyTool,
  start,
  strictModel,
} from "../support/chats";

const managers = { group: "managers" };
const refund = calls(call("refund", { amount: 90 }));

async function asked(needsApproval, steps = [refund, say("Done")], own?) {
  fakeClock();
  const tools = { refund: spyTool({ needsApproval }) };
  const agents = [own ?? agentWith(strictModel(steps), { tools })];
  const authorize = ({ headers }) => {
    const id = headers.get("x-user");
    return { id, groups: id.startsWith("m") ? ["managers"] : [] };
  };
  const server = createAgentServer({
    basePath: "/",
    agents,
    store: memoryStore(),
    authorize,
    onError() {},
    limits: { tickMs: null },
  });
  const chat = server.chat({ userId: "ann", chatId: "c" });
  const [question] = await start(chat, "Refund my order");
  async function as(user, answer?) {
    const init = { method: "POST", headers: { "x-user": user }, body: JSON.stringify({ answer }) };
    const { status } = await server.fetch(
      new Request(`http://localhost/questions/${question.id}/answer`, init),
    );
    await chat.settled();
    return status;
  }
  return { chat, question, as, ran: tools.refund.execute };
}

test("whoever a small refund escalated to cannot edit it into one that would never reach them", async () => {
  const { as, ran } = await asked(({ amount }) => ({
    assignee: managers,
    escalate: { afterMs: 1000, to: { user: amount > 100 ? "cfo" : "intern" } },
  }));
  await vi.advanceTimersByTimeAsync(1000);
  await as("intern", { input: { amount: 1_000_000 } });
  expect(ran).not.toHaveBeenCalled();
});

test("a repeated background call opens no second approval when the rule quotes the message", async () => {
  const rule = (_input, { request }) => ({ assignee: managers, background: true, reason: request });
  const { chat } = await asked(rule, [refund, say("It waits"), refund, say("It still waits")]);
  expect(await start(chat, "Any news?")).toHaveLength(1);
});

test("an escalation never leaves too few people to approve", async () => {
  const { as, ran } = await asked({
    assignee: managers,
    approvals: 2,
    escalate: { afterMs: 1000, to: { user: "cfo" } },
  });
  await vi.advanceTimersByTimeAsync(1000);
  expect([await as("cfo"), await as("max"), await as("mia"), await as("cfo")]).toEqual([404, 200, 404, 200]);
  expect(ran).toHaveBeenCalledOnce();
});

test("the words that go with a vote on a review reach the workflow", async () => {
  const flow = workflow({
    name: "flow",
    execute: async (_input, { confirm }) =>
      JSON.stringify(await confirm("ok", "Publish?", { assignee: managers, approvals: 2 })),
  });
  const { as, chat } = await asked(true, [], flow);
  await as("max", { feedback: "Only without the price" });
  await as("mia");
  expect(JSON.parse(chat.getState().lastRun.text).feedback).toBe("Only without the price");
});

test("Always allow is not offered on a question that escalates", async () => {
  const { question } = await asked({ remember: true, escalate: { afterMs: 1000, to: managers } });
  expect(question.remember).toBeUndefined();
});

test.each([false, null])("escalate: %s means none, and leaves the deadline working", async (escalate) => {
  const { chat } = await asked({ assignee: managers, timeoutMs: 1000, escalate });
  await vi.advanceTimersByTimeAsync(1000);
  expect((await chat.settled()).pending).toEqual([]);
});

test("a model cannot keep reopening a background approval that keeps expiring", async () => {
  const { chat } = await asked({ background: true, timeoutMs: 1000 }, [
    refund,
    say("It waits"),
    refund,
    say("No luck"),
  ]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await chat.settled()).toMatchObject({ pending: [], lastRun: { text: "No luck" } });
});

const policy = { assignee: managers, selfApproval: false };
test.each([
  [
    "a confirm",
    (pay) =>
      workflow({
        name: "w",
        execute: async (_, { confirm, step }) => (await confirm("ok", "Pay?", policy), step("pay", pay)),
      }),
  ],
  [
    "an agentTool's approval",
    (pay) => {
      const flow = workflow({ name: "w", execute: (_, { step }) => step("pay", pay) });
      const tools = { refund: agentTool(flow, { description: "Refunds.", needsApproval: policy }) };
      return agentWith(strictModel([calls(call("refund", { request: "90" }))]), { tools });
    },
  ],
])("the requester alone cannot repeat an interrupted step that followed %s", async (_, build) => {
  fakeClock();
  const store = memoryStore();
  const doomed = mortal(store);
  const agent = build(() => (doomed.die(), "paid"));
  const [{ id }] = await start(createChat({ id: "chat", userId: "ann", agent, store: doomed.store }));
  const server = createAgentServer({
    basePath: "/",
    agents: [],
    store,
    authorize: () => ({ id: "max", groups: ["managers"] }),
    limits: { tickMs: null },
  });
  await server.fetch(new Request(`http://localhost/questions/${id}/answer`, { method: "POST" }));
  await vi.advanceTimersByTimeAsync(1);
  const settled = openChat({ userId: "ann", groups: ["managers"], agent, store }).settled();
  await vi.advanceTimersByTimeAsync(30_000);
  expect((await settled).pending).toMatchObject([{ interrupted: true, ...policy, canAnswer: false }]);
});
