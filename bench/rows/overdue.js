import assert from "node:assert/strict";
import { copyFile } from "node:fs/promises";
import { withFile } from "../lib/sqlite.js";

const DEADLINES = Number(process.env.BENCH_OVERDUE ?? 50_000);

/** Node lets garbage pile up to several times the live heap, unless it is told that memory is tight. */
const SMALL_HEAP = "--max-old-space-size=48 --max-semi-space-size=8";

/** One `tick` in a new process, as after an outage in which every waiting question's deadline passed. */
export default async function overdue(lab) {
  const [path, copy] = [lab.file(), lab.file()];
  const asker = await lab.worker("overdue", { SQLITE_PATH: path });
  await asker.askLongAgo(DEADLINES);
  await asker.stop();
  await copyFile(path, copy);

  const measured = await tick(lab, { SQLITE_PATH: path });
  const smallHeap = await tick(lab, { SQLITE_PATH: copy, NODE_OPTIONS: SMALL_HEAP });
  return { deadlines: DEADLINES, ...measured, smallHeap: { flags: SMALL_HEAP, ...smallHeap } };
}

async function tick(lab, env) {
  const server = await lab.worker("overdue", env);
  const { replies, ...measured } = await server.tick();
  await server.stop();
  assert.equal(replies + measured.failed, DEADLINES, "Each run must have gone on, once, or failed.");
  const [{ ended }] = withFile(env.SQLITE_PATH, (query) =>
    query("SELECT count(*) AS ended FROM askback_chats WHERE status = 'idle'"),
  );
  assert.equal(ended, DEADLINES, "The end of each run must be stored.");
  return measured;
}
