import type { ChatKey } from "../../protocol/types";
import { serialize, toGrantRecord } from "../records";
import { shortHash } from "../short-hash";
import type { Head, Write } from "../types";
import {
  CHATS,
  EVENTS,
  GRANTS,
  INDEX,
  QUESTIONS,
  resultOf,
  TOMBSTONES,
  type ChatRecord,
  type QuestionRecord,
  type TombstoneRecord,
} from "./database";
import { findChat, grantRecordsOf, LAST } from "./queries";

/**
 * Resolves once the work is on disk. The browser runs such transactions one at a time across all tabs, so no
 * other lock is needed.
 */
function transact<T>(db: IDBDatabase, work: (transaction: IDBTransaction) => Promise<T>) {
  return new Promise<T>((resolve, reject) => {
    const transaction = db.transaction([CHATS, EVENTS, INDEX, QUESTIONS, GRANTS, TOMBSTONES], "readwrite", {
      durability: "strict",
    });
    const result = work(transaction);
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error ?? new Error("The browser aborted the write."));
    result.catch((error) => {
      reject(error);
      try {
        transaction.abort();
      } catch {
        // A failed request has already aborted it.
      }
    });
  });
}

const eventsOf = ({ userId, chatId }: ChatKey) =>
  IDBKeyRange.bound([userId, chatId, 0], [userId, chatId, Infinity]);

async function toTombstone(transaction: IDBTransaction, key: ChatKey, head: Head): Promise<void> {
  const events = await resultOf<string[]>(transaction.objectStore(EVENTS).getAll(eventsOf(key)));
  transaction.objectStore(TOMBSTONES).put({ head, events } satisfies TombstoneRecord, shortHash(key));
  transaction.objectStore(EVENTS).delete(eventsOf(key));
  transaction.objectStore(CHATS).delete([key.userId, key.chatId]);
}

function fromTombstone(transaction: IDBTransaction, key: ChatKey, { head, events }: TombstoneRecord): void {
  const firstSeq = head.seq - events.length + 1;
  for (const [index, event] of events.entries()) {
    transaction.objectStore(EVENTS).add(event, [key.userId, key.chatId, firstSeq + index]);
  }
  transaction.objectStore(TOMBSTONES).delete(shortHash(key));
}

/** `false` when another write came first. */
export function writeChat(db: IDBDatabase, { userId, chatId }: ChatKey, write: Write): Promise<boolean> {
  return transact(db, async (transaction) => {
    const chats = transaction.objectStore(CHATS);
    const events = transaction.objectStore(EVENTS);
    const index = transaction.objectStore(INDEX);
    const questions = transaction.objectStore(QUESTIONS);
    const grants = transaction.objectStore(GRANTS);
    const key = [userId, chatId];

    const { head, chat: stored, tombstone } = await findChat(transaction, { userId, chatId });
    if (head.rev !== write.head.rev - 1) return false;
    if (tombstone) fromTombstone(transaction, { userId, chatId }, tombstone);

    if (write.erase) {
      events.delete(eventsOf({ userId, chatId }));
      index.delete(IDBKeyRange.bound(key, [...key, LAST]));
      const ids = await resultOf<string[]>(questions.index("chat").getAllKeys(key));
      for (const id of ids) questions.delete(id);
    }
    const summary = write.summary ?? (write.erase ? undefined : stored?.summary);
    const usedAt = write.usedAt ?? stored?.usedAt;
    const { wakeAt = stored?.wakeAt ?? null } = write;
    chats.put({
      userId,
      chatId,
      head: write.head,
      wakeAt,
      summary,
      usedAt,
    } satisfies ChatRecord);
    for (const seq of write.removed ?? []) events.delete([...key, seq]);
    for (const [name, value] of write.entries ?? []) index.put(value, [...key, name]);
    for (const event of write.events) events.add(serialize(event), [...key, event.seq]);
    for (const { audience, question } of write.questions) {
      const record: QuestionRecord = { id: question.id, userId, chatId };
      if (question.status === "pending") {
        record.pending = { audience, askedAt: question.askedAt, question: serialize(question) };
      }
      questions.put(record);
    }
    for (const grant of (write.grants ?? []).map(toGrantRecord)) {
      const existing = await resultOf<number>(grants.count([grant.userId, grant.subject]));
      if (existing === 0) grants.add(grant);
    }
    if (write.tombstone) await toTombstone(transaction, { userId, chatId }, write.head);
    return true;
  });
}

export function revokeGrant(db: IDBDatabase, userId: string, id: string): Promise<boolean> {
  return transact(db, async (transaction) => {
    const grants = transaction.objectStore(GRANTS);
    const record = (await grantRecordsOf(grants, userId)).find((grant) => grant.id === id);
    if (record) grants.delete([userId, record.subject]);
    return record !== undefined;
  });
}
