import { describe, expect, onTestFinished, test, vi } from "vitest";
import { agentWith, ask, call, calls, say, spyTool, strictModel } from "../support/chats";
import { company, moveableClock, serve } from "./support";

const managers = { group: "managers" };

function withRefund(needsApproval) {
  const refund = spyTool({ needsApproval: { assignee: managers, ...needsApproval } });
  const script = ({ messages }) => (messages.length === 1 ? calls(call("refund")) : say("Done"));
  return { app: serve(script, { tools: { refund } }, { authorize: company }), refund };
}
const idsIn = ({ body }) => body.questions.map(({ question }) => question.id);

test("names come from authorize, and an inbox has only what its user can still decide", async () => {
  const { app, refund } = withRefund({ approvals: 2 });
  const [{ id, requestedBy }] = await app.start("c", "max");
  expect(requestedBy).toEqual({ id: "max", name: "MAX" });
  expect(idsIn(await app.get("/inbox", "max"))).toEqual([]);
  expect((await app.post(`/questions/${id}/answer`, {}, "max")).status).toBe(403);

  const vote = await app.post(`/questions/${id}/answer`, {}, "mia");
  expect(vote.body.question).toMatchObject({
    status: "pending",
    approvals: { by: [{ id: "mia", name: "MIA" }] },
  });
  expect(idsIn(await app.get("/inbox", "mia"))).toEqual([]);
  expect(idsIn(await app.get("/inbox", "bot"))).toEqual([id]);
  expect((await app.post(`/questions/${id}/answer`, {}, "mia")).status).toBe(403);
  await app.post(`/questions/${id}/answer`, {}, "bot");
  await app.settled("c", "max");
  expect(refund.execute).toHaveBeenCalledOnce();
});

describe("the inbox's pages", () => {
  const review = { kind: "review", text: "Fine?", assignee: managers, selfApproval: false };

  test("are full, however many questions between them are not the user's to decide", async () => {
    const pass = moveableClock();
    const { app } = withRefund({});
    const open = [];
    for (let n = 0; n < 24; n++) {
      const userId = n % 5 === 3 ? "ann" : "max";
      const { id } = await app.server.openQuestion({ userId, key: `k${n}`, question: review });
      if (userId === "ann") open.push(id);
      pass(1);
    }
    const first = await app.get("/inbox?limit=3", "max");
    const second = await app.get(`/inbox?limit=2&cursor=${first.body.next}`, "max");
    expect([idsIn(first), idsIn(second), second.body.next]).toEqual([
      open.slice(0, 3),
      open.slice(3),
      undefined,
    ]);
  });

  test("end after a bounded search, with a cursor that goes on from there", async () => {
    const { app } = withRefund({});
    const rows = Array.from({ length: 2500 }, (_, n) => ({
      key: { userId: n === 2499 ? "ann" : "max", chatId: "c" },
      question: { ...review, id: `q${n}`, askedAt: n, expiresAt: null, status: "pending" },
    }));
    vi.spyOn(app.store, "inbox").mockImplementation(async (_, count, [time] = [-1]) =>
      rows.slice(time + 1).slice(0, count),
    );
    const first = await app.get("/inbox", "max");
    expect(idsIn(first)).toEqual([]);
    expect(idsIn(await app.get(`/inbox?cursor=${first.body.next}`, "max"))).toEqual(["q2499"]);
  });
});

test.each([
  ["the first assignee", ["mia", "ceo"]],
  ["the next assignee", ["ceo", "mia"]],
])("with no tick, a due escalation is settled by the inbox of %s", async (_, readers) => {
  const pass = moveableClock();
  const { app } = withRefund({ remindAfterMs: 500, escalate: { afterMs: 1000, to: { user: "ceo" } } });
  const [{ id }] = await app.start();
  pass(500);
  expect(idsIn(await app.get("/inbox", "mia"))).toEqual([id]);
  pass(500);
  for (const user of readers)
    expect(idsIn(await app.get("/inbox", user))).toEqual(user === "ceo" ? [id] : []);
  expect((await app.get(`/questions/${id}`, "mia")).status).toBe(404);
});

test("a backlog of due chats does not leave an escalated question in its first inbox", async () => {
  const pass = moveableClock();
  const { app } = withRefund({ escalate: { afterMs: 1000, to: { user: "ceo" } } });
  await app.start();
  vi.spyOn(app.store, "due").mockResolvedValue([]);
  pass(1000);
  expect(idsIn(await app.get("/inbox", "mia"))).toEqual([]);
});

test.each([{}, { background: true }])("only the owner withdraws, and only once: %j", async (options) => {
  const { app, refund } = withRefund(options);
  const [{ id }] = await app.start();
  expect((await app.post(`/questions/${id}/withdraw`, undefined, "mia")).status).toBe(403);
  expect((await app.post(`/questions/${id}/withdraw`, undefined, "bob")).status).toBe(404);
  expect(await app.connect().withdraw(id)).toMatchObject({
    ok: true,
    question: { status: "cancelled", withdrawn: true },
  });
  expect((await app.post(`/questions/${id}/withdraw`)).status).toBe(409);
  expect((await app.post(`/questions/${id}/answer`, {}, "mia")).status).toBe(409);
  await app.settled();
  expect(refund.execute).not.toHaveBeenCalled();
});

