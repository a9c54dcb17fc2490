import { createChat, memoryStore, parallel } from "askback";
import { scriptedModel } from "askback/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { agentWith, ask, call, expectValid, fakeClock, mortal, spyTool } from "../support/chats";

const reply = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.array(fc.constantFrom("ask", "pay", "pay", "work", "look", "slow", "inner", "bad"), {
      minLength: 1,
      maxLength: 3,
    }),
  },
  { weight: 1, arbitrary: fc.constantFrom("text", "empty", "error") },
);
const verbs = [
  "send",
  "answer",
  "answer",
  "answer",
  "race",
  "decline",
  "extend",
  "pause",
  "resume",
  "cancel",
  "retry",
  "jump",
  "wait",
  "wait",
  "crash",
  "restart",
];
const moves = fc.array(fc.record({ verb: fc.constantFrom(...verbs), pick: fc.nat(20) }), {
  minLength: 10,
  maxLength: 40,
});

const nextTask = () => new Promise(setImmediate);

async function play(replies, script, nested) {
  const store = memoryStore();
  const starts = [];
  const effect =
    (name, rest = () => "ok") =>
    (input, context) => {
      starts.push({ name, n: input.n });
      return rest(context);
    };
  const tools = {
    pay: spyTool({
      needsApproval: ({ n }) => ({ timeoutMs: n % 2 ? 60_000 : undefined }),
      execute: effect("pay"),
    }),
    work: spyTool({ execute: effect("work") }),
    slow: spyTool({ execute: effect("slow", () => new Promise((resolve) => setTimeout(resolve, 20_000))) }),
    inner: spyTool({ execute: effect("inner", ({ ask }) => ask("Inner?")) }),
    look: spyTool({ readOnly: true }),
  };
  let n = 0;
  const model = scriptedModel(() => {
    const next = replies[model.requests.length - 1] ?? "text";
    if (!Array.isArray(next))
      return next === "error" ? new Error("Down") : { text: next === "text" ? "Done" : "" };
    return { toolCalls: next.map((name) => (name === "ask" ? ask("Which?") : call(name, { n: n++ }))) };
  });
  const pauseAfter = { toolCalls: 4, timeoutMinutes: 0.5 };
  const agent = nested
    ? parallel({
        name: "both",
        pauseAfter,
        agents: ["a", "b"].map((name) => agentWith(model, { name, tools })),
      })
    : agentWith(model, { tools, pauseAfter });

  const boot = () => {
    const process = mortal(store);
    return { ...process, chat: createChat({ id: "chat", agent, store: process.store }) };
  };
  let current = boot();
  const other = createChat({ id: "chat", store });
  const closings = [];
  other.on("questionClosed", (question) => closings.push(question));
  const wins = [];
  const decide = async (result) => {
    const { ok, question } = await result;
    if (ok) wins.push(question);
  };
  const questions = () => other.getState().items.flatMap((item) => item.question ?? []);

  await current.chat.send("Go");
  for (const { verb, pick } of script) {
    // Sometimes the next verb comes while the run is still moving.
    if (pick % 4) await nextTask();
    const { chat } = current;
    const pool = pick % 5 ? other.getState().pending : questions();
    const { id = "none", kind } = pool[pick % pool.length] ?? {};
    const yes = kind === "ask" ? "This" : undefined;
    if (verb === "send") await chat.send("yes");
    else if (verb === "answer") await decide(chat.answer(id, yes));
    else if (verb === "decline") await decide(chat.decline(id));
    else if (verb === "race")
      await Promise.all([
        decide(other.decline(id)),
        decide(chat.answer(id, yes)),
        decide(other.answer(id, yes)),
      ]);
    else if (verb === "extend") await chat.extend(id);
    else if (verb === "jump") vi.setSystemTime(Date.now() + pick * 20_000);
    else if (verb === "wait") await vi.advanceTimersByTimeAsync(pick * 4000);
    else if (verb === "crash" || verb === "restart") {
      if (verb === "crash") current.die();
      else void chat.close();
      current = boot();
      current.chat.subscribe(() => {});
    } else await chat[verb]();
  }
  // Whatever happened, the chat comes to rest, and nothing is left working for ever.
  await current.chat.resume();
  for (let round = 0; round < 50 && (!round || other.getState().activeRun?.working); round++) {
    await vi.advanceTimersByTimeAsync(40_000);
    await nextTask();
  }
  const { activeRun, pending } = other.getState();
  expect(activeRun?.working).toBeFalsy();
  if (activeRun) expect(pending).not.toEqual([]);
  vi.clearAllTimers();
  return { starts, wins, closings, questions: questions(), requests: model.requests };
}

test("random verbs, crashes and clock jumps break none of promises 1, 2, 4 and 5", async () => {
  fakeClock();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.array(reply, { minLength: 3, maxLength: 12 }),
    moves,
    fc.boolean(),
    async (...given) => {
      const { starts, wins, closings, questions, requests } = await play(...given);

      for (const question of questions) {
        const closed = question.status === "pending" ? [] : [question];
        const decided = ["answered", "declined"].includes(question.status) ? [question] : [];
        expect(closings.filter(({ id }) => id === question.id)).toEqual(closed);
        expect(wins.filter(({ id }) => id === question.id)).toEqual(decided);
        seen.add(`${question.interrupted ? "interrupted" : question.kind} ${question.status}`);
      }
      const yeses = (n, interrupted) =>
        questions.filter((q) => q.status === "answered" && q.input?.n === n && q.interrupted === interrupted)
          .length;
      for (const { name, n } of starts) {
        if (name === "pay") expect(yeses(n, false)).toBe(1);
        expect(starts.filter((start) => start.n === n).length).toBeLessThanOrEqual(1 + yeses(n, true));
      }
      const continues = questions.filter(
        (q) => q.kind === "checkpoint" && ["answered", "superseded"].includes(q.status),
      );
      const runs = 1 + given[1].filter(({ verb }) => verb === "send").length;
      expect(new Set(starts.map(({ n }) => n)).size).toBeLessThanOrEqual(4 * (runs + continues.length));
      requests.forEach(expectValid);
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 400),
  });

  // The sequences must have reached what the promises are about.
  for (const kind of ["ask", "approval", "checkpoint"]) {
    for (const status of ["answered", "declined", "timed_out", "superseded", "cancelled"]) {
      expect(seen).toContain(`${kind} ${status}`);
    }
  }
  expect(seen).toContain("interrupted answered");
});
