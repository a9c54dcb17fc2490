import { createChat, memoryStore, workflow } from "askback";
import { createAgentServer } from "askback/server";
import { describe, expect, test, vi } from "vitest";
import {
  agentWith,
  call,
  calls,
  fakeClock,
  lastResults,
  mortal,
  openChat,
  say,
  spyTool,
  start,
  strictModel,
} from "../support/chats";

const managers = { group: "managers" };
const refund = calls(call("refund", { amount: 90 }));

/** Ann's chat, in which a scripted model asks for a refund. Everyone but Dora, the director, is a manager. */
async function asked(needsApproval, { execute, groups = ["managers"] } = {}) {
  const store = memoryStore();
  const tools = { refund: spyTool({ needsApproval, execute }) };
  const model = strictModel([refund, say("Done"), say("Next")]);
  const agent = agentWith(model, { tools });
  const onError = vi.fn();
  const chat = openChat({ store, agent, userId: "ann", groups, onError });
  const [question] = await start(chat);
  const authorize = ({ headers }) => {
    const id = headers.get("x-user");
    return { id, groups: [id === "dora" ? "directors" : "managers"] };
  };
  const server = createAgentServer({ basePath: "/", agents: [], store, authorize, limits: { tickMs: null } });
  async function as(user, verb = "answer", body = {}, id = chat.getState().pending[0]?.id ?? question.id) {
    const init = { method: "POST", headers: { "x-user": user }, body: JSON.stringify(body) };
    const response = await server.fetch(new Request(`http://localhost/questions/${id}/${verb}`, init));
    await chat.settled();
    return response.status;
  }
  return {
    chat,
    store,
    agent,
    model,
    question,
    as,
    server,
    onError,
    ran: tools.refund.execute,
    now: () => chat.getState().pending[0],
  };
}

describe("approvals", () => {
  test("it takes that many different people, not the requester, and the tool learns who", async () => {
    const { question, as, ran, now, chat } = await asked({ assignee: managers, approvals: 2 });
    expect(question).toMatchObject({
      approvals: { needed: 2, by: [] },
      selfApproval: false,
      editable: false,
      canAnswer: false,
      requestedBy: { id: "ann" },
    });
    expect([await as("ann"), await as("max"), await as("max"), await as("dora")]).toEqual([
      403, 200, 403, 404,
    ]);
    expect(now()).toMatchObject({
      status: "pending",
      approvals: { by: [{ id: "max", at: expect.any(Number) }] },
    });
    await chat.send("Hurry");
    expect([now().id, ran.mock.calls]).toEqual([question.id, []]);
    await as("mia");
    expect(ran).toHaveBeenCalledExactlyOnceWith(
      { amount: 90 },
      expect.objectContaining({ approvedBy: ["max", "mia"] }),
    );
  });

  test("one rejection closes it, also from someone who had approved", async () => {
    const { as, ran, model } = await asked({ assignee: managers, approvals: 3 });
    expect([
      await as("max"),
      await as("mia"),
      await as("max", "decline", { feedback: "On second thoughts" }),
    ]).toEqual([200, 200, 200]);
    expect([ran.mock.calls, lastResults(model)[0]]).toEqual([
      [],
      expect.stringContaining("On second thoughts"),
    ]);
  });

  test("with selfApproval, the requester counts once, and their own view says so", async () => {
    const { as, now } = await asked({ assignee: managers, approvals: 2, selfApproval: true });
    expect(now().canAnswer).toBeUndefined();
    expect([await as("ann"), await as("ann"), now().canAnswer]).toEqual([200, 403, false]);
  });

  test.each([
    { approvals: 2 },
    { approvals: 2, assignee: { user: "max" } },
    { selfApproval: false },
    { selfApproval: false, assignee: { user: "ann" } },
    { approvals: 1.5, assignee: managers },
    { assignee: { group: undefined } },
  ])("%j could never be met, so the call is refused and that is reported", async (needsApproval) => {
    const { question, ran, model, onError } = await asked(needsApproval);
    expect([question, ran.mock.calls, lastResults(model)[0]]).toEqual([
      undefined,
      [],
      expect.stringMatching(/^Not run/),
    ]);
    expect(onError).toHaveBeenCalledOnce();
  });

  test("an edit that needs more people is asked anew with no votes, and one that needs fewer is not let off", async () => {
    const rule = ({ amount }) => ({
      assignee: managers,
      approvals: amount > 100 ? 2 : 1,
      selfApproval: amount < 10,
    });
    const { as, now, ran } = await asked(rule);
    await as("max", "answer", { answer: { input: { amount: 900 } } });
    expect(now()).toMatchObject({ input: { amount: 900 }, approvals: { needed: 2, by: [] } });
    expect([await as("max"), ran.mock.calls.length, await as("mia"), ran.mock.calls.length]).toEqual([
      200, 0, 200, 1,
    ]);
  });

  test("an older server's laxer rule does not hand a waiting approval to the requester", async () => {
    const { chat, store, question, as } = await asked({ assignee: managers, approvals: 2 });
    await as("max");
    await chat.close();
    const tools = { refund: spyTool({ needsApproval: { text: "Refund?" } }) };
    const old = openChat({ store, userId: "ann", agent: agentWith(strictModel([]), { tools }) });
    await old.pause();
    await old.resume();
    const [again] = (await old.settled()).pending;
    expect(again).toMatchObject({
      text: "Refund?",
      assignee: managers,
      approvals: { needed: 2 },
      canAnswer: false,
    });
    expect(again.id).not.toBe(question.id);
  });

  test("an interrupted call needs the same people again", async () => {
    fakeClock();
    const { chat, store, agent, as, ran, now } = await asked({ assignee: managers, approvals: 2 });
    await chat.pause();
    await as("max");
    await as("mia");
    await chat.close();
    const doomed = mortal(store);
    ran.mockImplementationOnce(doomed.die);
    await createChat({ id: "chat", userId: "ann", agent, store: doomed.store }).resume();
    await vi.advanceTimersByTimeAsync(30_000);
    await chat.settled();
    expect(now()).toMatchObject({
      interrupted: true,
      assignee: managers,
      approvals: { needed: 2, by: [] },
      selfApproval: false,
    });
    expect([await as("max"), ran.mock.calls.length, await as("mia"), ran.mock.calls.length]).toEqual([
      200, 1, 200, 2,
    ]);
  });
});

