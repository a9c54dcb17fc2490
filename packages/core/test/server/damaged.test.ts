import { memoryStore } from "askback";
import { postgresStore } from "askback/postgres";
import { sqliteStore } from "askback/sqlite";
import Database from "libsql";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { damagedLog } from "#core/stores/errors";
import { call, calls, say, spyTool } from "../support/chats";
import { describePostgres, sql } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { serve } from "./support";

const IN_BAD_CHAT = "chat = (SELECT id FROM askback_chats WHERE chat_id = 'bad')";
const setEvent = (text) => `UPDATE askback_events SET event = '${text}' WHERE seq = 2 AND ${IN_BAD_CHAT}`;

beforeEach(() => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  return () => logged.mockRestore();
});

/** `place` gives an empty store, and the way to run SQL in its database. */
function damageContract(place) {
  /** Each chat waits for a manager, and a second's lead keeps them in order. */
  async function withChats(...chatIds) {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { store, run } = await place();
    const script = ({ messages }) => (messages.length === 1 ? calls(call("refund")) : say("Done"));
    const refund = spyTool({ needsApproval: { assignee: { group: "managers" }, timeoutMs: 60_000 } });
    const start = () => {
      const app = serve(script, { tools: { refund } }, { store, limits: { closeMs: 30_000 } });
      onTestFinished(() => app.server.close());
      return app;
    };
    const first = start();
    for (const chatId of chatIds) {
      await first.start(chatId);
      vi.setSystemTime(Date.now() + 1000);
    }
    await first.server.close();
    return { app: start(), run };
  }
  const inboxOf = async (app, query = "") => (await app.get(`/inbox${query}`, "boss")).body;

  test.each([
    ["an event that is cut off", setEvent('{"type":"it'), "chat_damaged"],
    ["an event that is no object", setEvent("null"), "chat_damaged"],
    ["an event that makes no sense", setEvent('{"type":"opened","seq":2}'), "internal"],
    ["leases that are cut off", "UPDATE askback_chats SET work = '{' WHERE chat_id = 'bad'", "internal"],
  ])("%s fails only its own chat, which can be deleted", async (_, damage, code) => {
    const { app, run } = await withChats("bad", "good");
    await run(damage);
    vi.setSystemTime(Date.now() + 60_000);
    await app.start("fresh");

    expect(await app.get("/chat/bad")).toMatchObject({ status: 500, body: { error: { code } } });
    await app.server.tick();
    expect((await app.settled("good")).lastRun.text).toBe("Done");
    expect((await inboxOf(app)).questions).toMatchObject([{ chatId: "fresh" }]);
    expect((await app.get("/chats")).body.chats).toHaveLength(3);
    expect((await app.raw("GET", "/chat/good/events?once")).status).toBe(200);

    expect((await app.raw("DELETE", "/chat/bad")).status).toBe(204);
    expect((await app.get("/chat/bad")).body).toMatchObject({
      status: "idle",
      agent: "assistant",
      items: [],
    });
    expect((await app.get("/chats")).body.chats).toHaveLength(2);
    expect(await app.store.due(Date.now(), 10)).toEqual([]);
    expect(await app.start("bad")).toHaveLength(1);
  });

  test("a damaged row of the inbox hides no other question", async () => {
    const { app, run } = await withChats("bad", "second", "third");
    await run(`UPDATE askback_questions SET question = '{' WHERE ${IN_BAD_CHAT}`);
    const { questions, next } = await inboxOf(app, "?limit=1");
    expect(questions).toMatchObject([{ chatId: "second" }]);
    expect((await inboxOf(app, `?cursor=${next}`)).questions).toMatchObject([{ chatId: "third" }]);
  });
}

describe("SQLite", () =>
  damageContract(() => {
    const path = scratchFile("chats.db");
    return { store: sqliteStore(path), run: (text) => new Database(path).exec(text) };
  }));

describePostgres("PostgreSQL", (postgres) =>
  damageContract(async () => {
    const url = await postgres.fresh();
    return { store: postgresStore(url), run: (text) => sql(url, text) };
  }),
);

test("a store that is merely down does not make DELETE skip the cancel", async () => {
  const store = memoryStore();
  const read = vi.fn(store.read).mockRejectedValueOnce(new Error("Down"));
  const write = vi.fn(store.write);
  const app = serve([], {}, { store: { ...store, read, write } });
  expect((await app.raw("DELETE", "/chat/c")).status).toBe(503);
  expect(write).not.toHaveBeenCalled();
});

test("a tick lists chats that stay due a few times each, however many they are", async () => {
  const store = memoryStore();
  const head = { rev: 1, seq: 0, work: "{" };
  for (let n = 0; n < 2000; n++) {
    await store.write({ userId: "ann", chatId: `c${n}` }, { head, events: [], questions: [], wakeAt: n });
  }
  const due = vi.fn(store.due);
  const onError = vi.fn();
  await serve([], {}, { store: { ...store, due }, onError }).server.tick();
  expect(onError).toHaveBeenCalledTimes(2000);
  const lists = await Promise.all(due.mock.results.map(({ value }) => value));
  expect(lists.flat().length).toBeLessThan(5 * 2000);
});

test("a run that finds its chat damaged gives up, and does not try again for ever", async () => {
  const store = memoryStore();
  const [read, write] = [vi.fn(store.read), vi.fn(store.write)];
  function damageOnReply() {
    // The run loses its next write, and so reads.
    write.mockResolvedValue(false);
    read.mockRejectedValue(damagedLog());
    return say("Hello.");
  }
  const onError = vi.fn();
  const app = serve(damageOnReply, {}, { store: { ...store, read, write }, onError });
  await app.post("/chat/c/messages", { text: "Hi" });
  await expect.poll(() => onError.mock.calls.map(([, { source }]) => source)).toContain("run");
  expect(onError.mock.calls[0][0].message).toContain("damaged");
});
