import { postgresStore } from "askback/postgres";
import { sqliteStore } from "askback/sqlite";
import Database from "libsql";
import { expect, test } from "vitest";
import { asked, grant, key, line, opened, step } from "../stores/writes";
import { describePostgres, sql } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { firstRelease } from "./frozen";

// PostgreSQL took this in format 1, since it compresses to fit an index entry.
const longKey = { ...key, chatId: "a".repeat(9000) };
const firstWrite = step(1, { wakeAt: 1, summary: line(1), questions: [asked("q", 1)] });

/** `place` makes an empty database, and gives the ways to open it with each release, and to run SQL in it. */
function upgradeContract(place) {
  test("an upgrade by many at once keeps everything, and stops every call of an old process", async () => {
    const { openOld, openNew } = await place();
    const old = opened(openOld());
    await old.write(key, firstWrite);
    await old.write(longKey, step(1));
    const callsOf = (store) => [
      () => store.read(key, 0),
      () => store.read(longKey, 0),
      () => store.due(5, 10),
      () => store.locate("q"),
      () => store.inbox(["ann"], 10),
      () => store.chats("ann", 10),
    ];
    const answersOf = (store) => Promise.all(callsOf(store).map((call) => call()));
    const before = await answersOf(old);

    const stores = Array.from({ length: 6 }, () => opened(openNew()));
    expect(await Promise.all(stores.map(answersOf))).toEqual(stores.map(() => before));

    const writes = [() => old.write(key, step(2)), () => old.write({ ...key, chatId: "new" }, step(1))];
    for (const call of [...callsOf(old), ...writes])
      await expect(call(), String(call)).rejects.toThrow("user_id");
    await expect(opened(openOld()).read(key, 0)).rejects.toThrow(/format 2.*Upgrade askback/);

    expect(await stores[0].write(key, step(2, { grants: [grant("g")] }))).toBe(true);
    expect(await stores[1].grants("ann")).toEqual([grant("g")]);
  });

  test("an upgrade that fails halfway leaves format 1 whole, and the next call tries again", async () => {
    const { openOld, openNew, run } = await place();
    await opened(openOld()).write(key, firstWrite);
    await run("CREATE TABLE askback_grants (in_the_way text)");
    const store = opened(openNew());
    await expect(store.read(key, 0)).rejects.toThrow("askback_grants");
    expect(await opened(openOld()).write(key, step(2))).toBe(true);

    await run("DROP TABLE askback_grants");
    expect((await store.read(key, 0)).events).toHaveLength(2);
  });
}

upgradeContract(() => {
  const path = scratchFile("chats.db");
  return {
    openOld: () => firstRelease.sqliteStore(path),
    openNew: () => sqliteStore(path),
    run: (text) => new Database(path).exec(text),
  };
});

describePostgres("PostgreSQL", (postgres) => {
  upgradeContract(async () => {
    const url = await postgres.fresh();
    return {
      openOld: () => firstRelease.postgresStore(url),
      openNew: () => postgresStore(url),
      run: (text) => sql(url, text),
    };
  });

  test("an upgrade rewrites no row, and adds its tables beside the others whatever the search_path", async () => {
    const [url, emptyUrl] = [await postgres.fresh(), await postgres.fresh()];
    await opened(firstRelease.postgresStore(url)).write(key, firstWrite);
    const rowVersions = () =>
      Promise.all(
        ["chats", "events", "questions"].map((name) => sql(url, `SELECT xmin, ctid FROM askback_${name}`)),
      );
    const before = await rowVersions();

    const [{ current_schema: schema }] = await sql(url, "SELECT current_schema");
    const both = new URL(emptyUrl);
    both.searchParams.set("options", `${both.searchParams.get("options")},${schema}`);
    expect((await opened(postgresStore(both.href)).read(key, 0)).head.rev).toBe(1);

    expect(await rowVersions()).toEqual(before);
    const protectedTables =
      "SELECT tablename FROM pg_tables WHERE schemaname = current_schema AND rowsecurity ORDER BY 1";
    expect(await sql(url, protectedTables)).toEqual([
      { tablename: "askback_grants" },
      { tablename: "askback_index" },
    ]);
  });
});