test("a background approval holds off purge, and eraseUser cancels it", async () => {
  const { app, refund } = withRefund({ background: true });
  const [{ id }] = await app.start();
  expect(await app.server.purge({ before: Date.now() + 1000 })).toEqual({ chats: 0 });
  expect(await app.server.eraseUser("ann")).toEqual({ chats: 1 });
  expect((await app.post(`/questions/${id}/answer`, {}, "mia")).status).toBe(404);
  await app.server.tick();
  expect(await app.store.chatIds("ann", 9)).toEqual([]);
  expect(refund.execute).not.toHaveBeenCalled();
});

describe("authorize's agents", () => {
  function withAgents(agents) {
    const user = { id: "ann", agents };
    const fails = () => Promise.reject(new Error("No model"));
    const named = (name) => agentWith(strictModel(name === "flaky" ? fails : () => say(name)), { name });
    const options = { agents: ["admin", "support", "flaky"].map(named), authorize: () => user, onError() {} };
    return { app: serve([], {}, options), user };
  }
  const agentOf = async (app) => (await app.get("/chat/c")).body.agent;
  const FORBIDDEN = { status: 403, body: { error: { code: "forbidden" } } };

  test.each([
    ["DELETE", (app) => app.raw("DELETE", "/chat/c")],
    ["eraseUser", (app) => app.server.eraseUser("ann")],
  ])("a chat starts with the user's first, also after %s", async (_, erase) => {
    const { app } = withAgents(["support", "admin"]);
    for (let round = 0; round < 2; round++) {
      expect(await agentOf(app)).toBe("support");
      await app.start();
      expect((await app.settled()).lastRun.text).toBe("support");
      await app.post("/chat/c/agent", { name: "admin" });
      expect(await agentOf(app)).toBe("admin");
      await erase(app);
    }
  });

  test("a switch, a message and a retry are checked against the list of the moment", async () => {
    const { app, user } = withAgents(["support", "flaky"]);
    expect(await app.post("/chat/c/agent", { name: "admin" })).toMatchObject(FORBIDDEN);
    await app.post("/chat/c/agent", { name: "flaky" });
    expect(await agentOf(app)).toBe("flaky");
    await app.start();

    user.agents = ["support"];
    expect(await app.post("/chat/c/retry")).toMatchObject(FORBIDDEN);
    expect(await app.post("/chat/c/messages", { text: "Hi" })).toMatchObject(FORBIDDEN);
    user.agents = [];
    expect(await app.post("/chat/new/messages", { text: "Hi" })).toMatchObject(FORBIDDEN);
    expect((await app.get("/chat/new")).body.agent).toBe("");
  });
});

test.each([{ agents: "admin" }, { agents: null }])(
  "an authorize that gives %j lets nobody in",
  async (members) => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const app = serve([], {}, { authorize: () => ({ id: "ann", ...members }) });
    expect((await app.get("/chats")).status).toBe(500);
    expect(logged.mock.lastCall[1].message).toContain(Object.keys(members)[0]);
  },
);

test("a name that is no text is left out, and only true is a canAsk", async () => {
  const user = { id: "ann", name: { first: "Ann" }, canAsk: "false" };
  const app = serve([], {}, { authorize: () => user });
  const body = { key: "k", question: { text: "Size?", assignee: managers } };
  expect((await app.post("/questions", body)).status).toBe(403);
  user.canAsk = true;
  expect((await app.post("/questions", body)).body.question.requestedBy).toEqual({ id: "ann" });
});

test("server.chat gives its own runs a deadline and a name, and no others", async () => {
  const refund = spyTool({ needsApproval: { assignee: managers } });
  const script = ({ messages }) => calls(messages.at(-1).role === "user" ? ask("Which?") : call("refund"));
  const app = serve(script, { tools: { refund } });
  const job = app.server.chat({ userId: "ann", chatId: "c", name: "Nightly", askUserTimeoutMs: 43_200_000 });
  onTestFinished(job.close);
  const lifeOf = ({ askedAt, expiresAt }) => expiresAt - askedAt;
  await job.send("Go");
  const [question] = (await job.settled()).pending;
  expect(lifeOf(question)).toBe(43_200_000);
  await job.answer(question.id, "That one");
  expect((await job.settled()).pending).toMatchObject([{ requestedBy: { name: "Nightly" } }]);

  await job.cancel();
  expect(lifeOf((await app.start())[0])).toBe(300_000);
  expect(() => app.server.chat({ userId: "ann", chatId: "c", askUserTimeoutMs: -1 })).toThrow(
    "askUserTimeoutMs",
  );
});
