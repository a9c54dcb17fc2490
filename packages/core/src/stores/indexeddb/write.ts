import type { ChatKey } from "../../protocol/types";
import type { Write } from "../types";
import { CHATS, EVENTS, QUESTIONS, resultOf, type ChatRecord, type QuestionRecord } from "./database";

async function apply(transaction: IDBTransaction, { userId, chatId }: ChatKey, write: Write) {
  const chats = transaction.objectStore(CHATS);
  const events = transaction.objectStore(EVENTS);
  const questions = transaction.objectStore(QUESTIONS);
  const key = [userId, chatId];

  const stored = await resultOf<ChatRecord | undefined>(chats.get(key));
  if ((stored?.head.rev ?? 0) !== write.head.rev - 1) return false;

  if (write.erase) {
    events.delete(IDBKeyRange.bound([...key, 0], [...key, Infinity]));
    for (const id of await resultOf<string[]>(questions.index("chat").getAllKeys(key))) questions.delete(id);
  }
  const summary = write.summary ?? (write.erase ? undefined : stored?.summary);
  chats.put({ userId, chatId, head: write.head, wakeAt: write.wakeAt, summary } satisfies ChatRecord);
  for (const event of write.events) events.add(JSON.stringify(event), [...key, event.seq]);
  for (const { audience, question } of write.questions) {
    const record: QuestionRecord = { id: question.id, userId, chatId };
    if (question.status === "pending") {
      record.pending = { audience, askedAt: question.askedAt, question: JSON.stringify(question) };
    }
    questions.put(record);
  }
  return true;
}

/** The browser runs such transactions one at a time across all tabs, so no other lock is needed. */
export function writeChat(db: IDBDatabase, key: ChatKey, write: Write) {
  return new Promise<boolean>((resolve, reject) => {
    const transaction = db.transaction([CHATS, EVENTS, QUESTIONS], "readwrite", { durability: "strict" });
    const applied = apply(transaction, key, write);
    transaction.oncomplete = () => resolve(applied);
    transaction.onabort = () => reject(transaction.error ?? new Error("The browser aborted the write."));
    applied.catch((error) => {
      reject(error);
      try {
        transaction.abort();
      } catch {
        // A failed request has already aborted it.
      }
    });
  });
}
