import { randomId } from "#core/id";
import { resultOf } from "#core/stores/indexeddb/database";
import { indexedDbStore } from "askback/indexeddb";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { durableContract } from "./contract";
import { key, opened, step, watched } from "./writes";

describe("the contract", () =>
  durableContract(() => {
    const name = randomId();
    return () => indexedDbStore(name);
  }));

const versionOf = async (name) => (await indexedDB.databases()).find((db) => db.name === name)?.version;

test("opens nothing until it is used", async () => {
  const name = randomId();
  await opened(indexedDbStore(name)).release();
  expect(await versionOf(name)).toBeUndefined();
});

test("makes way for a newer format, then refuses it and leaves it untouched", async () => {
  const name = randomId();
  const store = opened(indexedDbStore(name));
  await store.write(key, step(1));
  const newer = await resultOf(indexedDB.open(name, 3));
  await expect(store.write(key, step(2))).rejects.toThrow(/newer format.*Upgrade askback/);
  expect(await versionOf(name)).toBe(3);
  expect(await resultOf(newer.transaction("askback_events").objectStore("askback_events").count())).toBe(1);
  newer.close();
});

test("refuses a database that belongs to the app", async () => {
  const name = randomId();
  const own = await resultOf(indexedDB.open(name));
  await expect(opened(indexedDbStore(name)).read(key, 0)).rejects.toThrow("another name");
  own.close();
  expect(await versionOf(name)).toBe(1);
});

test("starts afresh when the database is deleted", async () => {
  const name = randomId();
  const store = opened(indexedDbStore(name));
  await store.write(key, step(1));
  await resultOf(indexedDB.deleteDatabase(name));
  expect(await store.write(key, step(1))).toBe(true);
});

test("finds a write whose tab closed before it could tell the others", async () => {
  const name = randomId();
  const post = vi.spyOn(BroadcastChannel.prototype, "postMessage").mockImplementation(() => {});
  onTestFinished(() => post.mockRestore());
  const heard = watched(opened(indexedDbStore(name)));
  await opened(indexedDbStore(name)).write(key, step(1));
  await expect.poll(() => heard).toEqual([1]);
  expect(post).toHaveBeenCalledWith([key, 1]);
});

/** Gives a function that gives the connection on which the last transaction started. */
function spyOnConnections() {
  const transaction = vi.spyOn(IDBDatabase.prototype, "transaction");
  onTestFinished(() => transaction.mockRestore());
  return () => transaction.mock.contexts.at(-1);
}

test("reopens a connection that closed without an event", async () => {
  const connection = spyOnConnections();
  const store = opened(indexedDbStore(randomId()));
  await store.write(key, step(1));
  connection().close();
  expect(await Promise.all([store.write(key, step(2)), store.due(0, 1)])).toEqual([true, []]);
  connection().close();
  expect((await store.read(key, 0)).events).toHaveLength(2);
});

test("after a lost connection a read is repeated, and a write, which may be stored, is left to the caller", async () => {
  const connection = spyOnConnections();
  const lose = () => {
    connection().transaction = () => {
      throw new DOMException("Connection to Indexed Database server lost.", "UnknownError");
    };
  };
  const store = opened(indexedDbStore(randomId()));
  await store.write(key, step(1));
  lose();
  expect((await store.read(key, 0)).head.rev).toBe(1);
  lose();
  await expect(store.write(key, step(2))).rejects.toThrow("lost");
  expect(await store.write(key, step(2))).toBe(true);
});

test("several tabs upgrade format 1 at once, and a tab of the first release is shut out", async () => {
  const name = randomId();
  // The first release opens version 1, and lets go when it is asked to.
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => request.result.createObjectStore("askback_chats");
  const old = await resultOf(request);
  old.onversionchange = () => old.close();

  const tabs = Array.from({ length: 4 }, () => opened(indexedDbStore(name)));
  expect(await Promise.all(tabs.map((tab) => tab.grants("ann")))).toEqual([[], [], [], []]);
  expect(() => old.transaction("askback_chats")).toThrow("clos");
  await expect(resultOf(indexedDB.open(name, 1))).rejects.toMatchObject({ name: "VersionError" });
});
