import { memoryStore, workflow } from "askback";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  agentWith,
  answer,
  ask,
  call,
  calls,
  fakeClock,
  openChat,
  say,
  setUp,
  spyTool,
  start,
  statuses,
  strictModel,
} from "../support/chats";
import { approval, scripted, statusesOf } from "../support/external";
import { serve } from "../server/support";

test("the questions of one model step share a batch, and the next step's have another", async () => {
  const tools = { pay: spyTool({ needsApproval: true }) };
  const steps = [calls(ask("A?"), ask("B?")), calls(call("pay", { n: 1 }), call("pay", { n: 2 }))];
  const { chat } = setUp(steps, { tools });
  const questions = await start(chat);
  await answer(chat, questions[0], "a");
  const { pending: approvals } = await answer(chat, questions[1], "b");

  const batches = [...questions, ...approvals].map(({ batch }) => batch);
  expect(batches).toEqual([expect.any(String), batches[0], expect.any(String), batches[2]]);
  expect(batches[0]).not.toBe(batches[2]);
});

test("the interrupts of one external turn share a batch, and the next turn's have another", async () => {
  const { agent } = scripted([
    { interrupts: [approval("a"), { id: "b", question: "Name?" }] },
    { interrupts: [approval("c")] },
  ]);
  const chat = openChat({ agent });
  const [first, second] = await start(chat);
  await answer(chat, first);
  const [third] = (await answer(chat, second, "Ann")).pending;
  expect([first.batch, third.batch]).toEqual([expect.any(String), expect.any(String)]);
  expect([second.batch === first.batch, third.batch === first.batch]).toEqual([true, false]);
});

test("a deploy that changes an approval's meta and looks asks nothing again, and no model gets the meta", async () => {
  const model = strictModel([calls(call("pay")), say("Paid"), say("Again")]);
  const store = memoryStore();
  const before = spyTool({ needsApproval: { meta: { row: "meta-1" } } });
  const first = openChat({ store, agent: agentWith(model, { tools: { pay: before } }) });
  const [question] = await start(first);
  expect(question.meta).toEqual({ row: "meta-1" });
  await first.close();

  const looks = { meta: { row: "meta-2" }, tone: "danger", approveLabel: "Pay now" };
  const after = spyTool({ title: "Payment", needsApproval: looks });
  const chat = openChat({ store, agent: agentWith(model, { tools: { pay: after } }) });
  await answer(chat, question);
  await chat.run("And now?");
  expect(statuses(chat)).toEqual(["answered"]);
  expect(after.execute).toHaveBeenCalledOnce();
  expect(JSON.stringify(model.requests)).not.toContain("meta-");
});

test("a deploy that changes a workflow question's header and meta asks nothing again", async () => {
  const store = memoryStore();
  const version = (marks) =>
    workflow({
      name: "flow",
      execute: async (_, context) => (await context.ask("city", { text: "City?", ...marks })).answer,
    });
  const first = openChat({ store, agent: version({}) });
  const [question] = await start(first);
  await first.close();

  const chat = openChat({ store, agent: version({ header: "City", meta: { map: true } }) });
  expect((await answer(chat, question, "Lisbon")).lastRun).toMatchObject({ text: "Lisbon" });
  expect(statuses(chat)).toEqual(["answered"]);
});

test("an interrupt times out at its notAfter, however often it is extended", async () => {
  fakeClock();
  const interrupt = { id: "a", question: "Name?", timeoutMs: 1000, notAfter: Date.now() + 1500 };
  const { agent, turns } = scripted([{ interrupts: [interrupt] }, { text: "Too late" }]);
  const chat = openChat({ agent });
  const [question] = await start(chat);
  await vi.advanceTimersByTimeAsync(900);
  expect((await chat.extend(question.id)).question.expiresAt).toBe(interrupt.notAfter);
  await vi.advanceTimersByTimeAsync(601);
  await chat.settled();
  expect(statusesOf(turns[1])).toEqual(["timed_out"]);
});

test.each([
  ["DELETE", (app) => app.request("DELETE", "/chat/c")],
  ["eraseUser", (app) => app.server.eraseUser("ann")],
])("after %s, an external agent has no state and a new thread", async (_, erase) => {
  const { agent, turns } = scripted(Array(3).fill({ text: "ok", state: "kept" }));
  const app = serve([], {}, { agents: [agent] });
  await app.start();
  await app.start();
  await erase(app);
  await app.start();
  expect(turns.map(({ state }) => state)).toEqual([undefined, "kept", undefined]);
  expect(turns.map(({ threadId }) => threadId === turns[0].threadId)).toEqual([true, true, false]);
});

test("secrets that are stored without a key cause one warning", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const chat = openChat({});
  chat.on("question", ({ id }) => void chat.answer(id, { key: "hunter2" }));
  const schema = { type: "object", properties: { key: { type: "string", format: "password" } } };
  await chat.ask({ text: "Key?", schema });
  await chat.ask({ text: "And the other?", schema });
  expect(warn.mock.calls).toEqual([[expect.stringContaining("secretKey")]]);
});
