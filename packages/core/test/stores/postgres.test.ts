import { postgresStore } from "askback/postgres";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { describePostgres, sql } from "../support/postgres";
import { durableContract } from "./contract";
import { key, opened, step, watched } from "./writes";

/** A pool that counts the store's polls and probes, and can hold them back. */
function observedPool(url, options = {}) {
  const pool = new pg.Pool({ connectionString: url, ...options });
  const seen = { probes: 0, pollsFail: false };
  const query = pool.query.bind(pool);
  pool.query = async (config) => {
    const { text = config } = config;
    if (seen.pollsFail && text.includes("AS watched")) throw new Error("No polls in this test");
    const result = await query(config);
    if (text.startsWith("SELECT pg_notify")) seen.probes++;
    return result;
  };
  onTestFinished(() => pool.end());
  return { pool, seen };
}

test.each([undefined, "", {}])("refuses the source %j", (source) => {
  expect(() => postgresStore(source)).toThrow("a connection string or a pg.Pool");
});

describePostgres("postgresStore", (postgres) => {
  describe("the contract", () =>
    durableContract(async () => {
      const url = await postgres.fresh();
      return () => postgresStore(url);
    }));

  test("many instances can start at once on an empty database", async () => {
    const url = await postgres.fresh();
    const stores = Array.from({ length: 8 }, () => opened(postgresStore(url)));
    const results = await Promise.all(stores.map((store) => store.write(key, step(1))));
    expect(results.filter(Boolean)).toHaveLength(1);
    expect(await sql(url, "SELECT * FROM askback_format")).toEqual([{ version: 2 }]);
  });

  test("refuses a newer format, and leaves it untouched", async () => {
    const url = await postgres.fresh();
    await sql(url, "CREATE TABLE askback_format AS SELECT 3 AS version");
    await expect(opened(postgresStore(url)).write(key, step(1))).rejects.toThrow(/format 3.*Upgrade askback/);
    expect(await sql(url, "SELECT * FROM askback_format")).toEqual([{ version: 3 }]);
    expect(await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema")).toHaveLength(
      1,
    );
  });

  test("says why it cannot open, without the password", async () => {
    const url = new URL(await postgres.fresh());
    url.pathname = "/askback_absent";
    const error = await opened(postgresStore(url.href))
      .read(key, 0)
      .catch((error) => error);
    expect(error.message).toMatch(/could not be opened.*askback_absent/);
    if (url.password) expect(error.message).not.toContain(`:${url.password}`);
  });

  test("hears of a write by notification alone, and neither starves nor ends a pool of one", async () => {
    const url = await postgres.fresh();
    const { pool, seen } = observedPool(url, { max: 1 });
    const store = opened(postgresStore(pool));
    const heard = [];
    const stop = store.watch(key, (rev) => heard.push(rev));
    await expect.poll(() => seen.probes).toBe(1);
    seen.pollsFail = true;
    await opened(postgresStore(url)).write(key, step(1));
    await expect.poll(() => heard).toEqual([1]);

    stop();
    await store.release();
    expect((await pool.query("SELECT 1 AS one")).rows).toEqual([{ one: 1 }]);
  });

  test("polls where LISTEN succeeds and no notification arrives, as behind a pooler", async () => {
    class Deaf extends pg.Client {
      emit = (name, ...rest) => name !== "notification" && super.emit(name, ...rest);
    }
    const url = await postgres.fresh();
    const { pool, seen } = observedPool(url, { Client: Deaf });
    const heard = watched(opened(postgresStore(pool)));
    await expect.poll(() => seen.probes).toBe(1);
    const writer = opened(postgresStore(url));
    for (const rev of [1, 2, 3]) {
      await writer.write(key, step(rev));
      await expect.poll(() => heard.at(-1)).toBe(rev);
    }
    // Each probe comes with a poll, so this shows that there were polls between them.
    expect(seen.probes).toBeLessThan(3);
  });

  test("a key too long for a notification is still watched", async () => {
    const url = await postgres.fresh();
    const long = { ...key, chatId: "a".repeat(9000) };
    const heard = watched(opened(postgresStore(url)), long);
    expect(await opened(postgresStore(url)).write(long, step(1))).toBe(true);
    await expect.poll(() => heard).toEqual([1]);
  });

  test("due skips a chat that another instance holds, and does not wait", async () => {
    const url = await postgres.fresh();
    const store = opened(postgresStore(url));
    for (const chatId of ["held", "free"]) await store.write({ ...key, chatId }, step(1, { wakeAt: 1 }));
    const holder = new pg.Client(url);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query("BEGIN; SELECT FROM askback_chats WHERE chat_id = 'held' FOR UPDATE");
    expect(await store.due(1, 10)).toEqual([{ ...key, chatId: "free" }]);
  });

  test("a lost race is no error where the default isolation is repeatable read", async () => {
    const url = new URL(await postgres.fresh());
    const isolation = "--default_transaction_isolation=repeatable\\ read";
    url.searchParams.set("options", `${url.searchParams.get("options")} ${isolation}`);
    const store = opened(postgresStore(url.href));
    for (let rev = 1; rev <= 20; rev++) {
      const results = await Promise.all([1, 2, 3, 4].map(() => store.write(key, step(rev))));
      expect(results.filter(Boolean)).toHaveLength(1);
    }
  });
});

describePostgres(
  "postgresStore across a restart",
  (postgres) =>
    test("fails calls while the database is down, then goes on, with its own pool or a given one", async () => {
      const url = await postgres.fresh();
      const { pool, seen } = observedPool(url);
      const [own, given] = [opened(postgresStore(url)), opened(postgresStore(pool))];
      const heard = [watched(own), watched(given)];
      await own.write(key, step(1));
      await expect.poll(() => seen.probes).toBe(1);

      await postgres.stop("SIGINT");
      const late = opened(postgresStore(url));
      for (const store of [own, given, late]) await expect(store.write(key, step(2))).rejects.toThrow();
      await postgres.start();

      expect(await late.write(key, step(2))).toBe(true);
      await expect.poll(() => heard.map((revs) => revs.at(-1))).toEqual([2, 2]);
      expect((await given.read(key, 0)).events).toHaveLength(2);
    }),
  { restarts: true },
);
