// Records a sample of the current format: npx tsx packages/core/test/stores/write-sample.ts
// Once a format is released its sample is final, so an existing one is replaced only with --replace.
import { FORMAT } from "#core/stores/format";
import { createTables } from "#core/stores/postgres/schema";
import { sqliteStore } from "askback/sqlite";
import Database from "libsql";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fillSample, KINDS } from "./sample-app";
import { fillLongChat } from "./sample-long-chat";
import { fillOutbox } from "./sample-outbox";

const target = join(import.meta.dirname, "fixtures", `format-${FORMAT}`);
if (existsSync(target) && !process.argv.includes("--replace")) {
  throw new Error(`${target} exists. Raise FORMAT, or pass --replace if this format was never released.`);
}

const folder = mkdtempSync(join(tmpdir(), "askback-sample-"));
const path = join(folder, "sample.db");
await fillSample(sqliteStore(path));
await fillLongChat(sqliteStore(path));
await fillOutbox(sqliteStore(path));

const db = new Database(path);
const select = (query) => db.prepare(query).raw().all();
const literal = (value) => (typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value));
const inserts = (table) => {
  const rows = select(`SELECT * FROM ${table}`).map((row) => `(${row.map(literal).join(", ")})`);
  return `INSERT INTO ${table} VALUES\n${rows.join(",\n")};`;
};

const files = {
  "sqlite.sql": [
    ...select("SELECT sql || ';' FROM sqlite_master WHERE sql IS NOT NULL").flat(),
    inserts("askback_format"),
  ],
  "postgres.sql": [
    // Without the schema's name, so that the sample loads into any.
    createTables("sample").replaceAll('"sample".', "").replace(/^ {2}/gm, "").trim(),
    `ALTER TABLE askback_chats ALTER id RESTART WITH ${KINDS.length + 3};`,
  ],
  "rows.sql": ["askback_chats", "askback_events", "askback_index", "askback_questions", "askback_grants"].map(
    inserts,
  ),
};
mkdirSync(target, { recursive: true });
for (const [name, statements] of Object.entries(files)) {
  writeFileSync(join(target, name), `${statements.join("\n").replace(/^ {2}/gm, "")}\n`);
}
rmSync(folder, { recursive: true });
