import { codeOf, unstorable } from "../errors";
import type { Rows } from "../rows";
import type { Database } from "./pool";
import { CHAT_KEY, digest, isChat, keyDigest, type Tables } from "./tables";

const SERIALIZATION_FAILURE = "40001";
/** The classes of error that blame the values themselves: "data exception" and "program limit exceeded". */
const UNSTORABLE = /^(22|54)\w{3}$/;

/** Collects a statement's values, and gives the placeholders to write in their place. */
class Parameters {
  readonly values: unknown[] = [];

  add(value: unknown): string {
    this.values.push(value);
    return `$${this.values.length}`;
  }

  addAll(values: readonly unknown[]): string {
    return values.map((value) => this.add(value)).join(", ");
  }

  /** A table of these rows. `types` names its columns, in order. */
  addRows<Row>(rows: Row[], types: Record<keyof Row, string>): string {
    const names = Object.keys(types) as (keyof Row)[];
    const columns = names.map((name) => `${this.add(rows.map((row) => row[name]))}::${types[name]}[]`);
    return `unnest(${columns.join(", ")})`;
  }
}

/** Gives the chat's id, or no row when another write came first. */
function writeHead(rows: Rows, tables: Tables, parameters: Parameters): string {
  const { key, head, wakeAt, summary, usedAt, tombstone } = rows;
  const ownerId = `${parameters.add(key[0])}::text`;
  const chatId = `${parameters.add(key[1])}::text`;
  const columns = ["owner_id, chat_id, tombstone", "rev, seq, work"];
  const values = [
    tombstone ? `NULL, NULL, ${keyDigest(ownerId, chatId)}` : `${ownerId}, ${chatId}, NULL`,
    parameters.addAll([head.rev, head.seq, head.work]),
  ];
  if (wakeAt !== undefined) {
    columns.push("wake_at");
    values.push(parameters.add(wakeAt));
  }
  if (summary) {
    columns.push("title, status, updated_at");
    values.push(parameters.addAll(summary));
  }
  if (usedAt !== undefined) {
    columns.push("used_at");
    values.push(parameters.add(usedAt));
  }
  if (head.rev === 1) {
    return `INSERT INTO ${tables.chats} (${columns.join(", ")}) VALUES (${values.join(", ")})
      ON CONFLICT ((${CHAT_KEY})) DO NOTHING RETURNING id`;
  }
  return `UPDATE ${tables.chats} SET (${columns.join(", ")}) = (${values.join(", ")})
    WHERE ${isChat(ownerId, chatId)} AND rev = ${parameters.add(head.rev - 1)} RETURNING id`;
}

/** The parts of the statement's WITH clause. Each depends on `head`, so without that row nothing changes. */
function partsOf(rows: Rows, tables: Tables, parameters: Parameters): string[] {
  const { erase, events, removed, entries, questions, grants } = rows;
  const parts = [`head AS (${writeHead(rows, tables, parameters)})`];
  if (erase) {
    // The parts of a statement run in no set order, so a row that is written below must not be deleted here.
    const keptIds = parameters.add(questions.map(({ id }) => id));
    parts.push(
      `old_events AS (DELETE FROM ${tables.events} WHERE chat = (SELECT id FROM head))`,
      `old_entries AS (DELETE FROM ${tables.index} WHERE chat = (SELECT id FROM head))`,
      `old_questions AS (DELETE FROM ${tables.questions}
        WHERE chat = (SELECT id FROM head) AND id <> ALL (${keptIds}::text[]))`,
    );
  }
  if (removed.length > 0) {
    parts.push(`removed AS (DELETE FROM ${tables.events}
      WHERE chat = (SELECT id FROM head) AND seq = ANY (${parameters.add(removed)}::bigint[]))`);
  }
  if (entries.length > 0) {
    const added = parameters.addRows(entries, { name: "text", value: "text" });
    parts.push(`entries AS (INSERT INTO ${tables.index} (chat, name, value) SELECT * FROM head, ${added}
      ON CONFLICT (chat, ${digest("name")}) DO UPDATE SET value = excluded.value)`);
  }
  if (events.length > 0) {
    const added = parameters.addRows(events, { seq: "bigint", event: "text" });
    parts.push(`events AS (INSERT INTO ${tables.events} (chat, seq, event) SELECT * FROM head, ${added})`);
  }
  if (questions.length > 0) {
    const added = parameters.addRows(questions, {
      id: "text",
      askedAt: "float8",
      audience: "text",
      question: "text",
    });
    parts.push(`questions AS (INSERT INTO ${tables.questions} (chat, id, asked_at, audience, question)
      SELECT * FROM head, ${added} ON CONFLICT (id) DO UPDATE
      SET (chat, asked_at, audience, question) = (excluded.chat, excluded.asked_at, excluded.audience, excluded.question))`);
  }
  if (grants.length > 0) {
    const added = parameters.addRows(grants, {
      id: "text",
      userId: "text",
      subject: "text",
      grantedAt: "float8",
    });
    parts.push(`grants AS (INSERT INTO ${tables.grants} (id, user_id, subject, granted_at)
      SELECT added.* FROM head, ${added} AS added ON CONFLICT DO NOTHING)`);
  }
  return parts;
}

/**
 * One statement, and so one transaction and one round trip: a process that stalls holds no lock, and a
 * pooler has no session to keep. `false` when another write came first.
 */
export async function writeRows({ query, tables, channel }: Database, rows: Rows, notification: string) {
  const parameters = new Parameters();
  const parts = partsOf(rows, tables, parameters);
  const text = `WITH ${parts.join(", ")} SELECT pg_notify(${parameters.addAll([channel, notification])}) FROM head`;
  try {
    return (await query(text, parameters.values)).length > 0;
  } catch (error) {
    // How a lost race looks in a database whose default isolation is stricter than read committed.
    if (codeOf(error) === SERIALIZATION_FAILURE) return false;
    throw UNSTORABLE.test(codeOf(error)) ? unstorable(error) : error;
  }
}
