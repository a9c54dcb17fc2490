import { expect, test } from "vitest";
import { describePostgres } from "../support/postgres";
import { scratchFile } from "../support/scratch";
import { bundled } from "./bundle";
import { deployment, LONG_LEASE, questionsIn, until } from "./harness";

const program = bundled("server.ts");
const TIMEOUT = 300_000;
/** Long enough for the reminder and the escalation to be due, and for every lease to lapse. */
const LATER_MS = 3 * 3_600_000;
const MEMBERS = { managers: ["max", "mia"], directors: ["dora", "dave"] };

/** The people around one chat. A manager approves, the question escalates, and the directors do the rest. */
function people(servers, chatId, tool) {
  const entries = (what) => servers.entries({ chatId, what });
  const shown = new Set();
  const acknowledged = [];

  async function decide(server, user, verb, question) {
    expect((await server.decideAs(user, verb, question.id)).status).toBe(200);
    if (!question.interrupted) acknowledged.push(user);
  }

  /** Makes one move. Says whether there is nothing more to do for now. */
  async function move(server) {
    const state = await server.state(chatId);
    for (const { id } of questionsIn(state)) shown.add(id);
    const [question] = state.pending;
    if (!state.items.length) return void (await server.send(chatId, tool));
    if (state.activeRun?.working) return false;
    if (!question) return true;

    const voters = question.approvals.by.map(({ id }) => id);
    const next = MEMBERS[question.assignee.group].find((id) => !voters.includes(id));
    const waitsToEscalate = !question.interrupted && !question.escalatedAt && voters.length > 0;
    if (waitsToEscalate) return true;
    // Asked about an interrupted refund, they look whether it was made.
    const wasMade = question.interrupted && entries(`${tool} happened`).length > 0;
    await decide(server, next, wasMade ? "decline" : "answer", question);
    return false;
  }

  /** What the channel heard of the first question, without repeats. */
  function heard() {
    const [questionId] = shown;
    const events = entries("heard").filter(({ id }) => id.startsWith(questionId));
    return [...new Map(events.map(({ id, type }) => [id, type])).values()];
  }

  /** Says whether the kill left doubt about the call. */
  async function check(server) {
    const state = await server.state(chatId);
    const [question, ...again] = questionsIn(state);
    expect([question, ...again].map(({ id }) => id)).toEqual([...shown]);
    expect(question).toMatchObject({ status: "answered", assignee: { group: "directors" } });
    const voters = question.approvals.by.map(({ id }) => id);
    expect(new Set(voters).size).toBe(2);
    expect(voters).toEqual(expect.arrayContaining(acknowledged));
    for (const repeat of again) expect(repeat).toMatchObject({ interrupted: true, approvals: { needed: 2 } });

    const starts = entries(`${tool} started`);
    expect(entries(`${tool} happened`)).toHaveLength(1);
    expect(starts.length).toBeLessThanOrEqual(1 + again.filter(({ status }) => status === "answered").length);
    expect(starts[0].approvedBy).toEqual(voters);
    expect(new Set(starts.map(({ callId }) => callId)).size).toBe(1);

    const reports = state.items.filter(({ type, text }) => type === "message" && /^(Done|Told):/.test(text));
    expect(reports.map(({ text }) => text.slice(0, 4))).toEqual(
      tool === "refund" ? ["Done"] : ["Done", "Told"],
    );
    if (!again.length) expect(reports.at(-1).text).toContain(`${tool} ok`);
    expect(state).toMatchObject({ status: "idle", lastRun: { status: "completed" } });

    const vote = voters[0] === "max";
    const between = vote ? ["vote", "reminder", "escalation"] : ["reminder", "escalation", "vote"];
    expect(heard()).toEqual(["opened", ...between, "closed"]);
    return again.length > 0;
  }

  return { chatId, move, check, hasHeard: (type) => heard().includes(type) };
}

/** Takes the chats to their end on one server, but for those that freeze on the way. */
async function play(server, chats) {
  const frozen = new Set();
  const freezings = new Map(
    chats.map((chat) => [
      chat,
      server.frozen(chat.chatId).then(
        () => frozen.add(chat),
        () => {},
      ),
    ]),
  );
  // A request to a frozen chat never returns.
  const untilEach = (isDone) =>
    Promise.all(
      chats.map((chat) => Promise.race([freezings.get(chat), until(() => frozen.has(chat) || isDone(chat))])),
    );

  await untilEach((chat) => chat.move(server));
  await untilEach((chat) => chat.hasHeard("vote"));
  await server.tell("passTime", LATER_MS);
  // Nobody looks at a chat meanwhile, so it is the tick that escalates.
  await untilEach((chat) => chat.hasHeard("escalation"));
  await untilEach((chat) => chat.move(server));
  await untilEach((chat) => chat.hasHeard("closed"));
  return frozen;
}

/** One that is under way when the clock jumps is made again. */
const isRepeatedDelivery = (point) => point.includes("telling") && !point.endsWith("#1");

async function survivesKill(database, tool) {
  const servers = deployment(program, database);
  const doomed = await servers.start(LONG_LEASE, { hasChannel: true });

  // An undisturbed chat shows which points there are. Then there is one chat for each, which gets no further.
  await doomed.tell("trace", { chatId: "undisturbed" });
  await play(doomed, [people(servers, "undisturbed", tool)]);
  const points = servers
    .entries({ what: "point" })
    .map(({ point }) => point)
    .filter((point) => !isRepeatedDelivery(point));
  const chats = points.map((point, index) => ({ ...people(servers, `chat-${index}`, tool), point }));
  await Promise.all(chats.map(({ chatId, point }) => doomed.tell("trace", { chatId, freezeAt: point })));
  const frozen = await play(doomed, chats);
  const unreached = () => chats.filter((chat) => !frozen.has(chat)).map(({ point }) => point);
  await until(unreached, ({ length }) => length === 0);
  expect(chats.length).toBeGreaterThan(30);
  expect(await doomed.kill()).toBe("SIGKILL");

  const server = await servers.start(LONG_LEASE, { hasChannel: true, clockAheadMs: 3 * LATER_MS });
  await play(server, chats);
  const inDoubt = [];
  for (const { point, check } of chats) {
    const failing = (error) =>
      Promise.reject(Object.assign(error, { message: `At ${point}: ${error.message}` }));
    if (await check(server).catch(failing)) inDoubt.push(point);
  }
  // A kill leaves doubt only between the write of the call's start and the write of its result. The channel is
  // told meanwhile, so its points may fall on either side.
  expect(inDoubt.filter((point) => !point.includes("telling"))).toEqual([
    expect.stringMatching(/^after writing/),
    `${tool}: before its effect #1`,
    `${tool}: after its effect #1`,
    expect.stringMatching(/^before writing/),
  ]);
  expect(server.errors()).toBe("");
}

const TOOLS = [
  ["an approval that escalates", "refund"],
  ["a background approval that escalates", "refundLater"],
];

test.for(TOOLS)("kill -9 at each step of %s loses nothing, on SQLite", { timeout: TIMEOUT }, ([, tool]) =>
  survivesKill(scratchFile("chats.db"), tool),
);

describePostgres("on PostgreSQL", (postgres) => {
  test.for(TOOLS)("kill -9 at each step of %s loses nothing", { timeout: TIMEOUT }, async ([, tool]) =>
    survivesKill(await postgres.fresh(), tool),
  );
});
