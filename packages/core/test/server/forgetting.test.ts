import { memoryStore } from "askback";
import { postgresStore } from "askback/postgres";
import { sqliteStore } from "askback/sqlite";
import Database from "libsql";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask, call, calls, deferred, say, spyTool } from "../support/chats";
import { describePostgres, sql } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { grant, step } from "../stores/writes";
import { moveableClock, serve } from "./support";

// Every id and every word of this user's has "zelda" in it, so that one search finds whatever is left.
const ZELDA = "zelda";
const DAY = 86_400_000;

/** The scripted model does what the chat's id says. */
function script({ messages }) {
  const { role, text } = messages.at(-1);
  if (role !== "user") return say("Done");
  if (text.includes("asks")) return calls(ask(`Which one? ${text}`));
  if (text.includes("works")) return calls(call("work", { text }));
  return say(`You said: ${text}`);
}

function open(store, { work = spyTool(), ...options } = {}) {
  const agentOptions = { tools: { work }, askUserTimeoutMs: null };
  return serve(script, agentOptions, { store, onError: vi.fn(), ...options });
}

const chatIdsOf = async (app, user) => (await app.get("/chats", user)).body.chats.map(({ id }) => id).sort();

/** `place` gives a way to open a store on somewhere empty, and all that is stored there, as text. */
function leavesNothing(place) {
  test("eraseUser leaves no id, content or grant, and spares other users", async () => {
    const { openStore, dump } = await place();
    const app = open(openStore());
    // More than one batch, and between them rows that stay.
    for (let n = 0; n < 30; n++)
      await Promise.all([app.start(`zelda-${n}`, ZELDA), app.start(`c${n}`, "bob")]);
    const [question] = await app.start("zelda-asks", ZELDA);
    await app.start("zelda-deleted", ZELDA);
    await app.raw("DELETE", "/chat/zelda-deleted", { user: ZELDA });
    // What DELETE left in the first release: a head under the chat's own ids.
    const events = [{ type: "erased", seq: 1 }];
    const grants = [grant("g1", { userId: ZELDA, scope: "zelda.test" }), grant("g2", { userId: "bob" })];
    await app.store.write({ userId: ZELDA, chatId: "zelda-old" }, step(1, { events, erase: true, grants }));
    expect(await dump()).toContain(ZELDA);

    expect(await app.server.eraseUser(ZELDA)).toEqual({ chats: 31 });
    expect(await dump()).not.toContain(ZELDA);
    expect((await app.post(`/questions/${question.id}/answer`, { answer: "x" }, ZELDA)).status).toBe(404);
    expect(await chatIdsOf(app, "bob")).toHaveLength(30);
    expect((await app.get("/grants", "bob")).body.grants).toHaveLength(1);
    expect(await app.server.eraseUser(ZELDA)).toEqual({ chats: 0 });
  });

  test("purge leaves nothing of old chats, and keeps recent ones, waiting ones and grants", async () => {
    const pass = moveableClock();
    const { openStore, dump } = await place();
    const app = open(openStore());
    for (let n = 0; n < 26; n++) await app.start(`zelda-${n}`, ZELDA);
    const left = { events: [{ type: "erased", seq: 1 }], erase: true, grants: [grant("g")] };
    await app.store.write({ userId: ZELDA, chatId: "zelda-old" }, step(1, left));
    await app.start("asks");
    pass(DAY);
    await app.start("recent");

    expect(await app.server.purge({ before: Date.now() })).toEqual({ chats: 26 });
    expect(await dump()).not.toContain(ZELDA);
    expect(await chatIdsOf(app, "ann")).toEqual(["asks", "recent"]);
    expect((await app.get("/grants")).body.grants).toHaveLength(1);
    await app.server.close();
  });

  test("a tool that ends late on another server brings nothing back, and the user can start afresh", async () => {
    const { openStore, dump } = await place();
    const result = deferred();
    const work = spyTool({ execute: () => result.promise });
    // It hears of no other server's write, so it still believes in its run.
    const other = open({ ...openStore(), watch: () => () => {} }, { work });
    const chat = other.server.chat({ userId: ZELDA, chatId: "zelda-works" });
    onTestFinished(chat.close);
    await chat.send("zelda works");
    await expect.poll(() => work.execute.mock.calls).toHaveLength(1);

    const app = open(openStore());
    expect(await app.server.eraseUser(ZELDA)).toEqual({ chats: 1 });
    result.resolve("zelda's result");
    await expect.poll(() => chat.getState().items).toEqual([]);
    await chat.settled();
    expect(await dump()).not.toContain(ZELDA);

    expect((await chat.run("Hello again")).text).toBe("You said: Hello again");
    expect(other.model.requests.at(-1).messages).toHaveLength(1);
    expect((await app.get("/chat/zelda-works", ZELDA)).body.items).toHaveLength(2);
  });

  test("a channel that is down hears of the close later, and no id waits for it", async () => {
    const pass = moveableClock();
    const { openStore, dump } = await place();
    const deliver = vi.fn(async () => "message-7");
    const app = open(openStore(), { channels: [{ name: "pager", deliver }] });
    const [{ id }] = await app.start("zelda-asks", ZELDA);
    await expect.poll(dump).toContain("message-7");
    deliver.mockRejectedValue(new Error("Down"));

    expect(await app.server.eraseUser(ZELDA)).toEqual({ chats: 1 });
    expect(deliver.mock.lastCall[0]).toMatchObject({ type: "closed", userId: ZELDA, question: { text: "" } });
    expect(await dump()).not.toContain(ZELDA);
    expect(await app.server.purge({ before: Date.now() + DAY })).toEqual({ chats: 0 });
    await app.server.close();

    deliver.mockClear().mockResolvedValue(undefined);
    pass(60_000);
    const next = open(openStore(), { channels: [{ name: "pager", deliver }] });
    await next.server.tick();
    const heard = deliver.mock.calls.map(([event]) => event);
    expect(heard).toMatchObject([
      { id: `${id}_closed`, ref: "message-7", question: { id, status: "cancelled" } },
    ]);
    expect(JSON.stringify(heard)).not.toContain(ZELDA);
    expect(await next.store.unusedChats(Date.now() + DAY, 9)).toEqual([]);
    await next.server.close();
  });
}

