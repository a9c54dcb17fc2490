import { missingPeer } from "../errors";
import type { Tables } from "./tables";

// The database keeps real time, whatever a test does to the clock.
const { setTimeout, clearTimeout } = globalThis;

/** The part of a `pg.Pool` that is used, so that the types do not need `@types/pg`. */
export interface Pool {
  query(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  on(event: "error", listener: () => void): unknown;
  listenerCount(event: "error"): number;
}

export interface Client {
  connect(): Promise<unknown>;
  query(text: string): Promise<unknown>;
  on(event: "error" | "end", listener: () => void): unknown;
  on(event: "notification", listener: (message: { payload?: string }) => void): unknown;
  end(): Promise<void>;
  unref?(): void;
}

/** What a real `pg.Pool` has, and an app's own stand-in for one may lack. */
interface PgPool {
  Client: new (options: unknown) => Client;
  options: unknown;
  query(config: { text: string; values?: unknown[]; query_timeout: number }): Promise<{ rows: unknown[] }>;
}

const isPgPool = (pool: object): pool is PgPool => "Client" in pool && "options" in pool;

export async function createPool(connectionString: string): Promise<Pool & { end(): Promise<void> }> {
  let pg;
  try {
    pg = (await import("pg")).default;
  } catch (error) {
    throw missingPeer("postgresStore", "pg", error);
  }
  return new pg.Pool({
    connectionString,
    fallback_application_name: "askback",
    allowExitOnIdle: true,
    // Without these, a database that vanishes would fill the pool with dead connections.
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
  });
}

/** Runs SQL and gives its rows. Without `values`, the text may hold several statements: they are one transaction. */
export type Query = <Row>(text: string, values?: unknown[], timeoutMs?: number) => Promise<Row[]>;

/**
 * Queries that always end. Our own timer also covers the wait for a connection, and pg's `query_timeout` makes the
 * pool drop a connection that has gone silent.
 */
export function timedQuery(pool: Pool, defaultTimeoutMs: number): Query {
  return async <Row>(text: string, values?: unknown[], timeoutMs = defaultTimeoutMs) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const tooSlow = new Promise<never>((_, reject) => {
      const message = `PostgreSQL gave no answer in ${timeoutMs} ms (postgresStore's timeoutMs).`;
      timer = setTimeout(() => reject(new Error(message)), timeoutMs);
    });
    try {
      const answer = isPgPool(pool)
        ? pool.query({ text, values, query_timeout: timeoutMs })
        : pool.query(text, values);
      return (await Promise.race([answer, tooSlow])).rows as Row[];
    } finally {
      clearTimeout(timer);
    }
  };
}

/**
 * A connection with the pool's settings that is not one of the pool's. Held for LISTEN, one of those would
 * starve a small pool and hang its `end()`.
 */
export function clientBeside(pool: Pool): Client | undefined {
  return isPgPool(pool) ? new pool.Client(pool.options) : undefined;
}

/** An open database whose tables are ready. */
export interface Database {
  query: Query;
  tables: Tables;
  /** Where writes are announced with NOTIFY. */
  channel: string;
}
