import { driverOf } from "#core/stores/types";
import { firstRelease } from "../first-release/frozen";

export const QUESTION_ID = "TheOldQuestion";
const KEY = { userId: "ann", chatId: "old" };
const agentPath = ["clerk"];

function opening(runId, text) {
  const id = `${runId}Message`;
  return [
    { type: "item", item: { type: "message", id, role: "user", text, at: 1, state: "done", runId } },
    { type: "_request", request: { runId, messageId: id, input: text, canAsk: false, info: KEY } },
    { type: "started", runId },
  ];
}

function finishedRun(runId, text) {
  const id = `${runId}/0`;
  const usage = { inputTokens: 0, outputTokens: 0 };
  return [
    ...opening(runId, text),
    {
      type: "item",
      item: { type: "message", id, role: "assistant", text: "He", at: 1, state: "streaming", agentPath },
    },
    { type: "text", id, text: "llo." },
    { type: "patch", id, patch: { state: "done" } },
    { type: "_step", path: "/0", change: { outcome: { value: { text: "Hello.", calls: [] } } } },
    { type: "ended", result: { id: runId, status: "completed", text: "Hello.", usage } },
  ];
}

const spec = { kind: "ask", text: "Which account?", choices: [], multiple: false, allowFreeform: true };
const question = { ...spec, id: QUESTION_ID, agentPath, askedAt: 1, expiresAt: null, status: "pending" };

function waitingRun(runId) {
  const call = {
    id: "call",
    name: "ask_user",
    arguments: '{"question":"Which account?"}',
    asks: true,
    questions: [spec],
  };
  return [
    ...opening(runId, "ask_user email"),
    { type: "_step", path: "/0", change: { outcome: { value: { text: "", calls: [call] } } } },
    { type: "_step", path: "/0/0", change: { admitted: true } },
    { type: "_budget", path: "", change: { calls: 1 } },
    { type: "opened", question },
    { type: "_origin", id: QUESTION_ID, origin: { runId, path: "/0/0/ask0", timeoutMs: null } },
    { type: "_step", path: "/0/0/ask0", change: { questions: [QUESTION_ID] } },
    { type: "run", change: { working: false } },
  ];
}

/**
 * Has the first release's own store write Ann's chat "old": `runs` exchanges, then a question that waits. The events
 * are made here, in the shapes of stores/fixtures/format-1. Gives the ids of its items.
 */
export async function writeOldChat(database, { runs, text }) {
  const open = /^postgres(ql)?:/.test(database) ? firstRelease.postgresStore : firstRelease.sqliteStore;
  const store = driverOf(open(database));
  const head = { rev: 0, seq: 0, work: '{"leases":{},"outbox":[],"refs":{}}' };
  const itemIds = [];
  async function append(events, more = {}) {
    itemIds.push(...events.flatMap(({ item, question }) => (item ?? question)?.id ?? []));
    const positioned = events.map((event) => ({ ...event, seq: ++head.seq }));
    head.rev++;
    await store.write(KEY, { head: { ...head }, events: positioned, wakeAt: null, questions: [], ...more });
  }

  await append([{ type: "agent", name: "clerk" }]);
  const runsAtOnce = Math.ceil(1_000_000 / text.length);
  for (let done = 0; done < runs; done += runsAtOnce) {
    const count = Math.min(runsAtOnce, runs - done);
    await append(Array.from({ length: count }, (_, n) => finishedRun(`run${done + n}`, text)).flat());
  }
  await append(waitingRun("last"), {
    // So that a tick opens it.
    wakeAt: 1,
    questions: [{ audience: '["user","ann"]', question }],
    summary: { title: "Old", status: "waiting", updatedAt: 1 },
  });
  await store.release();
  return itemIds;
}
