import { memoryStore } from "askback";
import { createAgentServer } from "askback/server";
import { scriptedModel } from "askback/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import { agentWith, call, expectValid, fakeClock, mortal, spyTool } from "../support/chats";

// Several people, servers and channels around one chat. test/chat has the same for one person's verbs.

const GROUPS = { ann: ["managers"], max: ["managers"], mia: ["managers"], dora: ["directors"], eve: [] };
const KEY = { userId: "ann", chatId: "c" };
/** In every question's input, so that a search finds any content that outlives an erase. */
const CONTENT = "confidential";
const ESCALATES_AFTER_MS = 45_000;

/** Small amounts are the owner's to approve, middling ones a manager's, and large ones take two. */
function ruling({ amount, background }) {
  if (amount === 13) throw new Error("Unlucky");
  if (amount < 50) return { background };
  const assignee = { group: "managers" };
  if (amount < 500) return { background, assignee, selfApproval: false, timeoutMs: 70_000 };
  const escalate = { afterMs: ESCALATES_AFTER_MS, to: { group: "directors" } };
  return { background, assignee, approvals: 2, remindAfterMs: 20_000, escalate };
}

/** The same rule, written apart from the engine: whether these people were enough. */
function isEnough(amount, people) {
  if (amount === 13) return false;
  if (amount < 50) return people.length === 1 && people[0] !== "eve";
  const allowed = amount < 500 ? ["max", "mia"] : ["max", "mia", "dora"];
  return people.every((id) => allowed.includes(id)) && new Set(people).size >= (amount < 500 ? 1 : 2);
}

const amount = fc.constantFrom(5, 5, 13, 90, 90, 900, 900, 900);
const reply = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.array(fc.record({ amount, background: fc.boolean() }), { minLength: 1, maxLength: 2 }),
  },
  { weight: 1, arbitrary: fc.constantFrom("poison", "error") },
  { weight: 2, arbitrary: fc.constant("text") },
);
const WEIGHTS = {
  approve: 10,
  race: 3,
  edit: 3,
  decline: 1,
  withdraw: 1,
  send: 4,
  wait: 4,
  crash: 2,
  rule: 1,
  channel: 1,
  retry: 1,
  cancel: 1,
  erase: 1,
};
const verb = fc.constantFrom(
  ...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name)),
);
const move = fc.record({
  verb,
  pick: fc.nat(20),
  amount,
  who: fc.constantFrom("max", "mia", "max", "mia", "ann", "ann", "dora", "eve"),
});

const nextTask = () => new Promise(setImmediate);

function createWorld(replies) {
  const store = memoryStore();
  const world = {
    store,
    starts: [],
    poisonings: [],
    strangerRuns: 0,
    heard: [],
    isRuleDown: false,
    isChannelDown: false,
  };
  let n = 0;
  const model = scriptedModel(() => {
    const next = replies[model.requests.length - 1] ?? "text";
    if (Array.isArray(next))
      return { toolCalls: next.map((input) => call("pay", { ...input, n: n++, note: CONTENT })) };
    if (next === "poison") return { toolCalls: [call("poison")] };
    return next === "error" ? new Error("Down") : { text: "Done" };
  });
  const channel = {
    name: "audit",
    async deliver({ type, question }) {
      if (world.isChannelDown) throw new Error("Down");
      world.heard.push({ type, id: question.id });
    },
  };

  function boot(agentsFor) {
    const process = mortal(store);
    const server = createAgentServer({
      basePath: "/",
      store: process.store,
      agents: agentsFor(() => crash()),
      channels: [channel],
      authorize: ({ headers }) => ({ id: headers.get("x-user"), groups: GROUPS[headers.get("x-user")] }),
      limits: { tickMs: null },
      onError() {},
    });
    return { server, die: process.die };
  }
  const tools = (die) => ({
    pay: spyTool({
      input: z.object({ amount: z.number(), background: z.boolean(), n: z.number(), note: z.string() }),
      needsApproval: (input) => (world.isRuleDown ? Promise.reject(new Error("Down")) : ruling(input)),
      execute({ n, amount }, { approvedBy }) {
        world.starts.push({ n, amount, approvedBy });
        return n % 3 ? "ok" : new Promise((resolve) => setTimeout(resolve, 5000));
      },
    }),
    poison: spyTool({
      readOnly: true,
      execute: (_, { callId }) => new Promise(() => (world.poisonings.push(callId), die())),
    }),
  });
  const bootCurrent = () => boot((die) => [agentWith(model, { tools: tools(die) })]);
  let current = bootCurrent();
  function crash() {
    current.die();
    current = bootCurrent();
  }
  // A server from before a deploy, which has only another agent, whose tool of the same name needs no approval.
  const stranger = scriptedModel(() => (world.strangerRuns++, { text: "Admin here" }));
  const adminTools = { pay: spyTool({ execute: () => world.strangerRuns++ }) };
  const old = boot(() => [agentWith(stranger, { name: "admin", tools: adminTools })]);
  return Object.assign(world, { model, crash, servers: () => [current.server, old.server] });
}

