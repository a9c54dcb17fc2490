import { nextTurn } from "../../timers";
import { transaction, whenFree, type Database } from "./database";

const now = performance.now.bind(performance);

/** How long one transaction goes on deleting. */
const SLICE_MS = 5;
/** Few, since one row may hold megabytes. */
const ROWS_AT_A_TIME = 20;

/** Each table that has rows of a chat, and the column that tells those rows apart. */
const TABLES = { askback_questions: "id", askback_events: "seq", askback_index: "name" };

/**
 * SQLite works on the event loop, and deleting a long chat at once would hold it. So an erase gives the chat a new
 * row id, which cuts it off from all that it had in one step. What is left under the old id goes in slices.
 */
export function createErasedRows(db: Database) {
  // The new id is the highest, so SQLite never hands the old one out again.
  const nextId = db.prepare("SELECT max(id) + 1 FROM askback_chats").raw();
  const move = db.prepare("UPDATE askback_chats SET id = ? WHERE id = ?");
  const list = db.prepare("INSERT INTO askback_erased (chat) VALUES (?)");
  const unlist = db.prepare("DELETE FROM askback_erased WHERE chat = ?");
  const firstListed = db.prepare("SELECT chat FROM askback_erased LIMIT 1").raw();
  const deletes = Object.entries(TABLES).map(([table, column]) =>
    db.prepare(
      `DELETE FROM ${table} WHERE chat = ?1 AND ${column} IN (
         SELECT ${column} FROM ${table} WHERE chat = ?1 LIMIT ${ROWS_AT_A_TIME})`,
    ),
  );
  const nextChat = () => (firstListed.get([]) as [number] | undefined)?.[0];
  let deleting = Promise.resolve();

  function deleteSlice(): void {
    const endsAt = now() + SLICE_MS;
    for (let chat = nextChat(); chat !== undefined && now() < endsAt; chat = nextChat()) {
      const hadRows = deletes.some((statement) => statement.run([chat]).changes > 0);
      if (!hadRows) unlist.run([chat]);
    }
  }

  async function deleteSlices(): Promise<void> {
    while ((await whenFree(nextChat)) !== undefined) {
      await whenFree(() => transaction(db, deleteSlice));
      await nextTurn();
    }
  }

  return {
    /** Inside the transaction that erases the chat. Gives its new id. */
    detach(chat: number): number {
      const [id] = nextId.get([]) as [number];
      move.run([id, chat]);
      list.run([chat]);
      return id;
    },

    /** Calls take turns, or many erases at once would each take a slice of one turn of the event loop. */
    deleteAll(): Promise<void> {
      deleting = deleting.then(deleteSlices, deleteSlices);
      return deleting;
    },
  };
}

export type ErasedRows = ReturnType<typeof createErasedRows>;
