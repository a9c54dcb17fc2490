import { driverOf } from "#core/stores/types";
import { onTestFinished } from "vitest";

export const key = { userId: "ann", chatId: "support" };

/** The write that makes a chat's `rev`, with one event at that position. */
export const step = (rev, more = {}) => ({
  head: { rev, seq: rev, work: "" },
  events: [{ seq: rev }],
  wakeAt: null,
  questions: [],
  ...more,
});

export const asked = (id, askedAt, audience = "ann", status = "pending") => ({
  audience,
  question: { id, kind: "ask", text: `Question ${id}`, askedAt, expiresAt: null, status },
});

export const line = (updatedAt, title = "A chat") => ({ title, status: "idle", updatedAt });

/** The store's driver, released when the test ends. */
export function opened(store) {
  const driver = driverOf(store);
  onTestFinished(() => driver.release());
  return driver;
}

/** The revs that a watcher of the chat has been told of. */
export function watched(driver, chat = key) {
  const heard = [];
  onTestFinished(driver.watch(chat, (rev) => heard.push(rev)));
  return heard;
}

export const grant = (id, more = {}) => ({
  id,
  userId: "ann",
  agentPath: ["desk", "clerk"],
  tool: "fetch",
  grantedAt: 1,
  ...more,
});

/** Text that no database can compress, and the same on every run. */
export function noise(length, seed = 1) {
  return Array.from({ length }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return (seed % 36).toString(36);
  }).join("");
}

/** Texts that a database might mangle, or take for one another. */
export const AWKWARD = [
  "",
  " ",
  "a\0b",
  "a\0c",
  "\ud800",
  "\ud801",
  "\ufffd",
  "\\u0000",
  `'";--{,}`,
  "é",
  "É",
  "😀",
  "NULL",
];

export const chat = (chatId, userId = "ann") => ({ userId, chatId });
export const idsIn = (entries) => entries.map(({ question }) => question.id);
