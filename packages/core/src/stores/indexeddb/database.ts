import type { ChatKey, ChatSummary } from "../../protocol/types";
import { cannotOpen } from "../errors";
import { FORMAT, newerFormat } from "../format";
import type { Head } from "../types";

export const CHATS = "askback_chats";
export const EVENTS = "askback_events";
export const INDEX = "askback_index";
export const QUESTIONS = "askback_questions";
export const GRANTS = "askback_grants";
export const TOMBSTONES = "askback_tombstones";

/** An index leaves out a record whose key is null or absent, which is how a chat leaves `due` and `recent`. */
export interface ChatRecord extends ChatKey {
  head: Head;
  wakeAt: number | null;
  summary?: Omit<ChatSummary, "id">;
  usedAt?: number;
}

/** Kept under the hash of the chat's key. It holds the last few events, since those in `EVENTS` are keyed by ids. */
export interface TombstoneRecord {
  head: Head;
  /** As JSON. The last one is at `head.seq`. */
  events: string[];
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

function createFormat1(db: IDBDatabase) {
  const chats = db.createObjectStore(CHATS, { keyPath: ["userId", "chatId"] });
  chats.createIndex("due", "wakeAt");
  chats.createIndex("recent", ["userId", "summary.updatedAt", "chatId"]);
  db.createObjectStore(EVENTS);
  const questions = db.createObjectStore(QUESTIONS, { keyPath: "id" });
  questions.createIndex("chat", ["userId", "chatId"]);
  questions.createIndex("inbox", ["pending.audience", "pending.askedAt", "id"]);
}

function upgradeToFormat2(db: IDBDatabase) {
  db.createObjectStore(GRANTS, { keyPath: ["userId", "subject"] });
  db.createObjectStore(TOMBSTONES);
  db.createObjectStore(INDEX);
}

/** The step at index n leads from format n to the next. */
const STEPS = [createFormat1, upgradeToFormat2];

/** Without a version, it opens the database as it is, and makes a missing one in format 1. */
async function open(name: string, place: string, version?: number): Promise<IDBDatabase> {
  try {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = ({ oldVersion }) => {
      for (const step of STEPS.slice(oldVersion, request.result.version)) step(request.result);
    };
    return await resultOf(request);
  } catch (error) {
    if (error instanceof DOMException && error.name === "VersionError") throw newerFormat(place);
    throw cannotOpen(place, "Use indexedDbStore in a browser that allows the site to store data.", error);
  }
}

/**
 * The format is the database's version. So the browser itself runs an upgrade once, in one transaction, and
 * then refuses the tabs of an older release.
 */
export async function openDatabase(name: string): Promise<IDBDatabase> {
  const place = `The IndexedDB database ${JSON.stringify(name)}`;
  // A look comes first, because asking for our version would also upgrade a database that is not ours.
  const db = await open(name, place);
  const isOurs = db.objectStoreNames.contains(CHATS);
  if (isOurs && db.version === FORMAT) return db;
  db.close();
  if (isOurs) return open(name, place, FORMAT);
  throw new Error(
    `${place} belongs to something else, and was left untouched. Give indexedDbStore another name.`,
  );
}