describe("in the bytes of a SQLite file", () =>
  leavesNothing(() => {
    const path = scratchFile("chats.db");
    const files = () => [path, `${path}-wal`].filter(existsSync);
    const dump = () =>
      files()
        .map((file) => readFileSync(file, "latin1"))
        .join("");
    return { openStore: () => sqliteStore(path), dump };
  }));

describePostgres("in PostgreSQL's tables", (postgres) =>
  leavesNothing(async () => {
    const url = await postgres.fresh();
    async function dump() {
      const tables = await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema");
      const selects = tables.map(({ tablename }) => `SELECT t::text FROM ${tablename} t`);
      return JSON.stringify(await sql(url, selects.join(" UNION ALL ")));
    }
    return { openStore: () => postgresStore(url), dump };
  }),
);

describe("purge leaves a chat alone", () => {
  const purgeAll = (app) => app.server.purge({ before: Date.now() + DAY });

  test("while it runs or is paused", async () => {
    const result = deferred();
    const work = spyTool({ execute: () => result.promise });
    const app = open(memoryStore(), { work });
    await app.post("/chat/c/messages", { text: "works" });
    await expect.poll(() => work.execute.mock.calls).toHaveLength(1);
    expect(await purgeAll(app)).toEqual({ chats: 0 });

    await app.post("/chat/c/pause");
    result.resolve("ok");
    expect((await app.settled()).status).toBe("paused");
    expect(await purgeAll(app)).toEqual({ chats: 0 });
    await app.post("/chat/c/resume");
    await app.settled();
    expect(await purgeAll(app)).toEqual({ chats: 1 });
  });

  test("while a message is queued behind a run that failed", async () => {
    const reply = deferred();
    const app = serve(() => reply.promise, {}, { onError() {} });
    for (const text of ["One", "Two"]) await app.post("/chat/c/messages", { text });
    await expect.poll(() => app.model.requests).toHaveLength(1);
    reply.reject(new Error("No model"));
    expect(await app.settled()).toMatchObject({ status: "idle", lastRun: { status: "failed" } });
    expect(await purgeAll(app)).toEqual({ chats: 0 });
  });

  test.each(["asks", "Hello"])("when %j is sent between the listing and the erase", async (text) => {
    const store = memoryStore();
    const other = open(store);
    await other.start("c");
    const unusedChats = vi
      .fn(async () => [])
      .mockImplementationOnce(async (...args) => {
        const listed = await store.unusedChats(...args);
        await other.post("/chat/c/messages", { text });
        await other.settled();
        return listed;
      });
    expect(await purgeAll(open({ ...store, unusedChats }))).toEqual({ chats: 0 });
    expect((await other.get("/chat/c")).body.items).toHaveLength(4);
  });

  test("when a message wins the race with the erase itself", async () => {
    const store = memoryStore();
    const other = open(store);
    await other.start("c");
    async function write(key, written) {
      if (written.erase) await other.post("/chat/c/messages", { text: "asks" });
      return store.write(key, written);
    }
    await open({ ...store, write }).server.purge({ before: Date.now() + DAY });
    expect((await other.settled()).pending).toHaveLength(1);
  });
});