async function play(replies, moves) {
  const world = createWorld(replies);
  const questions = new Map();
  const eventsOf = async () => (await world.store.read(KEY, 0)).events;
  /** Every question as the log last had it, also those of a chat that was erased since. */
  async function observe() {
    for (const event of await eventsOf()) {
      if (event.type === "opened") questions.set(event.question.id, event.question);
      if (event.type !== "changed") continue;
      const known = questions.get(event.id);
      expect(known.status, "a closed question changed").toBe("pending");
      questions.set(event.id, { ...known, ...event.change });
    }
    return [...questions.values()];
  }
  /** A request to a server that dies meanwhile never returns. */
  async function request(server, who, path, body, method = "POST") {
    const init = { method, headers: { "x-user": who }, body: JSON.stringify(body) };
    await Promise.race([
      server.fetch(new Request(`http://localhost${path}`, init)),
      nextTask().then(nextTask),
    ]);
  }
  async function pass(ms) {
    await vi.advanceTimersByTimeAsync(ms);
    for (const server of world.servers()) void server.tick();
    await nextTask();
  }

  await request(world.servers()[0], "ann", "/chat/c/messages", { text: "Go" });
  for (const { verb, pick, amount, who } of moves) {
    if (pick % 4) await nextTask().then(nextTask);
    const [current, old] = world.servers();
    const any = pick % 5 ? current : old;
    const live = new Set((await eventsOf()).map(({ question }) => question?.id));
    const pending = (await observe()).filter(({ id, status }) => status === "pending" && live.has(id));
    const question = pending[pick % pending.length];
    const decide = (user, action, body, server = any) =>
      request(server, user, `/questions/${question?.id}/${action}`, body);
    const withdraw = () => decide("ann", "withdraw");
    const asked = question?.assignee || who === "eve" ? who : "ann";

    if (verb === "approve") await decide(question?.escalatedAt && pick % 2 ? "dora" : asked, "answer");
    else if (verb === "race")
      await Promise.all([
        decide("max", "answer", {}, old),
        decide("max", "answer", {}, current),
        decide("mia", "answer"),
        pick % 2 && withdraw(),
      ]);
    else if (verb === "edit")
      await decide(asked, "answer", { answer: { input: { ...question?.input, amount } } });
    else if (verb === "decline") await decide(asked, verb);
    else if (verb === "withdraw") await withdraw();
    else if (verb === "send") await request(current, "ann", "/chat/c/messages", { text: "yes" });
    else if (verb === "wait") await pass(pick * 4000);
    else if (verb === "crash") world.crash();
    else if (verb === "rule") world.isRuleDown = !world.isRuleDown;
    else if (verb === "channel") world.isChannelDown = !world.isChannelDown;
    else if (verb === "erase") {
      await request(current, "ann", "/chat/c", undefined, "DELETE");
      const stored = await world.store.read(KEY, 0);
      const isErased = stored.events.length <= 2;
      if (isErased) expect(JSON.stringify(stored)).not.toContain(CONTENT);
    } else await request(any, "ann", `/chat/c/${verb}`);
  }

  // With every fault mended, the chat comes to rest and the channel catches up.
  world.isChannelDown = false;
  const hasWork = async () => {
    const { leases = {}, outbox = [] } = JSON.parse((await world.store.read(KEY, 0)).head.work || "{}");
    return Object.keys(leases).length + outbox.length + (await world.store.due(Date.now(), 1)).length > 0;
  };
  for (let round = 0; round < 60 && (round === 0 || (await hasWork())); round++) await pass(40_000);
  expect(await hasWork()).toBe(false);
  const events = await eventsOf();
  vi.clearAllTimers();
  return { ...world, events, questions: await observe() };
}

