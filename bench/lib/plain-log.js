import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import Database from "libsql";
import { earlierMessage } from "./texts.js";

const FORMAT_1 = new URL("../../packages/core/test/stores/fixtures/format-1/sqlite.sql", import.meta.url);
const NO_WORK = JSON.stringify({ leases: {}, outbox: [], refs: {} });

const randomId = () => randomBytes(11).toString("hex");

/** What the first release stores for a message and a reply that came in one piece. */
function runEvents(chatId, index, at) {
  const [runId, messageId] = [randomId(), randomId()];
  const [input, text] = [earlierMessage(index), earlierMessage(index + 1)];
  const message = { type: "message", at, state: "done" };
  const usage = { inputTokens: 0, outputTokens: 0 };
  return [
    { type: "item", item: { ...message, id: messageId, role: "user", text: input, runId } },
    {
      type: "_request",
      request: { runId, messageId, input, canAsk: false, info: { chatId, userId: "user" } },
    },
    { type: "started", runId },
    {
      type: "item",
      item: { ...message, id: `${runId}/0`, role: "assistant", text, agentPath: ["assistant"] },
    },
    { type: "_step", path: "/0", change: { outcome: { value: { text, calls: [] } } } },
    { type: "_budget", path: "", change: { activeMs: 4 } },
    { type: "ended", result: { id: runId, status: "completed", text, usage } },
  ];
}

/**
 * Writes a SQLite file of format 1 with one chat of each size, named `chat-<size>`. It takes seconds where real
 * runs take minutes, and askback converts each chat on first use.
 */
export function writePlainLogs(path, sizes) {
  const db = new Database(path);
  db.exec("BEGIN");
  db.exec(readFileSync(FORMAT_1, "utf8"));
  db.exec("INSERT INTO askback_format VALUES (1)");
  const addEvent = db.prepare("INSERT INTO askback_events VALUES (?, ?, ?)");
  const addChat = db.prepare("INSERT INTO askback_chats VALUES (?, 'user', ?, ?, ?, ?, NULL, ?, 'idle', ?)");
  const now = Date.now();
  for (const [row, messages] of sizes.entries()) {
    const chatId = `chat-${messages}`;
    let seq = 0;
    const add = (event) => {
      seq++;
      addEvent.run([row + 1, seq, JSON.stringify({ ...event, seq })]);
    };
    add({ type: "agent", name: "assistant" });
    for (let index = 0; index < messages; index += 2) runEvents(chatId, index, now).forEach(add);
    addChat.run([row + 1, chatId, messages, seq, NO_WORK, "Message 0", now]);
  }
  db.exec("COMMIT");
  db.close();
}