test("purge reports a damaged chat and goes on, and eraseUser erases it", async () => {
  const path = scratchFile("chats.db");
  const onError = vi.fn();
  const app = open(sqliteStore(path), { onError });
  for (const chatId of ["bad", "good"]) await app.start(chatId);
  const db = new Database(path);
  db.exec("UPDATE askback_events SET event = '{' WHERE seq = 2 AND chat = 1");

  expect(await app.server.purge({ before: Date.now() + DAY })).toEqual({ chats: 1 });
  expect(onError).toHaveBeenCalledExactlyOnceWith(expect.anything(), {
    source: "store",
    userId: "ann",
    chatId: "bad",
  });
  expect(await app.server.eraseUser("ann")).toEqual({ chats: 1 });
  expect(await app.store.chatIds("ann", 9)).toEqual([]);
});

test("an open tab is emptied by eraseUser, and goes on", async () => {
  const app = open(memoryStore());
  const tab = app.connect();
  await tab.run("One");
  await app.server.eraseUser("ann");
  await expect.poll(() => tab.getState().items).toEqual([]);
  expect((await tab.run("Two")).text).toBe("You said: Two");
  expect(tab.getState().items).toHaveLength(2);
});

test("an erase that the store refuses rejects, and can be repeated", async () => {
  const store = memoryStore();
  const write = vi.fn(store.write);
  const app = open({ ...store, write });
  for (const chatId of ["a", "b"]) await app.start(chatId);
  write.mockRejectedValueOnce(new Error("Down"));
  await expect(app.server.eraseUser("ann")).rejects.toMatchObject({ code: "store_failed" });
  expect(await app.server.eraseUser("ann")).toEqual({ chats: 1 });
});

test("arguments that name nothing erase nothing", async () => {
  const app = open(memoryStore());
  await app.start();
  for (const options of [undefined, {}, { before: NaN }, { before: "2027-01-01" }, { before: new Date() }]) {
    await expect(app.server.purge(options)).rejects.toThrow("epoch milliseconds");
  }
  for (const id of [undefined, "", 7]) await expect(app.server.eraseUser(id)).rejects.toThrow("a user's id");
  expect(await chatIdsOf(app, "ann")).toEqual(["c"]);
});
