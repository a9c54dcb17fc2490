import { chain, createChat, externalAgent, memoryStore, parallel } from "askback";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { applyDelta, toDelta } from "#core/log/delta";
import { answer, deferred, fakeClock, itemsOf, mortal, openChat, start } from "../support/chats";
import { approval, down, scripted, statusesOf } from "../support/external";
import { restarting } from "../workflows/support";

test("text, calls, state, data and usage carry across turns, restarts and runs", async () => {
  const usage = { inputTokens: 2, outputTokens: 1 };
  const { agent, turns } = scripted([
    ({ text, tool }) => {
      text("Let me ");
      text("pay.");
      tool({ id: "c1", name: "pay", input: { n: 1 } });
      const asking = { id: "q", askUser: '{"question":"Which?","options":["A","B"]}' };
      return { state: { step: 1 }, usage, interrupts: [{ ...approval("c1"), data: "mine" }, asking] };
    },
    ({ text, tool }) => {
      tool({ id: "c1", status: "done", output: "paid" });
      text("Paid.");
      return { state: { step: 2 }, usage };
    },
    { text: "Hello again." },
  ]);
  const app = restarting(agent);
  const waiting = await app.send("Pay it");
  expect(waiting.items.map(({ type }) => type)).toEqual([
    "message",
    "message",
    "tool",
    "question",
    "question",
  ]);
  expect(waiting.items[2]).toMatchObject({ status: "running", waiting: true });
  expect(new Set(waiting.pending.map(({ batch }) => batch)).size).toBe(1);
  expect(JSON.stringify(waiting)).not.toContain("mine");
  await app.answer("B", 1);
  expect(turns).toHaveLength(1);

  const done = await app.answer();
  expect(turns[1]).toMatchObject({ message: undefined, state: { step: 1 }, request: "Pay it" });
  expect(turns[1].answers).toMatchObject([
    { id: "c1", data: "mine", approved: true, questions: [{ status: "answered" }] },
    { id: "q", approved: false, text: "User answered: B" },
  ]);
  expect(done.items[2]).toMatchObject({ name: "pay", status: "done", output: "paid", waiting: false });
  expect(done.lastRun).toMatchObject({ text: "Paid.", usage: { inputTokens: 4, outputTokens: 2 } });

  expect((await app.send("Hi")).items.at(-1).text).toBe("Hello again.");
  expect(turns[2]).toMatchObject({
    message: "Hi",
    answers: [],
    state: { step: 2 },
    threadId: turns[0].threadId,
  });
});

test("each place in a workflow, each agent and each chat has a thread of its own, and a renaming keeps it", async () => {
  const { agent, turns } = scripted(Array(9).fill({ text: "ok", state: 1 }));
  await openChat({ agent: parallel({ name: "both", agents: [agent, agent] }) }).run("Go");
  const store = memoryStore();
  await openChat({ agent, store }).run("Go");
  await openChat({ agent, store, userId: "ann" }).run("Go");
  expect(new Set(turns.map(({ threadId }) => threadId)).size).toBe(4);
  expect(turns.map(({ state }) => state)).toEqual(Array(4).fill(undefined));

  const other = scripted([{ text: "ok" }], { name: "other" });
  await openChat({ agent: other.agent, store }).run("Go");
  expect(other.turns[0].state).toBeUndefined();
  const renamed = scripted([{ text: "ok" }], { name: "new", formerNames: ["outside"] });
  await openChat({ agent: renamed.agent, store }).run("Go");
  expect(renamed.turns[0]).toMatchObject({ state: 1, threadId: turns[2].threadId });
});

test("after a cancel, the next run gets the leftovers as cancelled, also a yes", async () => {
  const first = ({ tool }) => (
    tool({ id: "a", name: "pay" }),
    { interrupts: [approval("a"), approval("b")] }
  );
  const { agent, turns } = scripted([first, { text: "Fine" }, { text: "More" }]);
  const chat = openChat({ agent });
  await answer(chat, (await start(chat))[0]);
  await chat.cancel();
  expect(itemsOf(chat, "tool")).toMatchObject([{ status: "skipped" }]);
  await chat.run("Never mind");
  await chat.run("Next");
  expect(turns.map(statusesOf)).toEqual([[], ["cancelled", "cancelled"], []]);
  expect(turns[1].message).toBe("Never mind");
});