test("a question reminds once, then moves with its id and its votes, and asks nothing again", async () => {
  fakeClock();
  const escalate = { afterMs: 2000, to: { group: "directors" } };
  const { chat, question, as, now, ran, server } = await asked({
    assignee: managers,
    approvals: 2,
    remindAfterMs: 1000,
    escalate,
  });
  await as("max");
  await chat.close();
  vi.setSystemTime(question.askedAt + 1000);
  await server.tick();
  vi.setSystemTime(question.askedAt + 2500);
  await server.tick();
  vi.setSystemTime(question.askedAt + 9000);
  await chat.settled();
  expect(now()).toMatchObject({
    id: question.id,
    assignee: escalate.to,
    remindedAt: question.askedAt + 1000,
    escalatedAt: question.askedAt + 2500,
  });
  expect([await as("mia"), await as("max", "decline"), await as("dora")]).toEqual([404, 403, 200]);
  expect(ran.mock.calls).toMatchObject([[{}, { approvedBy: ["max", "dora"] }]]);
});

test("an escalation to the requester's own group opens it to them only if selfApproval allows", async () => {
  fakeClock();
  for (const selfApproval of [true, false]) {
    const { now, as } = await asked({
      assignee: { user: "dora" },
      selfApproval,
      escalate: { afterMs: 1000, to: managers },
    });
    expect(now().canAnswer).toBe(false);
    await vi.advanceTimersByTimeAsync(1000);
    expect([now().canAnswer, await as("ann")]).toEqual([selfApproval, selfApproval ? 200 : 403]);
  }
});

test("the owner withdraws an assigned request: nothing runs, the model is told, and the queue goes on", async () => {
  const { chat, question, as, ran, model } = await asked({ assignee: managers }, { groups: [] });
  await chat.send("Never mind");
  expect(await chat.withdraw(question.id)).toMatchObject({
    ok: true,
    question: { status: "cancelled", withdrawn: true },
  });
  expect([await as("max"), ran.mock.calls]).toEqual([409, []]);
  expect([lastResults(model), chat.getState().lastRun.text]).toEqual([
    ["Not run. The user withdrew the request."],
    "Next",
  ]);

  const own = await asked(true);
  expect(await own.chat.withdraw(own.question.id)).toMatchObject({ reason: "forbidden" });
});

test("a workflow's confirm takes a policy, and code cannot ask what nobody could approve", async () => {
  const agent = workflow({
    name: "w",
    execute: async (_, { confirm }) =>
      void (await confirm("ok", "Publish?", { assignee: managers, approvals: 2 })),
  });
  const chat = openChat({ agent, userId: "ann", store: memoryStore() });
  expect(await start(chat)).toMatchObject([{ kind: "review", approvals: { needed: 2 }, canAnswer: false }]);
  await expect(chat.ask({ kind: "review", text: "Publish?", selfApproval: false })).rejects.toThrow(
    "Only the requester",
  );
  await expect(chat.ask({ text: "Name?", approvals: 2 })).rejects.toThrow("only to what needs a yes");
});
