import { describe, expect, test, vi } from "vitest";
import { describePostgres } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { bundled } from "./bundle";
import { deployment, LONG_LEASE, until } from "./harness";
import { QUESTION_ID, writeOldChat } from "./old-chat";

const program = bundled("server.ts");
const MESSAGES = 280;
const MEGABYTE = "x".repeat(1_000_000);

async function bytesOf(url) {
  let bytes = 0;
  for await (const chunk of (await fetch(url)).body) bytes += chunk.length;
  return bytes;
}

// The first release stored each message twice, so this log is longer than the longest string that Node can make.
function onAnyDurableStore(fresh) {
  const name = "a chat of 560 MB from the first release converts, goes on and is erased, in a heap of 150 MB";
  test(name, { timeout: 300_000 }, async () => {
    const database = await fresh();
    await writeOldChat(database, { runs: MESSAGES, text: MEGABYTE });
    vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=150");
    const server = await deployment(program, database).start({ ...LONG_LEASE, tickMs: null });
    vi.unstubAllEnvs();
    const recent = async () => (await server.request("GET", "/chat/old?recent=4")).body;

    await server.tell("tick");
    expect(await recent()).toMatchObject({
      items: [{ text: MEGABYTE }, { text: "Hello." }, { text: "ask_user email" }, { id: QUESTION_ID }],
      hasEarlier: true,
    });
    expect((await server.answer(QUESTION_ID, "Cash")).status).toBe(200);
    const { lastRun } = await until(recent, ({ activeRun }) => !activeRun);
    expect(lastRun.text).toBe("Done: User answered: Cash | email ok");

    expect(await bytesOf(`${server.api}/chat/old`)).toBeGreaterThan(MESSAGES * MEGABYTE.length);
    expect((await server.request("DELETE", "/chat/old")).status).toBe(204);
    expect((await server.state("old")).items).toEqual([]);
  });
}

describe("SQLite", () => onAnyDurableStore(() => scratchFile("chats.db")));
describePostgres("PostgreSQL", (postgres) => onAnyDurableStore(() => postgres.fresh()));
