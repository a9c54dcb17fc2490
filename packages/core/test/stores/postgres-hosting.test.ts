import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createChat } from "askback";
import { postgresStore } from "askback/postgres";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { firstRelease } from "../first-release/frozen";
import { serve } from "../server/support";
import { call, calls, say, spyTool } from "../support/chats";
import { describePostgres, sql } from "../support/postgres";
import { asked, grant, key, noise, opened, step } from "./writes";

const schemaOf = async (url) => (await sql(url, "SELECT current_schema"))[0].current_schema;

/** Stands between a pool and the test's database. `silence` makes the connections so far drop all that they get. */
async function relayTo(url) {
  const target = new URL(url);
  const sockets = [];
  const relay = createServer((client) => {
    const database = connect(Number(target.port), target.hostname);
    sockets.push(client, database);
    for (const socket of [client, database]) socket.on("error", () => {});
    client.pipe(database).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  const relayed = new URL(url);
  relayed.port = relay.address().port;
  return { url: relayed.href, silence: () => sockets.forEach((socket) => socket.unpipe()) };
}

test.each([
  { schema: "" },
  { schema: "é".repeat(32) },
  { schema: 1 },
  { timeoutMs: 0 },
  { timeoutMs: Infinity },
])("refuses the option %j", (options) =>
  expect(() => postgresStore("postgres://unused", options)).toThrow(Object.keys(options)[0]),
);

test("a call to a pool that never answers fails", async () => {
  const pool = { query: () => new Promise(() => {}), on() {}, listenerCount: () => 0 };
  const store = opened(postgresStore(pool, { timeoutMs: 10 }));
  await expect(store.due(0, 1)).rejects.toThrow("no answer in 10 ms");
});

// These make roles and schemas, so they get a cluster of their own.
describePostgres(
  "postgresStore in production",
  (postgres) => {
    /** A role that may use every table of the schema, as Supabase's public role may by default. */
    async function roleOn(url) {
      const [name, schema] = [`role_${randomUUID().slice(0, 8)}`, await schemaOf(url)];
      await sql(
        url,
        `CREATE ROLE ${name} LOGIN PASSWORD 'test';
         GRANT USAGE ON SCHEMA ${schema} TO ${name};
         ALTER DEFAULT PRIVILEGES IN SCHEMA ${schema} GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO ${name}`,
      );
      return { name, url: Object.assign(new URL(url), { username: name, password: "test" }).href };
    }

    async function openOnce(url) {
      const chat = createChat({ store: postgresStore(url) });
      await chat.settled();
      await chat.close();
    }

    test("default grants reach no row, and a runtime role needs only a policy", async () => {
      const url = await postgres.fresh();
      const role = await roleOn(url);
      await openOnce(url);
      await opened(postgresStore(url)).write(
        key,
        step(1, { questions: [asked("q", 1)], grants: [grant("g")] }),
      );
      const tables = await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema");
      expect(tables).toHaveLength(6);
      await expect(sql(role.url, "INSERT INTO askback_events VALUES (1, 9, '{}')")).rejects.toThrow(
        "row-level",
      );

      const store = opened(postgresStore(role.url));
      for (const { tablename } of tables) {
        expect(await sql(role.url, `SELECT FROM ${tablename}`)).toEqual([]);
        await expect(store.read(key, 0)).rejects.toThrow(new RegExp(`policy.*${tablename}`));
        await sql(url, `CREATE POLICY askback ON ${tablename} TO ${role.name} USING (true)`);
      }
      expect(await store.write(key, step(2, { erase: true, grants: [grant("h", { tool: "mail" })] }))).toBe(
        true,
      );
      expect(await store.write({ ...key, chatId: "new" }, step(1, { wakeAt: 1 }))).toBe(true);
      expect(await store.due(1, 10)).toHaveLength(1);
      expect(await store.revokeGrant("ann", "g")).toBe(true);
    });

    test("a runtime role that meets format 1 is told who must upgrade it", async () => {
      const url = await postgres.fresh();
      const role = await roleOn(url);
      await opened(firstRelease.postgresStore(url)).write(key, step(1));
      const store = opened(postgresStore(role.url));
      await expect(store.read(key, 0)).rejects.toThrow("as the role that owns them");
      await openOnce(url);
      for (const table of ["askback_grants", "askback_index"]) {
        await sql(url, `CREATE POLICY askback ON ${table} TO ${role.name} USING (true)`);
      }
      expect((await store.read(key, 0)).head.rev).toBe(1);
    });

    test("a named schema is made once, and keeps apart from the tables on the search_path", async () => {
      const url = await postgres.fresh();
      await opened(postgresStore(url)).write(key, step(1, { events: [{ seq: 1, from: "public" }] }));
      const stores = Array.from({ length: 4 }, () =>
        opened(postgresStore(url, { schema: `Staging "2"; $1'` })),
      );
      const results = await Promise.all(stores.map((store) => store.write(key, step(1))));
      expect(results.filter(Boolean)).toHaveLength(1);
      expect((await stores[0].read(key, 0)).events).toEqual([{ seq: 1 }]);
      expect((await opened(postgresStore(url)).read(key, 0)).events).toEqual([{ seq: 1, from: "public" }]);
    });

    test("a silent connection fails its call, and leaves the pool", async () => {
      const url = await postgres.fresh();
      await opened(postgresStore(url)).write(key, step(1));
      const relay = await relayTo(url);
      const pool = new pg.Pool({ connectionString: relay.url, max: 1 });
      const store = opened(postgresStore(pool, { timeoutMs: 500 }));
      // On a slow machine, a healthy call may run out of time too.
      const revOrError = () => store.read(key, 0).then(({ head }) => head.rev, String);
      await expect.poll(revOrError).toBe(1);

      relay.silence();
      await expect(store.due(0, 1)).rejects.toThrow(/no answer in 500 ms|timeout/);
      await expect.poll(revOrError).toBe(1);
      await store.release();
      await pool.end();
    });

    test("a store lets go of its own pool although the connections are silent", async () => {
      const relay = await relayTo(await postgres.fresh());
      const store = opened(postgresStore(relay.url));
      await store.write(key, step(1));
      relay.silence();
      await store.release();
      expect((await store.read(key, 0)).head.rev).toBe(1);
    });

    test("what the database itself can never hold is a permanent failure, and a missing table is not", async () => {
      const url = await postgres.fresh();
      const store = opened(postgresStore(url));
      const failureOf = (write) => store.write(key, write).catch((error) => error);
      expect(await failureOf(step(1, { questions: [asked(noise(6000), 1)] }))).toMatchObject({
        permanent: true,
      });
      await sql(url, "DROP TABLE askback_events");
      const error = await failureOf(step(1));
      expect([error.code, error.permanent]).toEqual(["42P01", undefined]);
    });

    test("an approval reaches an assignee of 6 kB", async () => {
      const group = noise(6000);
      const refund = spyTool({ needsApproval: { assignee: { group } } });
      const store = postgresStore(await postgres.fresh());
      const authorize = (request) => ({ id: request.headers.get("x-user"), groups: [group] });
      const app = serve([calls(call("refund")), say("Done")], { tools: { refund } }, { store, authorize });
      await app.start();
      const [{ question }] = (await app.get("/inbox", "boss")).body.questions;
      expect((await app.post(`/questions/${question.id}/answer`, {}, "boss")).status).toBe(200);
      expect((await app.settled()).lastRun.text).toBe("Done");
    });
  },
  { restarts: true },
);
