import { QUERIES } from "#core/stores/sqlite/reader";
import { createChat } from "askback";
import { sqliteStore } from "askback/sqlite";
import Database from "libsql";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scratchFile } from "../support/scratch";
import { durableContract } from "./contract";
import { key, line, noise, opened, step } from "./writes";

describe("the contract", () =>
  durableContract(() => {
    const path = scratchFile("chats.db");
    return () => sqliteStore(path);
  }));

test("touches no file until it is used", async () => {
  const path = scratchFile("chats.db");
  await opened(sqliteStore(path)).release();
  expect(existsSync(path)).toBe(false);
});

test.each([undefined, "", " ", "libsql://127.0.0.1", "postgres://127.0.0.1/db"])(
  "refuses the path %j",
  (path) => {
    expect(() => sqliteStore(path)).toThrow("the path of a local file");
  },
);

test("refuses a newer format, and leaves every byte of it", async () => {
  const path = scratchFile("chats.db");
  new Database(path).exec("CREATE TABLE askback_format (version); INSERT INTO askback_format VALUES (3)");
  const before = readFileSync(path);
  const store = opened(sqliteStore(path));
  await expect(store.write(key, step(1))).rejects.toThrow(/format 3.*reads format 2.*Upgrade askback/);
  await expect(store.read(key, 0)).rejects.toThrow("format 3");
  await store.release();
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("names a file that is no database, and leaves it", async () => {
  const path = scratchFile("notes.txt");
  writeFileSync(path, "Not a database. ".repeat(100));
  await expect(opened(sqliteStore(path)).read(key, 0)).rejects.toThrow(/notes\.txt.*not a database/);
  expect(readFileSync(path, "utf8")).toBe("Not a database. ".repeat(100));
});

test("says when the folder is missing, and works once it is there", async () => {
  const path = scratchFile("data/chats.db");
  const store = opened(sqliteStore(path));
  await expect(store.write(key, step(1))).rejects.toThrow("its folder exists");
  mkdirSync(dirname(path));
  expect(await store.write(key, step(1))).toBe(true);
});

test("leaves other tables in its file as they are", async () => {
  const path = scratchFile("app.db");
  const app = new Database(path);
  app.exec("CREATE TABLE chats (name); INSERT INTO chats VALUES ('mine'); PRAGMA user_version = 7");
  await opened(sqliteStore(path)).write(key, step(1));
  expect(app.prepare("SELECT name, user_version FROM chats, pragma_user_version").raw().all()).toEqual([
    ["mine", 7],
  ]);
});

test("waits for another connection's lock, and serves reads meanwhile", async () => {
  const path = scratchFile("chats.db");
  const store = opened(sqliteStore(path));
  await store.write(key, step(1));
  const holder = new Database(path);
  holder.exec("BEGIN IMMEDIATE");
  const writing = store.write(key, step(2));
  await new Promise(setImmediate).then(() => new Promise(setImmediate));
  expect((await store.read(key, 0)).head.rev).toBe(1);
  holder.exec("COMMIT");
  expect(await writing).toBe(true);
});

test("writes that come together share a commit", async () => {
  const store = opened(sqliteStore(scratchFile("chats.db")));
  await store.read(key, 0);
  const exec = vi.spyOn(Database.prototype, "exec");
  onTestFinished(() => exec.mockRestore());
  await Promise.all(Array.from({ length: 20 }, (_, i) => store.write({ ...key, chatId: `c${i}` }, step(1))));
  expect(exec.mock.calls.flat()).toEqual(["BEGIN IMMEDIATE", "COMMIT"]);
});

test("after a release the main file alone holds everything", async () => {
  const [path, copy] = [scratchFile("chats.db"), scratchFile("copy.db")];
  const store = opened(sqliteStore(path));
  await store.write(key, step(1));
  await store.release();
  copyFileSync(path, copy);
  expect((await opened(sqliteStore(copy)).read(key, 0)).events).toEqual([{ seq: 1 }]);
});

test("a scrub leaves no copy of rows that had moved between pages, and loses no write made meanwhile", async () => {
  const path = scratchFile("chats.db");
  const store = opened(sqliteStore(path));
  const users = Array.from({ length: 300 }, (_, n) => `${n % 2 ? "gone" : "stays"}-${n}`);
  const writeAll = (userIds, writeFor) =>
    Promise.all(userIds.map((userId, n) => store.write({ userId, chatId: "c" }, writeFor(userId, n))));
  for (let rev = 1; rev <= 8; rev++) {
    await writeAll(users, (userId, n) => {
      const text = userId + noise((n * rev * 37) % 400);
      return step(rev, { events: [{ seq: rev, text }], summary: line(n, text) });
    });
  }
  const [gone, stays] = ["gone", "stays"].map((start) => users.filter((id) => id.startsWith(start)));
  await writeAll(gone, () => step(9, { erase: true, tombstone: true }));

  const [written] = await Promise.all([writeAll(stays, () => step(9)), store.scrub(), store.scrub()]);
  expect(written).not.toContain(false);
  expect((await store.read({ userId: stays[0], chatId: "c" }, 0)).events).toHaveLength(9);
  const bytes = readFileSync(path, "latin1") + readFileSync(`${path}-wal`, "latin1");
  expect([bytes.includes("stays-"), bytes.includes("gone-")]).toEqual([true, false]);
});

test("an open chat follows a store that was put back to an earlier state", async () => {
  const path = scratchFile("chats.db");
  const chat = createChat({ store: sqliteStore(path) });
  onTestFinished(chat.close);
  await chat.send("Lost with the data");
  new Database(path).exec("DELETE FROM askback_chats; DELETE FROM askback_events");
  await chat.send("After");
  expect(chat.getState().items).toMatchObject([{ text: "After" }]);
});

test("a database in memory outlives a release", async () => {
  const store = opened(sqliteStore(":memory:"));
  await store.write(key, step(1));
  await store.release();
  expect((await store.read(key, 0)).head.rev).toBe(1);
});

test("works under fake timers that nobody moves", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const path = scratchFile("chats.db");
  const [store, other] = [opened(sqliteStore(path)), opened(sqliteStore(path))];
  const heard = new Promise((resolve) => onTestFinished(other.watch(key, resolve)));
  await store.write({ ...key, chatId: "before" }, step(1));
  await store.write(key, step(1));
  expect(await heard).toBe(1);
  expect(vi.getTimerCount()).toBe(0);
});

test.each(Object.entries(QUERIES))("%s neither scans nor sorts a table", async (_name, query) => {
  const path = scratchFile("chats.db");
  await opened(sqliteStore(path)).read(key, 0);
  const plan = new Database(path).prepare(`EXPLAIN QUERY PLAN ${query}`).all();
  const steps = plan.map(({ detail }) => detail).join("\n");
  expect(steps).toContain("SEARCH");
  expect(steps).not.toMatch(
    /SCAN (?!\(subquery|json_each)|TEMP B-TREE FOR (RIGHT PART OF |LAST TERM OF )?ORDER BY/,
  );
});
