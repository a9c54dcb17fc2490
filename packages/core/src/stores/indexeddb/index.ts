import type { ChatKey } from "../../protocol/types";
import { lazyConnection } from "../connection";
import { readInbox } from "../records";
import { asStore, type Store } from "../types";
import { createWatchers, type Watchers } from "../watchers";
import { openDatabase } from "./database";
import * as queries from "./queries";
import { revokeGrant, writeChat } from "./write";

/** Tabs tell each other of their writes. The poll is for a tab that closes between the write and the telling. */
const POLL_MS = 2000;

// A connection can die with no event, as in Safari's background tabs. These errors are then the only sign.
/** No transaction could start, so nothing was written. */
const CLOSED = "InvalidStateError";
/** The connection broke under a transaction, which may have been stored. */
const LOST = "UnknownError";

interface Connection {
  db: IDBDatabase;
  tabs: BroadcastChannel;
}

/** Keeps chats in the browser, for agents that run in the page. Every tab of the site sees the same chats. */
export function indexedDbStore(name = "askback"): Store {
  const connection = lazyConnection<Connection>(
    async () => {
      const db = await openDatabase(name);
      const tabs = new BroadcastChannel(`askback:${name}`);
      tabs.onmessage = ({ data }: MessageEvent<[ChatKey, number]>) => watchers.notify(...data);
      // Holding on would block a tab with a newer release, or one that deletes the database.
      db.onversionchange = db.onclose = () => void connection.release();
      return { db, tabs };
    },
    ({ db, tabs }) => {
      db.close();
      tabs.close();
    },
  );

  /** Replaces a dead connection. The work runs once more if its error is one of `repeatAfter`. */
  async function use<T>(work: (connection: Connection) => Promise<T>, repeatAfter: string[]): Promise<T> {
    try {
      return await connection.use(work);
    } catch (error) {
      const reason = error instanceof DOMException ? error.name : "";
      if (reason === CLOSED || reason === LOST) void connection.release();
      if (!repeatAfter.includes(reason)) throw error;
      return connection.use(work);
    }
  }
  const query = <T>(work: (db: IDBDatabase) => Promise<T>) => use(({ db }) => work(db), [CLOSED, LOST]);
  const change = <T>(work: (connection: Connection) => Promise<T>) => use(work, [CLOSED]);

  const watchers: Watchers = createWatchers(POLL_MS, async () => {
    const revs = await query((db) => queries.revs(db, watchers.keys()));
    for (const { key, rev } of revs) watchers.notify(key, rev);
  });

  return asStore({
    read: (key, after, limit, maxBytes) => query((db) => queries.read(db, key, after, limit, maxBytes)),
    eventsAt: (key, positions) => query((db) => queries.eventsAt(db, key, positions)),
    lookUp: (key, name) => query((db) => queries.lookUp(db, key, name)),
    write: ({ userId, chatId }, write) =>
      change(async ({ db, tabs }) => {
        const key = { userId, chatId };
        if (!(await writeChat(db, key, write))) return false;
        tabs.postMessage([key, write.head.rev]);
        watchers.notify(key, write.head.rev);
        return true;
      }),
    watch(key, listener) {
      // Opening is what joins the channel. If it fails, the poll tries again.
      connection.use(() => {}).catch(() => {});
      return watchers.watch(key, listener);
    },
    due: (now, limit, from) => query((db) => queries.due(db, now, limit, from)),
    locate: (questionId) => query((db) => queries.locate(db, questionId)),
    inbox: (audiences, limit, after) =>
      query((db) => readInbox((count, from) => queries.inbox(db, audiences, count, from), limit, after)),
    chats: (userId, limit, after) => query((db) => queries.chats(db, userId, limit, after)),
    chatIds: (userId, limit) => query((db) => queries.chatIds(db, userId, limit)),
    unusedChats: (before, limit, after) => query((db) => queries.unusedChats(db, before, limit, after)),
    // The browser decides when its files are compacted.
    async scrub() {},
    findGrant: (key) => query((db) => queries.findGrant(db, key)),
    grants: (userId) => query((db) => queries.grants(db, userId)),
    revokeGrant: (userId, id) => change(({ db }) => revokeGrant(db, userId, id)),
    async release() {
      if (!watchers.any()) await connection.release();
    },
  });
}
