import { lazyConnection } from "../connection";
import { readInbox } from "../records";
import { toRows } from "../rows";
import { asStore, type Store } from "../types";
import { createWatchers } from "../watchers";
import { closeDatabase, openDatabase, whenFree } from "./database";
import { createErasedRows } from "./erased-rows";
import { createReader, type Reader } from "./reader";
import { scrubFile } from "./scrub";
import { createWriter, revokeGrant } from "./writer";

const POLL_MS = 50;

/**
 * Keeps chats in a SQLite file, which is opened or made on first use. Give it a file of its own: if another
 * SQLite library in the process opens that file, writes can be lost. Needs the `libsql` package.
 */
export function sqliteStore(path: string): Store {
  if (typeof path !== "string" || path.trim() === "" || /^(?!file:)\w{2,}:\/\//.test(path)) {
    throw new TypeError(
      'sqliteStore needs the path of a local file, and has nowhere to keep chats. Try sqliteStore("chats.db").',
    );
  }

  const connection = lazyConnection(
    async () => {
      const db = await openDatabase(path);
      try {
        const erased = await whenFree(() => createErasedRows(db));
        // A process may have died in the middle of an erase.
        await erased.deleteAll();
        return await whenFree(() => ({
          db,
          erased,
          reader: createReader(db),
          write: createWriter(db, erased),
        }));
      } catch (error) {
        db.close();
        throw error;
      }
    },
    ({ db }) => closeDatabase(db),
  );
  const query = <T>(work: (reader: Reader) => T) =>
    connection.use(({ reader }) => whenFree(() => work(reader)));

  const deleteErased = () => connection.use(({ erased }) => erased.deleteAll());

  const watchers = createWatchers(POLL_MS, async () => {
    const changes = await query((reader) => reader.changes(watchers.keys));
    for (const { key, rev } of changes) watchers.notify(key, rev);
  });

  return asStore({
    read: (key, after, limit, maxBytes) => query((reader) => reader.read(key, after, limit, maxBytes)),
    eventsAt: (key, positions) => query((reader) => reader.eventsAt(key, positions)),
    lookUp: (key, name) => query((reader) => reader.lookUp(key, name)),
    async write(key, write) {
      const rows = toRows(key, write);
      const won = await connection.use(({ write }) => write(rows));
      if (won) watchers.notify(key, write.head.rev);
      if (won && write.erase) await deleteErased();
      return won;
    },
    watch: watchers.watch,
    due: (now, limit, from) => query((reader) => reader.due(now, limit, from)),
    locate: (questionId) => query((reader) => reader.locate(questionId)),
    inbox: (audiences, limit, after) =>
      readInbox((count, from) => query((reader) => reader.inbox(audiences, count, from)), limit, after),
    chats: (userId, limit, after) => query((reader) => reader.chats(userId, limit, after)),
    chatIds: (userId, limit) => query((reader) => reader.chatIds(userId, limit)),
    unusedChats: (before, limit, after) => query((reader) => reader.unusedChats(before, limit, after)),
    async scrub() {
      await deleteErased();
      if (path !== ":memory:") await connection.use(({ db }) => scrubFile(db, path));
    },
    findGrant: (key) => query((reader) => reader.findGrant(key)),
    grants: (userId) => query((reader) => reader.grants(userId)),
    revokeGrant: (userId, id) => connection.use(({ db }) => revokeGrant(db, userId, id)),
    async release() {
      // Closing a database in memory would erase it.
      if (!watchers.any() && path !== ":memory:") await connection.release();
    },
  });
}
