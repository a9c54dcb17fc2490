import assert from "node:assert/strict";
import { withFile } from "../lib/sqlite.js";

const DEADLINES = Number(process.env.BENCH_OVERDUE ?? 50_000);

/** One `tick` in a new process, as after an outage in which every waiting question's deadline passed. */
export default async function overdue(lab) {
  const env = { SQLITE_PATH: lab.file() };
  const asker = await lab.worker("overdue", env);
  await asker.askLongAgo(DEADLINES);
  await asker.stop();

  const server = await lab.worker("overdue", env);
  const { replies, ...measured } = await server.tick();
  await server.stop();
  assert.equal(replies + measured.failed, DEADLINES, "Each run must have gone on, once, or failed.");
  const [{ ended }] = withFile(env.SQLITE_PATH, (query) =>
    query("SELECT count(*) AS ended FROM askback_chats WHERE status = 'idle'"),
  );
  assert.equal(ended, DEADLINES, "The end of each run must be stored.");
  return { deadlines: DEADLINES, ...measured };
}