function checkEffects({ starts, questions, poisonings, strangerRuns, events }, retries) {
  expect(strangerRuns).toBe(0);
  for (const { n, amount, approvedBy } of starts) {
    expect(isEnough(amount, approvedBy), `${amount} ran with ${approvedBy}`).toBe(true);
    const yeses = questions.filter(({ status, input }) => status === "answered" && input.n === n);
    const repeats = yeses.filter(({ interrupted }) => interrupted);
    expect(starts.filter((start) => start.n === n).length).toBeLessThanOrEqual(1 + repeats.length);
    for (const { approvals, closedBy } of repeats) {
      expect(isEnough(amount, approvals?.by.map(({ id }) => id) ?? [closedBy])).toBe(true);
    }
  }
  for (const callId of poisonings) {
    expect(poisonings.filter((other) => other === callId).length).toBeLessThanOrEqual(3 * (1 + retries));
  }
  // A background approval that a person or a deadline closed has exactly one run that follows it up.
  for (const { id, background, status, withdrawn } of questions) {
    if (!background || !events.some(({ question }) => question?.id === id)) continue;
    const followUps = events.filter(
      ({ request }) => Object.values(request?.background?.questions ?? {}).at(-1) === id,
    );
    expect(followUps).toHaveLength(status === "pending" || (status === "cancelled" && !withdrawn) ? 0 : 1);
  }
}

function checkChannel({ heard, questions, events }) {
  for (const { id, status } of questions) {
    const types = heard
      .filter((event) => event.id === id)
      .map(({ type }) => type)
      .join(" ");
    const wasErased = !events.some(({ question }) => question?.id === id);
    if (wasErased) expect(types).toMatch(/closed$/);
    else expect(types).toMatch(status === "pending" ? /^(opened ?)+$/ : /^(opened )+(closed ?)+$/);
  }
}

test("edits, votes, failing rules, erases, crashes and mixed servers never widen who may say yes", async () => {
  fakeClock();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.array(reply, { minLength: 3, maxLength: 10 }),
    fc.array(move, { minLength: 10, maxLength: 30 }),
    async (replies, moves) => {
      const result = await play(replies, moves);
      checkEffects(result, moves.filter(({ verb }) => verb === "retry").length);
      checkChannel(result);
      result.model.requests.forEach(expectValid);

      for (const question of result.questions) {
        const voters = question.approvals?.by.map(({ id }) => id) ?? [];
        expect(new Set(voters).size).toBe(voters.length);
        for (const { id, at } of question.approvals?.by ?? []) {
          expect(id === "dora", "a vote came from the wrong side of an escalation").toBe(
            at >= question.askedAt + ESCALATES_AFTER_MS,
          );
        }
        for (const mark of [
          "background",
          "interrupted",
          "escalatedAt",
          "remindedAt",
          "withdrawn",
          "answer",
        ]) {
          if (question[mark]) seen.add(`${mark} ${question.status}`);
        }
      }
      for (const { amount, approvedBy } of result.starts)
        seen.add(`ran ${amount}`).add(`approved by ${approvedBy.at(-1)}`);
      for (const { result: ended } of result.events) seen.add(ended?.error?.code);
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 200),
  });

  // The sequences must have reached what the promises are about.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...["ran 5", "ran 90", "ran 900", "approved by dora", "too_many_attempts"],
      ...["background answered", "background timed_out", "interrupted answered", "escalatedAt answered"],
      ...["remindedAt answered", "withdrawn cancelled", "answer answered"],
    ]),
  );
});
