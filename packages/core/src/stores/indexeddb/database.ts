import type { ChatKey, ChatSummary } from "../../protocol/types";
import { cannotOpen } from "../errors";
import { FORMAT, newerFormat } from "../format";
import type { Head } from "../types";

export const CHATS = "askback_chats";
export const EVENTS = "askback_events";
export const QUESTIONS = "askback_questions";

/** An index leaves out a record whose key is null or absent, which is how a chat leaves `due` and `recent`. */
export interface ChatRecord extends ChatKey {
  head: Head;
  wakeAt: number | null;
  summary?: Omit<ChatSummary, "id">;
}

/** A closed question keeps only what `locate` needs. */
export interface QuestionRecord extends ChatKey {
  id: string;
  pending?: { audience: string; askedAt: number; question: string };
}

export const resultOf = <T>(request: IDBRequest) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result as T);
    request.onerror = () => reject(request.error);
  });

function createStores(db: IDBDatabase) {
  const chats = db.createObjectStore(CHATS, { keyPath: ["userId", "chatId"] });
  chats.createIndex("due", "wakeAt");
  chats.createIndex("recent", ["userId", "summary.updatedAt", "chatId"]);
  db.createObjectStore(EVENTS);
  const questions = db.createObjectStore(QUESTIONS, { keyPath: "id" });
  questions.createIndex("chat", ["userId", "chatId"]);
  questions.createIndex("inbox", ["pending.audience", "pending.askedAt", "id"]);
}

/** The format is the database's version, so the browser itself refuses to open a newer one. */
export async function openDatabase(name: string): Promise<IDBDatabase> {
  const place = `The IndexedDB database ${JSON.stringify(name)}`;
  let db: IDBDatabase;
  try {
    const request = indexedDB.open(name, FORMAT);
    request.onupgradeneeded = () => createStores(request.result);
    db = await resultOf(request);
  } catch (error) {
    if (error instanceof DOMException && error.name === "VersionError") throw newerFormat(place);
    throw cannotOpen(place, "Use indexedDbStore in a browser that allows the site to store data.", error);
  }
  if (db.objectStoreNames.contains(CHATS)) return db;
  db.close();
  throw new Error(
    `${place} belongs to something else, and was left untouched. Give indexedDbStore another name.`,
  );
}