test("a deadline and a typed message close an interrupt, and neither is a yes", async () => {
  fakeClock();
  const interrupts = [{ ...approval("a"), timeoutMs: 1000 }, approval("b")];
  const { agent, turns } = scripted([{ interrupts }, { text: "Fine" }]);
  const chat = openChat({ agent });
  await start(chat);
  await vi.advanceTimersByTimeAsync(1000);
  await start(chat, "yes");
  expect(statusesOf(turns[1])).toEqual(["timed_out", "superseded"]);
  expect(turns[1].answers.map(({ approved }) => approved)).toEqual([false, false]);
  expect(turns[1].answers[1].text).toBe("Not run. User replied in the chat instead: yes");
});

describe("a turn that fails", () => {
  test("runs again unasked if it delivered no yes, and replaces what it had said", async () => {
    const { agent, turns } = scripted([
      ({ text }) => (text("Half"), down()),
      ({ text }) => (text("Whole"), {}),
    ]);
    const chat = openChat({ agent });
    expect((await chat.run("Go")).error.message).toBe("Down");
    await chat.retry();
    expect((await chat.settled()).items.map(({ text }) => text)).toEqual(["Go", "Whole"]);
    expect(turns[1]).toMatchObject({ message: "Go", turnId: turns[0].turnId, threadId: turns[0].threadId });
  });

  test("after a yes, runs again only if all who approved say so, on a card that names the calls", async () => {
    const interrupts = [approval("a"), approval("b", { tool: "mail", assignee: { group: "managers" } })];
    const { agent, turns } = scripted([{ interrupts }, down, { text: "Done" }]);
    const chat = openChat({ agent, groups: ["managers"] });
    for (const question of await start(chat)) await answer(chat, question);
    await chat.retry();
    const [owners] = (await chat.settled()).pending;
    expect(owners).toMatchObject({
      interrupted: true,
      tool: "pay, mail",
      input: [{ name: "pay" }, { name: "mail" }],
    });
    const [managers] = (await answer(chat, owners)).pending;
    expect(managers.assignee).toEqual({ group: "managers" });
    expect(turns).toHaveLength(2);
    expect((await answer(chat, managers)).lastRun.text).toBe("Done");
  });

  test("and is not run again stops the run, and the next is told that the call may have happened", async () => {
    const { agent, turns } = scripted([{ interrupts: [approval("a")] }, down, { text: "I see" }]);
    const chat = openChat({ agent });
    await answer(chat, (await start(chat))[0]);
    await chat.retry();
    await chat.decline((await chat.settled()).pending[0].id);
    expect((await chat.settled()).lastRun.status).toBe("stopped");
    await chat.run("So?");
    expect(statusesOf(turns[2])).toEqual(["cancelled"]);
    expect(turns[2].answers[0].text).toContain("may have happened");
  });

  test("and is repeatable goes on from what it saved, and `once` gives the recorded result", async () => {
    const pay = vi.fn(() => "paid");
    const paying = async ({ once, save, state }) => {
      const text = await once("a", pay);
      if (state === "saved") return { text };
      await save("saved");
      return down();
    };
    const { agent } = scripted([{ interrupts: [approval("a")] }, paying, paying], { repeatable: true });
    const chat = openChat({ agent });
    await answer(chat, (await start(chat))[0]);
    await chat.retry();
    expect((await chat.settled()).lastRun.text).toBe("paid");
    expect(pay).toHaveBeenCalledOnce();
  });
});

