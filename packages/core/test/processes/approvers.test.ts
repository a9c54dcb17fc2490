import { expect, test } from "vitest";
import { describePostgres } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { bundled } from "./bundle";
import { deployment, LONG_LEASE, questionsIn, until } from "./harness";

const program = bundled("server.ts");
const TIMEOUT = 300_000;
const FREE_ROUNDS = 5;

const VOTING = "before writing changed";
/** For each tool, the write that closes its approval. */
const CLOSING = {
  refund: "before writing changed,run",
  refundLater: "before writing changed,_request,started",
};

const yes = (user) => [user, "answer"];
const withdrawal = ["ann", "withdraw"];

/** Two servers on one database, and Ann's chats, each with a call that two managers must approve. */
async function twoServers(database) {
  const servers = deployment(program, database);
  const pair = await Promise.all([servers.start(LONG_LEASE), servers.start(LONG_LEASE)]);
  const [slow, fast] = pair;
  let chats = 0;

  async function ask(tool) {
    const chatId = `chat-${++chats}`;
    await slow.send(chatId, tool);
    const { id } = await fast.question(chatId);
    const decide = async (server, [user, verb]) => (await server.decideAs(user, verb, id)).status;
    return {
      decide: (move) => decide(fast, move),
      /** Gives the statuses of moves that are all sent at once, to the two servers in turn. */
      together: (moves) => Promise.all(moves.map((move, index) => decide(pair[index % 2], move))),
      /** The worst case: one server has decided, and the other stores its own decision before that is written. */
      async overtake(point, slowMove, fastMove) {
        const held = () => servers.entries({ what: "held" }).length;
        const before = held();
        await slow.tell("hold", point);
        const slowStatus = decide(slow, slowMove);
        await until(held, (count) => count > before);
        const fastStatus = await decide(fast, fastMove);
        await slow.tell("release", point);
        return { slow: await slowStatus, fast: fastStatus };
      },
      async outcome() {
        const state = await fast.stateWhen(chatId, ({ activeRun }) => !activeRun?.working);
        const [{ status, approvals }, ...more] = questionsIn(state);
        expect([more, slow.errors(), fast.errors()]).toEqual([[], "", ""]);
        const calls = servers
          .entries({ chatId, what: `${tool} started` })
          .map(({ approvedBy }) => approvedBy);
        return { status, voters: approvals.by.map(({ id }) => id), calls };
      },
    };
  }
  return ask;
}

const approvedBy = (...voters) => ({ status: "answered", voters, calls: [voters] });
const WITHDRAWN = { status: "cancelled", voters: ["max"], calls: [] };

async function raceAtWorst(ask, tool) {
  const twice = await ask(tool);
  expect(await twice.overtake(VOTING, yes("max"), yes("max"))).toEqual({ slow: 403, fast: 200 });
  expect(await twice.outcome()).toEqual({ status: "pending", voters: ["max"], calls: [] });

  // Each server takes its yes for the first, and neither may be lost.
  const first = await ask(tool);
  expect(await first.overtake(VOTING, yes("max"), yes("mia"))).toEqual({ slow: 200, fast: 200 });
  expect(await first.outcome()).toEqual(approvedBy("mia", "max"));

  for (const [slowMove, fastMove, outcome] of [
    [yes("moe"), yes("mia"), approvedBy("max", "mia")],
    [withdrawal, yes("mia"), approvedBy("max", "mia")],
    [yes("mia"), withdrawal, WITHDRAWN],
  ]) {
    const last = await ask(tool);
    await last.decide(yes("max"));
    expect(await last.overtake(CLOSING[tool], slowMove, fastMove)).toEqual({ slow: 409, fast: 200 });
    expect(await last.outcome()).toEqual(outcome);
  }
}

async function raceFreely(ask, tool) {
  const crowd = await ask(tool);
  const users = ["max", "max", "ann", "max", "mia", "mia", "moe", "moe"];
  const statuses = await crowd.together(users.map(yes));
  const counted = users.filter((_user, index) => statuses[index] === 200);
  const { voters, ...rest } = await crowd.outcome();
  expect(rest).toEqual({ status: "answered", calls: [voters] });
  expect(voters.toSorted()).toEqual(counted);
  expect([voters.length, new Set(voters).size, voters.includes("ann")]).toEqual([2, 2, false]);

  const last = await ask(tool);
  await last.decide(yes("max"));
  const [approval, withdrawing] = await last.together([yes("mia"), withdrawal]);
  expect([approval, withdrawing].sort()).toEqual([200, 409]);
  expect(await last.outcome()).toEqual(approval === 200 ? approvedBy("max", "mia") : WITHDRAWN);
}

async function race(database) {
  const ask = await twoServers(database);
  for (const tool of ["refund", "refundLater"]) {
    await raceAtWorst(ask, tool);
    await Promise.all(Array.from({ length: FREE_ROUNDS }, () => raceFreely(ask, tool)));
  }
}

const TITLE = "racing approvers each count once, the call runs once, and a withdrawal wins or loses whole";

test(`${TITLE}, on SQLite`, { timeout: TIMEOUT }, () => race(scratchFile("chats.db")));

describePostgres("two processes on PostgreSQL", (postgres) => {
  test(TITLE, { timeout: TIMEOUT }, async () => race(await postgres.fresh()));
});
