import { postgresStore } from "askback/postgres";
import { sqliteStore } from "askback/sqlite";
import Database from "libsql";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { describePostgres, sql } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { finishesEveryRun, FORMATS } from "./sample-check";

const dump = (format, tables) =>
  [tables, "rows.sql"]
    .map((name) => readFileSync(join(import.meta.dirname, "fixtures", `format-${format}`, name), "utf8"))
    .join("");

test.each(FORMATS)("SQLite opens the sample of format %i and finishes its runs", async (format) => {
  const path = scratchFile("sample.db");
  new Database(path).exec(dump(format, "sqlite.sql"));
  await finishesEveryRun(sqliteStore(path), format);
});

describePostgres("PostgreSQL", (postgres) => {
  test.each(FORMATS)("opens the sample of format %i and finishes its runs", async (format) => {
    const url = await postgres.fresh();
    await sql(url, dump(format, "postgres.sql"));
    await finishesEveryRun(postgresStore(url), format);
  });
});