test("a `once` whose process died is asked about before it runs again", async () => {
  fakeClock();
  const store = memoryStore();
  const doomed = mortal(store);
  const pay = vi.fn(() => "paid").mockImplementationOnce(doomed.die);
  const paying = async ({ once }) => ({ text: await once("a", pay) });
  const { agent } = scripted([{ interrupts: [approval("a")] }, paying, paying], { repeatable: true });
  const first = createChat({ id: "chat", agent, store: doomed.store });
  await first.answer((await start(first))[0].id);
  const chat = openChat({ agent, store });
  const settled = chat.settled();
  await vi.advanceTimersByTimeAsync(30_000);
  const [again] = (await settled).pending;
  expect(again).toMatchObject({ interrupted: true, tool: "pay", input: { id: "a" } });
  expect(pay).toHaveBeenCalledOnce();
  expect((await answer(chat, again)).lastRun.text).toBe("paid");
});

test("close lets a running `once` finish, and the next process does not run it again", async () => {
  const [started, slow] = [deferred(), deferred()];
  const pay = vi.fn(() => (started.resolve(), slow.promise));
  const paying = async ({ once }) => ({ text: await once("a", pay) });
  const { agent } = scripted([paying, paying]);
  const store = memoryStore();
  const first = openChat({ agent, store, limits: { closeMs: 3_600_000 } });
  await first.send("Go");
  await started.promise;
  const closed = first.close();
  await new Promise(setImmediate);
  slow.resolve("paid");
  await closed;
  expect((await openChat({ agent, store }).settled()).lastRun.text).toBe("paid");
  expect(pay).toHaveBeenCalledOnce();
});

test.each([
  ["Continue", (chat, id) => chat.answer(id), ["answered"]],
  ["a typed message", (chat) => chat.send("stop"), ["superseded"]],
])("reported calls raise a checkpoint between turns, and %s decides the held yes", async (_, close, told) => {
  const busy = ({ tool }) => {
    for (const id of ["x", "y"]) tool({ id, name: "look" });
    tool({ id: "x", status: "done" });
    return { interrupts: [approval("a")] };
  };
  const { agent, turns } = scripted([busy, { text: "Done" }], { pauseAfter: { toolCalls: 2 } });
  const chat = openChat({ agent });
  const [checkpoint] = (await answer(chat, (await start(chat))[0])).pending;
  expect(checkpoint).toMatchObject({ kind: "checkpoint", toolCalls: 2 });
  await close(chat, checkpoint.id);
  await chat.settled();
  expect(statusesOf(turns[1])).toEqual(told);
});

describe("a schema that is not a flat object", () => {
  const asking = (schema) =>
    scripted([{ interrupts: [{ id: "a", question: { text: "Which?", schema } }] }, { text: "ok" }]);

  test("is answered as JSON, which is checked while the question is open", async () => {
    const { agent, turns } = asking(z.object({ to: z.object({ zip: z.number() }) }));
    const chat = openChat({ agent });
    const [question] = await start(chat);
    for (const value of ["{to:", '{"to":{"zip":"x"}}', '{"to":{"zip":918273645546372819}}']) {
      expect(await chat.answer(question.id, { value })).toMatchObject({
        reason: "invalid",
        issues: [{ path: ["value"] }],
      });
    }
    await answer(chat, question, { value: '{ "to": { "zip": 8010 } }' });
    expect(turns[1].answers[0].questions[0].answer).toEqual({ to: { zip: 8010 } });
  });

  test("is one field where it can be, and a false stays a false", async () => {
    const { agent, turns } = asking({ type: "boolean" });
    const chat = openChat({ agent });
    await answer(chat, (await start(chat))[0], { value: false });
    expect(turns[1].answers).toMatchObject([
      { text: "User answered: false", questions: [{ answer: false }] },
    ]);
  });
});

test.each([
  [{ interrupts: [{ id: "a" }] }, "needs a question"],
  [{ interrupts: [{ question: "Which?" }] }, "its id"],
  [{ interrupts: [approval("a"), approval("a")] }, "same id"],
  [{ interrupts: [{ id: "a", question: { kind: "vote", text: "Which?" } }] }, 'kind "vote"'],
  [
    {
      interrupts: [
        {
          id: "a",
          question: { text: "Key?", schema: z.object({ key: z.string().meta({ format: "password" }) }) },
        },
      ],
    },
    "secret",
  ],
  [{ interrupts: [approval("a", { approvals: 2 })] }, "Only the requester"],
  ["Hello", "must return an object"],
])("what cannot be understood fails the run: %#", async (result, cause) => {
  const chat = openChat({ agent: scripted([result]).agent });
  expect((await chat.run("Go")).error.message).toContain(cause);
});

