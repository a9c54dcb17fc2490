import { memoryStore } from "askback";
import { createAgentServer } from "askback/server";
import { expect, test, vi } from "vitest";
import {
  agentWith,
  call,
  calls,
  fakeClock,
  openChat,
  say,
  spyTool,
  start,
  strictModel,
} from "../support/chats";

const HOUR = 3_600_000;
const rule = {
  assignee: { group: "managers" },
  approvals: 3,
  timeoutMs: null,
  remindAfterMs: HOUR,
  escalate: { afterMs: 2 * HOUR, to: { group: "directors" } },
};

function recorder({ update = () => {}, deliver = () => "first" } = {}) {
  const heard = [];
  const noting = (method) => async (event) => {
    heard.push(event);
    return method(event);
  };
  const channel = { name: "audit", deliver: vi.fn(noting(deliver)), update: noting(update) };
  return { channel, heard, types: () => heard.map(({ type }) => type) };
}

function world() {
  fakeClock();
  const store = memoryStore();
  const model = strictModel([calls(call("refund")), say("Done")]);
  const agent = agentWith(model, { tools: { refund: spyTool({ needsApproval: rule }) } });
  const groups = ["managers", "directors"];
  function serve(...channels) {
    const server = createAgentServer({
      basePath: "/",
      agents: [agent],
      store,
      channels,
      authorize: ({ headers }) => ({ id: headers.get("x-user"), groups }),
      onError() {},
      limits: { tickMs: null },
    });
    async function pass(ms = 0) {
      await vi.advanceTimersByTimeAsync(ms);
      await server.tick();
      await vi.advanceTimersByTimeAsync(0);
    }
    async function request(method, path, user) {
      const init = { method, headers: { "x-user": user }, body: method === "POST" ? "{}" : undefined };
      expect((await server.fetch(new Request(`http://localhost${path}`, init))).ok).toBe(true);
      await pass();
    }
    async function ask() {
      const chat = server.chat({ userId: "ann", chatId: "c" });
      const [{ id }] = await start(chat);
      await chat.close();
      await pass();
      return id;
    }
    const approve = (id, user) => request("POST", `/questions/${id}/answer`, user);
    return { server, pass, request, ask, approve };
  }
  return { store, agent, serve };
}

test("update hears of each vote, the reminder and the escalation, and what it returns is the ref", async () => {
  const { channel, heard } = recorder({
    update: ({ type }) => (type === "escalation" ? "second" : undefined),
  });
  const firstRelease = { name: "old", deliver: vi.fn(async () => {}) };
  const { ask, approve, pass } = world().serve(channel, firstRelease);
  const id = await ask();
  await approve(id, "max");
  await pass(HOUR);
  await pass(HOUR);
  await approve(id, "mia");
  await approve(id, "dora");

  expect(heard.map((event) => [event.id, event.type, event.ref])).toEqual([
    [`${id}_opened`, "opened", undefined],
    [`${id}_vote_1`, "vote", "first"],
    [`${id}_reminder`, "reminder", "first"],
    [`${id}_escalation`, "escalation", "first"],
    [`${id}_vote_2`, "vote", "second"],
    [`${id}_closed`, "closed", "second"],
  ]);
  expect(heard[1]).toMatchObject({ userId: "ann", chatId: "c", voter: { id: "max" } });
  expect(heard[3]).toMatchObject({
    previousAssignee: rule.assignee,
    question: { assignee: rule.escalate.to },
  });
  for (const { deliver } of [channel, firstRelease]) {
    expect(deliver.mock.calls.map(([{ type }]) => type)).toEqual(["opened", "closed"]);
  }
});

test("an update that fails holds back what follows, and another server makes it under the same id", async () => {
  const { serve, store } = world();
  const down = recorder({ update: () => Promise.reject(new Error("Down")) });
  const first = serve(down.channel);
  const id = await first.ask();
  for (const user of ["max", "mia", "dora"]) await first.approve(id, user);
  await first.server.close();
  expect(down.heard.map((event) => event.id)).toEqual([`${id}_opened`, `${id}_vote_1`]);

  const up = recorder();
  await serve(up.channel).pass(60_000);
  expect(up.heard.map((event) => [event.id, event.voter?.id])).toEqual([
    [`${id}_vote_1`, "max"],
    [`${id}_vote_2`, "mia"],
    [`${id}_closed`, undefined],
  ]);
  expect(await store.due(Infinity, 10)).toEqual([]);
});

test("a channel that has lost its update in a deploy still hears of the close, and of nothing else", async () => {
  const { serve } = world();
  const first = serve(recorder({ update: () => Promise.reject(new Error("Down")) }).channel);
  const id = await first.ask();
  for (const user of ["max", "mia", "dora"]) await first.approve(id, user);
  await first.server.close();

  const { channel, types } = recorder();
  await serve({ ...channel, update: undefined }).pass(60_000);
  expect(types()).toEqual(["closed"]);
});

test.for([
  ["a server takes up, in order,", 0, ["opened", "reminder", "escalation", "closed"]],
  ["after three days a server drops", 73 * HOUR, []],
])("%s the updates that a createChat on its store recorded", async ([, delay, expected]) => {
  const { serve, store, agent } = world();
  const chat = openChat({ agent, store, userId: "ann" });
  const [{ id }] = await start(chat);
  await vi.advanceTimersByTimeAsync(2 * HOUR);
  await chat.withdraw(id);
  await chat.settled();
  await chat.close();

  const { channel, types } = recorder();
  const { pass } = serve(channel);
  await pass(delay);
  await pass();
  expect(types()).toEqual(expected);
  expect(await store.due(Infinity, 10)).toEqual([]);
});

test("erasing drops the updates that wait, and the close names no voter", async () => {
  const { channel, heard, types } = recorder({ update: () => Promise.reject(new Error("Down")) });
  const { ask, approve, request, pass } = world().serve(channel);
  await approve(await ask(), "maximilian");
  await request("DELETE", "/chat/c", "ann");
  await pass(HOUR);
  expect(types()).toEqual(["opened", "vote", "closed"]);
  expect(JSON.stringify(heard[2])).not.toContain("maximilian");
});
