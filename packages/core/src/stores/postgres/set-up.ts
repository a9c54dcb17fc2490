import { cannotOpen } from "../errors";
import { checkFormat, isOlderFormat } from "../format";
import type { Query } from "./pool";
import { createTables, upgradeToFormat2 } from "./schema";
import { quoteName, tablesIn } from "./tables";

const PLACE = "The PostgreSQL database";
/** An upgrade builds four indexes, which in a large database takes longer than any other call. */
const UPGRADE_TIMEOUT_MS = 600_000;

interface Found {
  schema: string;
  format: number;
  /** The id of the table `askback_format`. */
  oid: number;
  /** Tables in which this role would see no rows, and get no error to say so. */
  hidden: string[];
}

/** Looks in the given schema, or else along the `search_path`. */
async function findTables(query: Query, given: string | undefined): Promise<Found | undefined> {
  const [table] = await query<{ oid: unknown; schema: string }>(
    `SELECT c.oid, nspname AS schema FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
     WHERE c.oid = to_regclass($1)`,
    [given === undefined ? "askback_format" : tablesIn(given).format],
  );
  if (!table) return undefined;
  const tables = tablesIn(table.schema);
  const [row] = await query<{ version: unknown }>(`SELECT max(version) AS version FROM ${tables.format}`);
  const hidden = await query<{ name: string }>(
    `SELECT name FROM unnest($1::text[]) AS name
     WHERE row_security_active(to_regclass(name)) AND NOT EXISTS (
       SELECT FROM pg_policy, unnest(polroles) AS role
       WHERE polrelid = to_regclass(name) AND CASE WHEN role = 0 THEN true ELSE pg_has_role(role, 'USAGE') END
     )`,
    [Object.values(tables)],
  );
  return {
    schema: table.schema,
    format: Number(row?.version),
    oid: Number(table.oid),
    hidden: hidden.map(({ name }) => name),
  };
}

async function create(query: Query, given: string | undefined): Promise<void> {
  const [target] = await query<{ name: string | null; exists: boolean }>(
    `SELECT name, EXISTS (SELECT FROM pg_namespace WHERE nspname = name) AS exists
     FROM coalesce($1::text, current_schema()) AS name`,
    [given ?? null],
  );
  if (!target?.name) throw new Error("The search_path names no schema that exists.");
  // Not IF NOT EXISTS, which needs the right to create schemas even when there is nothing to do.
  const createSchema = target.exists ? "" : `CREATE SCHEMA ${quoteName(target.name)};`;
  await query(createSchema + createTables(target.name));
}

/** Another instance may have made the same change first, so a failure counts only if the change is still missing. */
async function change(attempt: Promise<unknown>, find: () => Promise<Found | undefined>): Promise<Found> {
  const failure = await attempt.catch((error: unknown) => error);
  const found = await find();
  if (!found || isOlderFormat(found.format)) throw failure;
  return found;
}

/** Finds, makes or upgrades the tables. */
export async function setUp(query: Query, schema: string | undefined) {
  const find = () => findTables(query, schema);
  let found: Found;
  try {
    found = (await find()) ?? (await change(create(query, schema), find));
  } catch (error) {
    throw cannotOpen(PLACE, "Check the address, and that the role may create and use tables.", error);
  }
  if (isOlderFormat(found.format)) {
    try {
      found = await change(query(upgradeToFormat2(found.schema), undefined, UPGRADE_TIMEOUT_MS), find);
    } catch (error) {
      const remedy =
        "Its tables need an upgrade, which changed nothing. Open it once as the role that owns them.";
      throw cannotOpen(PLACE, remedy, error);
    }
  }
  if (found.hidden.length > 0) {
    const remedy = "Connect as the role that owns the tables, or give this role a policy on each.";
    throw cannotOpen(PLACE, remedy, `Row-level security hides the rows of ${found.hidden.join(", ")}`);
  }
  checkFormat(PLACE, found.format);
  // Notification channels span a database, so the tables of each schema get their own.
  return { tables: tablesIn(found.schema), channel: `askback_${found.oid}` };
}