test("unreadable ask_user arguments go back to the agent, three times at most", async () => {
  const { agent, turns } = scripted(
    Array(9).fill({ interrupts: [{ id: "a", askUser: { choices: ["A"] } }] }),
  );
  expect((await openChat({ agent }).run("Go")).error.code).toBe("malformed_calls");
  expect(turns).toHaveLength(3);
  expect(turns[1].answers).toMatchObject([
    { questions: [], text: expect.stringMatching(/^Error: .*"question"/) },
  ]);
});

test("stop ends the run, and leaves its interrupts for the next", async () => {
  const { agent, turns } = scripted([
    { interrupts: [{ id: "a", question: "Name?" }] },
    { stop: true },
    { text: "Hi" },
  ]);
  const chat = openChat({ agent });
  await chat.decline((await start(chat))[0].id);
  expect((await chat.settled()).lastRun.status).toBe("stopped");
  await chat.run("Hello");
  expect(statusesOf(turns[2])).toEqual(["cancelled"]);
});

test("it nests in a workflow, and says who asks", async () => {
  const first = scripted([
    { interrupts: [{ id: "a", question: "Name?" }] },
    ({ answers }) => ({ text: answers[0].text }),
  ]);
  const second = scripted([({ message }) => ({ text: `Got ${message}` })], { name: "next" });
  const app = restarting(chain({ name: "w", sequence: [first.agent, second.agent] }));
  expect((await app.send()).pending).toMatchObject([{ agentPath: ["w", "outside"] }]);
  expect((await app.answer("Ann")).lastRun.text).toBe("Got User answered: Ann");
});

test("a state that holds the whole conversation is stored in line with its turns", async () => {
  const storedAfter = async (runs) => {
    const store = memoryStore();
    const turn = ({ state = { history: [] }, message }) => {
      const history = [...state.history, { role: "user", content: message }];
      return { text: "ok", state: { count: history.length, history, again: JSON.stringify(history) } };
    };
    const chat = openChat({ store, agent: externalAgent({ name: "outside", turn }) });
    for (let n = 0; n < runs; n++)
      await chat.run(`Message ${n}: ${String(n ** 5 * 7919).repeat(20)}`.slice(0, 150));
    return JSON.stringify((await store.read({ userId: "", chatId: "chat" }, 0)).events).length;
  };
  expect((await storedAfter(160)) / (await storedAfter(40))).toBeLessThan(4.4);
});

test("a delta gives the text back exactly", () => {
  const pieces = fc.array(
    fc.oneof(fc.string({ unit: "binary", maxLength: 80 }), fc.constant("ab".repeat(40))),
    { minLength: 1 },
  );
  const property = fc.property(pieces, fc.array(fc.nat()), fc.string(), (parts, picks, glue) => {
    const earlier = parts.join("");
    const text = picks.map((pick) => parts[pick % parts.length]).join(glue);
    expect(applyDelta(earlier, JSON.parse(JSON.stringify(toDelta(earlier, text))))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("what a turn showed just before it threw is kept", async () => {
  const { agent } = scripted([
    ({ text, tool }) => {
      for (const id of ["a", "b", "c"]) {
        tool({ id, name: "look" });
        tool({ id, status: "done", output: id });
      }
      text("All three are there.");
      throw new Error("Down");
    },
  ]);
  const chat = openChat({ agent, onError() {} });
  await chat.send("Go");
  const { items, lastRun } = await chat.settled();
  expect(lastRun.status).toBe("failed");
  expect(items.slice(1, 5)).toMatchObject([
    { status: "done", output: "a" },
    { status: "done", output: "b" },
    { status: "done", output: "c" },
    { text: "All three are there.", state: "done" },
  ]);
});
