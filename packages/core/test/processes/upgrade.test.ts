import { driverOf } from "#core/stores/types";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { firstRelease } from "../first-release/frozen";
import { describePostgres, sql } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { bundled } from "./bundle";
import { deployment, LONG_LEASE, until } from "./harness";
import { QUESTION_ID, writeOldChat } from "./old-chat";

const program = bundled("server.ts");
const ON_REQUEST = { ...LONG_LEASE, tickMs: null };
/** Five pages of the conversion. */
const LONG = { runs: 400, text: "Some words. ".repeat(80) };

/** The chat has all that it had, and its question can be answered once. */
async function expectWhole(servers, all, itemIds) {
  for (const server of all) {
    expect((await server.state("old")).items.map(({ id }) => id)).toEqual(itemIds);
  }
  const answers = await Promise.all(all.map((server) => server.answer(QUESTION_ID, "Cash")));
  expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
  expect((await all[0].ended("old")).lastRun.text).toBe("Done: User answered: Cash | email ok");
  expect(servers.entries({ what: "email happened" })).toHaveLength(1);

  await all[0].send("old", "Again", itemIds[0]);
  expect((await all[0].state("old")).items.filter(({ text }) => text === "Again")).toEqual([]);
}

function onAnyDurableStore(fresh) {
  test("a conversion that is killed before or after any page goes on where it was", async () => {
    const database = await fresh();
    const itemIds = await writeOldChat(database, LONG);
    const servers = deployment(program, database);
    // The points are before and after each page's write.
    for (const after of [0, 1, 2, 3]) {
      const server = await servers.start(ON_REQUEST);
      await server.tell("fault", { after, how: "kill" });
      await expect(server.state("old")).rejects.toThrow("fetch failed");
      expect(await server.exited).toBe("SIGKILL");
    }
    await expectWhole(servers, [await servers.start(ON_REQUEST)], itemIds);

    const parts = servers.entries({ what: "archived" }).flatMap(({ names }) => names);
    expect(parts.length).toBeGreaterThan(20);
    expect(new Set(parts).size, "a part was archived twice").toBe(parts.length);
  });

  test("four processes upgrade the store and convert one chat at once", async () => {
    const database = await fresh();
    const itemIds = await writeOldChat(database, LONG);
    const servers = deployment(program, database);
    const all = await Promise.all([1, 2, 3, 4].map(() => servers.start(ON_REQUEST)));
    for (const { pending } of await Promise.all(all.map((server) => server.state("old")))) {
      expect(pending).toMatchObject([{ id: QUESTION_ID }]);
    }
    await expectWhole(servers, all, itemIds);
  });
}

describe("SQLite", () => {
  onAnyDurableStore(() => scratchFile("chats.db"));

  test("a process that is killed in the middle of the upgrade leaves format 1 whole", async () => {
    const path = scratchFile("chats.db");
    const itemIds = await writeOldChat(path, { runs: 2, text: "Hi" });
    const servers = deployment(program, path);
    const server = await servers.start(ON_REQUEST);
    await server.tell("dieAfterSql", "RENAME COLUMN");
    await expect(server.state("old")).rejects.toThrow("fetch failed");
    expect(await server.exited).toBe("SIGKILL");

    const old = driverOf(firstRelease.sqliteStore(path));
    expect(await old.locate(QUESTION_ID)).toEqual({ userId: "ann", chatId: "old" });
    await old.release();
    await expectWhole(servers, [await servers.start(ON_REQUEST)], itemIds);
  });
});

describePostgres("PostgreSQL", (postgres) => {
  onAnyDurableStore(() => postgres.fresh());

  test("a process that is killed in the middle of the upgrade keeps no other from opening the store", async () => {
    const url = await postgres.fresh();
    const itemIds = await writeOldChat(url, { runs: 2, text: "Hi" });
    const reader = new pg.Client(url);
    await reader.connect();
    onTestFinished(() => reader.end());
    await reader.query("BEGIN; SELECT FROM askback_chats");

    const servers = deployment(program, url);
    const server = await servers.start(ON_REQUEST);
    const opening = server.state("old").catch((error) => error);
    const waitingLocks = "SELECT FROM pg_locks WHERE NOT granted AND relation = 'askback_chats'::regclass";
    await until(async () => (await sql(url, waitingLocks)).length);
    await server.kill();
    expect((await opening).message).toBe("fetch failed");
    await reader.query("COMMIT");
    await expectWhole(servers, [await servers.start(ON_REQUEST)], itemIds);
  });
});
