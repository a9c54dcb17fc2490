import { writePlainLogs } from "../lib/plain-log.js";
import { interleave, summarise } from "../lib/sample.js";
import { openTab } from "../lib/tab.js";

const CALLS = [100, 250, 500];
const MESSAGES = [1000, 10_000];

/** CPU milliseconds to resume a long run, and to open a long chat on the server and in the browser. */
export default async function longLog(lab, { rounds = 3 }) {
  const env = { SQLITE_PATH: lab.file() };
  writePlainLogs(env.SQLITE_PATH, MESSAGES);
  const worker = await lab.worker("long-log", env);
  await worker.run(lab.unique(), 200);
  const runs = [];
  for (let round = 0; round < rounds; round++) runs.push(await worker.run(lab.unique(), 500));
  // One resume takes a few milliseconds, so the two before it are counted with it.
  const resumeAt = (calls) => summarise(runs.flatMap((run) => run.slice(calls / 10 - 3, calls / 10)));

  const host = await lab.host("askback", env);
  // The first use converts each chat, which the row `old-chat` times.
  for (const size of MESSAGES) await worker.open(`chat-${size}`, size);
  const bySize = (measure) =>
    Object.fromEntries(MESSAGES.map((size) => [size, () => measure(`chat-${size}`, size)]));
  return {
    resume: Object.fromEntries(CALLS.map((calls) => [calls, resumeAt(calls)])),
    server: await interleave(rounds * 3, bySize(worker.open)),
    browser: await interleave(
      rounds,
      bySize(async (chatId, size) => {
        const tab = await openTab(lab, host, "askback", size, chatId);
        const spent = await tab.threadMs();
        await tab.close();
        return spent;
      }),
    ),
  };
}
