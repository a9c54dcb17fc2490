import { memoryStore } from "askback";
import { postgresStore } from "askback/postgres";
import { sqliteStore } from "askback/sqlite";
import { describe, expect, test, vi } from "vitest";
import { describePostgres } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { company, moveableClock, serve } from "./support";

const open = (options = {}) => serve([], {}, { authorize: company, ...options });
const managers = { group: "managers" };
const deploy = { kind: "approval", text: "Deploy?", tool: "deploy", input: { v: 1 }, assignee: managers };
const login = {
  text: "Sign in",
  schema: { type: "object", properties: { password: { type: "string", format: "password" } } },
};
const inboxOf = async (app, user) => (await app.get("/inbox", user)).body.questions;

describe("server.openQuestion", () => {
  test("outlives its server, and a channel tells of its close", async () => {
    const deliver = vi.fn(async () => {});
    const options = { store: memoryStore(), channels: [{ name: "pager", deliver }] };
    const first = open(options);
    const asking = { userId: "cron", name: "Nightly", key: "k", question: deploy };
    const question = await first.server.openQuestion(asking);
    expect(question).toMatchObject({
      status: "pending",
      expiresAt: null,
      requestedBy: { id: "cron", name: "Nightly" },
    });
    await first.server.close();

    const app = open(options);
    expect(await inboxOf(app, "mia")).toMatchObject([{ question }]);
    expect((await app.post(`/questions/${question.id}/answer`, {}, "mia")).status).toBe(200);
    const closed = { id: question.id, status: "answered", closedBy: "mia" };
    expect(await app.server.getQuestion(question.id)).toMatchObject(closed);
    expect(await app.server.openQuestion(asking)).toMatchObject(closed);
    await expect.poll(() => deliver.mock.calls.map(([event]) => event.type)).toEqual(["opened", "closed"]);
    expect(await app.server.getQuestion("unknown")).toBeUndefined();
  });

  test("a key is one user's, and fits one question, whatever happened to it since", async () => {
    const pass = moveableClock();
    const { server, post } = open();
    const question = {
      ...deploy,
      input: { a: 1, b: 2 },
      approvals: 2,
      escalate: { afterMs: 10, to: { user: "ceo" } },
    };
    const { id } = await server.openQuestion({ userId: "cron", key: "k", question, timeoutMs: 100 });
    await post(`/questions/${id}/answer`, {}, "mia");
    pass(10);
    const again = {
      userId: "cron",
      key: "k",
      question: { ...question, input: { b: 2, a: 1 } },
      timeoutMs: 90,
    };
    expect(await server.openQuestion(again)).toMatchObject({ id, assignee: { user: "ceo" } });
    expect((await server.openQuestion({ ...again, userId: "other" })).id).not.toBe(id);
    for (const change of [
      { input: { a: 1 } },
      { assignee: { group: "interns" } },
      { approvals: 3 },
      { meta: 1 },
    ]) {
      const reused = server.openQuestion({ ...again, question: { ...question, ...change } });
      await expect(reused).rejects.toMatchObject({ code: "key_reused" });
    }
    pass(90);
    expect((await server.getQuestion(id)).status).toBe("timed_out");
  });

  test("only the asking code gets a secret", async () => {
    const app = open({ secretKey: "a key that is long enough for this test" });
    const asking = { userId: "ann", key: "k", question: login };
    const { id } = await app.server.openQuestion(asking);
    const replies = [
      await app.post(`/questions/${id}/answer`, { answer: { password: "hunter2" } }),
      await app.get(`/questions/${id}`),
      await app.store.read(await app.store.locate(id), 0),
    ];
    expect(JSON.stringify(replies)).not.toContain("hunter2");
    expect((await app.server.getQuestion(id)).answer).toEqual({ password: "hunter2" });
    expect((await app.server.openQuestion(asking)).answer).toEqual({ password: "hunter2" });

    const chat = app.server.chat({ userId: "ann", chatId: "c" });
    chat.on("question", (asked) => void chat.answer(asked.id, { password: "hunter2" }));
    const inChat = await chat.ask(login);
    expect((await app.server.getQuestion(inChat.id)).answer.password).toBe("••••••••");
  });

  test("is in no chat list, and no chat route reaches it", async () => {
    const app = open();
    const { id } = await app.server.openQuestion({ userId: "ann", key: "order 7", question: "Which size?" });
    const [{ chatId }] = await inboxOf(app, "ann");
    expect(chatId).not.toContain("order");
    expect((await app.get("/chats")).body.chats).toEqual([]);
    const posts = ["cancel", "pause", "resume", "retry"].map((verb) => ["POST", `/${verb}`]);
    for (const [method, path, body] of [
      ["GET", ""],
      ["GET", "/events?once"],
      ["DELETE", ""],
      ["POST", "/messages", { text: "Hi" }],
      ["POST", "/agent", { name: "assistant" }],
      ["POST", "/title", { title: "Mine" }],
      ...posts,
    ]) {
      expect((await app.raw(method, `/chat/${encodeURIComponent(chatId)}${path}`, { body })).status).toBe(
        404,
      );
    }
    expect(() => app.server.chat({ userId: "ann", chatId })).toThrow("askback's own");
    expect((await app.server.getQuestion(id)).status).toBe("pending");
  });

  test("purge counts from its close, eraseUser takes it while pending, and its key is then free", async () => {
    const pass = moveableClock();
    const { server, post } = open();
    const asking = { userId: "ann", key: "k", question: "Which size?" };
    const { id } = await server.openQuestion(asking);
    pass(1000);
    expect(await server.purge({ before: Date.now() })).toEqual({ chats: 0 });
    await post(`/questions/${id}/answer`, { answer: "M" });
    expect(await server.purge({ before: Date.now() })).toEqual({ chats: 0 });
    expect(await server.purge({ before: Date.now() + 1 })).toEqual({ chats: 1 });
    expect(await server.getQuestion(id)).toBeUndefined();

    const next = await server.openQuestion({ ...asking, question: "Which colour?" });
    expect(await server.eraseUser("ann")).toEqual({ chats: 1 });
    expect(await server.getQuestion(next.id)).toBeUndefined();
  });
});

