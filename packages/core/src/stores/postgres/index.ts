import { lazyConnection } from "../connection";
import { readInbox } from "../records";
import { toRows } from "../rows";
import { asStore, type Store } from "../types";
import { createWatchers, type Watchers } from "../watchers";
import { followChanges, payloadFor, POLL_MS } from "./changes";
import { createPool, timedQuery, type Pool } from "./pool";
import * as queries from "./queries";
import { setUp } from "./set-up";
import { writeRows } from "./write";

export interface PostgresOptions {
  /** The schema that holds the tables, made if it is missing. Unset, the role's `search_path` decides. */
  schema?: string;
  /** How long one call may take before it fails. @default 30_000 */
  timeoutMs?: number;
}

/** PostgreSQL cuts a longer name short, so two such schemas could be one. */
const MAX_NAME_BYTES = 63;
/** A timer with a longer delay fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

function checkArguments(source: string | Pool, { schema, timeoutMs }: PostgresOptions) {
  const hasSource = typeof source === "string" ? source.trim() !== "" : typeof source?.query === "function";
  if (!hasSource) {
    throw new TypeError(
      "postgresStore needs a connection string or a pg.Pool, and has nowhere to keep chats. " +
        "If the string comes from an environment variable, check that it is set.",
    );
  }
  const isName =
    typeof schema === "string" && /^[^\0]+$/.test(schema) && Buffer.byteLength(schema) <= MAX_NAME_BYTES;
  if (schema !== undefined && !isName) {
    throw new TypeError(
      `postgresStore's schema must be a name of 1 to ${MAX_NAME_BYTES} bytes, such as "askback".`,
    );
  }
  if (
    timeoutMs !== undefined &&
    !(Number.isInteger(timeoutMs) && timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)
  ) {
    throw new TypeError(`postgresStore's timeoutMs must be a whole number from 1 to ${MAX_TIMEOUT_MS}.`);
  }
}

async function connect(
  source: string | Pool,
  { schema, timeoutMs = 30_000 }: PostgresOptions,
  watchers: Watchers,
) {
  const ownPool = typeof source === "string" ? await createPool(source) : undefined;
  const pool = ownPool ?? (source as Pool);
  // When the database restarts, the pool reports each idle connection that it drops. Unheard, that ends the process.
  if (pool.listenerCount("error") === 0) pool.on("error", () => {});
  try {
    const query = timedQuery(pool, timeoutMs);
    const database = { query, ...(await setUp(query, schema)) };
    return { ...database, ownPool, changes: followChanges(pool, database, watchers) };
  } catch (error) {
    await ownPool?.end();
    throw error;
  }
}

/**
 * Keeps chats in PostgreSQL, for any number of instances. Takes a connection string, which needs the `pg`
 * package, or a `pg.Pool`, which stays yours to end. The tables are made on first use.
 */
export function postgresStore(source: string | Pool, options: PostgresOptions = {}): Store {
  checkArguments(source, options);

  const watchers: Watchers = createWatchers(POLL_MS, () => use(({ changes }) => changes.poll()));
  const { use, release } = lazyConnection(
    () => connect(source, options, watchers),
    ({ ownPool, changes }) => {
      changes.stop();
      return ownPool?.end();
    },
  );

  return asStore({
    read: (key, after, limit, maxBytes) => use((db) => queries.read(db, key, after, limit, maxBytes)),
    eventsAt: (key, positions) => use((db) => queries.eventsAt(db, key, positions)),
    lookUp: (key, name) => use((db) => queries.lookUp(db, key, name)),
    async write(key, write) {
      const rows = toRows(key, write);
      const won = await use((db) => writeRows(db, rows, payloadFor(key, write.head.rev)));
      if (won) watchers.notify(key, write.head.rev);
      return won;
    },
    watch: watchers.watch,
    due: (now, limit, from) => use((db) => queries.due(db, now, limit, from)),
    locate: (questionId) => use((db) => queries.locate(db, questionId)),
    inbox: (audiences, limit, after) =>
      use((db) => readInbox((count, from) => queries.inbox(db, audiences, count, from), limit, after)),
    chats: (userId, limit, after) => use((db) => queries.chats(db, userId, limit, after)),
    chatIds: (userId, limit) => use((db) => queries.chatIds(db, userId, limit)),
    unusedChats: (before, limit, after) => use((db) => queries.unusedChats(db, before, limit, after)),
    // PostgreSQL's own vacuum clears deleted rows away.
    async scrub() {},
    findGrant: (key) => use((db) => queries.findGrant(db, key)),
    grants: (userId) => use((db) => queries.grants(db, userId)),
    revokeGrant: (userId, id) => use((db) => queries.revokeGrant(db, userId, id)),
    async release() {
      if (!watchers.any()) await release();
    },
  });
}