describe("POST /questions", () => {
  test("needs canAsk, and answers 201, 200 or 409", async () => {
    const app = open();
    const body = { key: "k", question: deploy };
    expect(await app.post("/questions", body)).toMatchObject({
      status: 403,
      body: { error: { code: "forbidden" } },
    });
    const created = await app.post("/questions", body, "bot");
    expect(created).toMatchObject({
      status: 201,
      body: { question: { status: "pending", canAnswer: false } },
    });
    expect(await app.post("/questions", body, "bot")).toEqual({ ...created, status: 200 });
    const reused = await app.post("/questions", { key: "k", question: "Other?" }, "bot");
    expect(reused).toMatchObject({ status: 409, body: { error: { code: "key_reused" } } });

    const withdrawn = await app.post(`/questions/${created.body.question.id}/withdraw`, undefined, "bot");
    expect(withdrawn.body.question).toMatchObject({ status: "cancelled", withdrawn: true });
  });

  test.each(["approval", "review", "checkpoint"])("the asker cannot pass their own %s", async (kind) => {
    const app = open();
    const claims = { selfApproval: true, requestedBy: { id: "ceo" }, status: "answered", agentPath: ["x"] };
    const { question } = (
      await app.post("/questions", { key: "k", question: { ...deploy, kind, ...claims } }, "bot")
    ).body;
    expect(question).toMatchObject({
      status: "pending",
      agentPath: [],
      requestedBy: { id: "bot", name: "BOT" },
    });
    expect(await inboxOf(app, "bot")).toEqual([]);
    expect((await app.post(`/questions/${question.id}/answer`, {}, "bot")).status).toBe(403);
    expect((await app.post(`/questions/${question.id}/answer`, {}, "mia")).status).toBe(200);
  });

  test("takes null for what is absent", async () => {
    const question = { text: "Size?", assignee: null, escalate: null, choices: null, schema: null };
    const { body } = await open().post("/questions", { key: "k", question, timeoutMs: null }, "bot");
    expect(body.question).toMatchObject({ kind: "ask", choices: [], expiresAt: null });
  });

  const form = (properties) => ({ text: "Fill in", schema: { type: "object", properties } });
  const text = { type: "string" };
  test.each([
    [400, "needs an assignee", { question: { ...deploy, assignee: undefined } }],
    [400, "Only the requester", { question: { ...deploy, assignee: { user: "bot" } } }],
    [400, "fewer people", { question: { ...deploy, assignee: { user: "mia" }, approvals: 2 } }],
    [400, "A secret", { question: login }],
    [400, "needs text", { question: " " }],
    [400, "no question of kind", { question: { text: "Hm?", kind: "poll" } }],
    [400, "multiple", { question: { text: "Hm?", multiple: "yes" } }],
    [400, "plan", { question: { ...deploy, kind: "review", plan: { phases: 1 } } }],
    [400, "question", { question: undefined }],
    [400, "not blank", { key: "" }],
    [400, "timeoutMs", { timeoutMs: 0 }],
    [400, "userId", { userId: "mia" }],
    [413, "limits.idLength", { key: "k".repeat(257) }],
    [413, "limits.choices", { question: { text: "Hm?", choices: ["a", "b", "c"] } }],
    [413, "limits.choices", { question: form({ size: { ...text, enum: ["a", "b", "c"] } }) }],
    [413, "limits.fields", { question: form({ a: text, b: text, c: text }) }],
  ])("refuses with %i, says %j, and leaves the key free", async (status, words, change) => {
    const app = open({ limits: { choices: 2, fields: 2 } });
    const good = { key: "k", question: { text: "Hm?", choices: ["a", "b"] } };
    const refusal = await app.post("/questions", { ...good, ...change }, "bot");
    expect([refusal.status, refusal.body.error.message]).toEqual([status, expect.stringContaining(words)]);
    expect((await app.post("/questions", good, "bot")).status).toBe(201);
  });
});

async function raceOnOneKey(openStore) {
  const apps = [open({ store: openStore() }), open({ store: openStore() })];
  // The second round starts from a tombstone.
  for (let round = 0; round < 2; round++) {
    const posts = [...apps, ...apps, ...apps].map((app) =>
      app.post("/questions", { key: "k", question: deploy }, "bot"),
    );
    const replies = await Promise.all(posts);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 201]);
    expect(new Set(replies.map(({ body }) => body.question.id)).size).toBe(1);
    expect(await inboxOf(apps[0], "mia")).toHaveLength(1);
    await apps[0].server.eraseUser("bot");
  }
}

test("servers that race on one key open one question, in SQLite", async () => {
  const path = scratchFile("chats.db");
  await raceOnOneKey(() => sqliteStore(path));
});

describePostgres("PostgreSQL", (postgres) =>
  test("servers that race on one key open one question", async () => {
    const url = await postgres.fresh();
    await raceOnOneKey(() => postgresStore(url));
  }),
);
