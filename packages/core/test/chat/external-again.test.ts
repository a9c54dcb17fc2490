import { createChat, memoryStore } from "askback";
import { createAgentServer } from "askback/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answer, deferred, fakeClock, itemsOf, mortal, openChat, start } from "../support/chats";
import { approval, down, scripted, statusesOf } from "../support/external";

/** Approves the first interrupt. The scripted turn after it fails, and is retried. */
async function approveAndRetry(chat) {
  await answer(chat, (await start(chat))[0]);
  await chat.retry();
  return chat.settled();
}

describe("the card that asks whether to run a turn again", () => {
  test.each([
    ["typed in the chat", (chat) => chat.send("Check first")],
    ["given with the refusal", (chat, id) => chat.decline(id, "Check first")],
  ])("passes on words that are %s, and the yes stays void after another failure", async (_, refuse) => {
    const { agent, turns } = scripted([{ interrupts: [approval("a")] }, down, down, { text: "Checked" }]);
    const chat = openChat({ agent });
    await refuse(chat, (await approveAndRetry(chat)).pending[0].id);
    await chat.settled();
    await chat.retry();
    expect((await chat.settled()).lastRun.text).toBe("Checked");
    for (const turn of turns.slice(2)) {
      expect(turn).toMatchObject({
        message: "Check first",
        answers: [{ approved: false, text: expect.stringContaining("may have happened") }],
      });
    }
  });

  test("needs as many people as the approval did, and again not the requester", async () => {
    const twoManagers = approval("a", { assignee: { group: "managers" }, approvals: 2 });
    const { agent, turns } = scripted([{ interrupts: [twoManagers] }, down, { text: "Done" }]);
    const store = memoryStore();
    const chat = openChat({ agent, store, userId: "ann" });
    const authorize = ({ headers }) => ({ id: headers.get("x-user"), groups: ["managers"] });
    const server = createAgentServer({
      basePath: "/",
      agents: [],
      store,
      authorize,
      limits: { tickMs: null },
    });
    onTestFinished(() => server.close());
    async function approveAs(user) {
      const [{ id }] = (await chat.settled()).pending;
      const init = { method: "POST", headers: { "x-user": user }, body: "{}" };
      const { status } = await server.fetch(new Request(`http://localhost/questions/${id}/answer`, init));
      await chat.settled();
      return status;
    }
    await start(chat);
    for (const user of ["max", "eva"]) await approveAs(user);
    await chat.retry();
    expect((await chat.settled()).pending).toMatchObject([
      { interrupted: true, approvals: { needed: 2, by: [] } },
    ]);
    expect([await approveAs("ann"), await approveAs("max"), await approveAs("max")]).toEqual([403, 200, 403]);
    expect(turns).toHaveLength(2);
    await approveAs("eva");
    expect(chat.getState().lastRun.text).toBe("Done");
  });
});

test("a message at a checkpoint does not say that a call which had started was not run", async () => {
  const busy = ({ tool, save }) => {
    for (const id of ["x", "y"]) tool({ id, name: "look", status: "done" });
    return save("looked").then(down);
  };
  const pauseAfter = { toolCalls: 2 };
  const { agent, turns } = scripted([{ interrupts: [approval("a")] }, busy, { text: "Ok" }], { pauseAfter });
  const chat = openChat({ agent });
  expect((await approveAndRetry(chat)).pending).toMatchObject([{ kind: "checkpoint" }]);
  await start(chat, "Wait");
  expect(turns[2].message).toBe("Wait");
  expect(statusesOf(turns[2])).toEqual(["cancelled"]);
  expect(turns[2].answers[0].text).toContain("may have happened");
});

test("a call that is cancelled after a yes is not shown as skipped, whatever its interrupt's id", async () => {
  const started = deferred();
  const asking = ({ tool }) => {
    for (const id of ["call", "refused"]) tool({ id, name: "pay" });
    return { interrupts: [approval("other id"), approval("refused")] };
  };
  const hanging = () => (started.resolve(), new Promise(() => {}));
  const chat = openChat({ agent: scripted([asking, hanging]).agent });
  const [first, second] = await start(chat);
  await chat.decline(second.id);
  await chat.answer(first.id);
  await started.promise;
  await chat.cancel();
  expect(itemsOf(chat, "tool").map(({ status }) => status)).toEqual(["interrupted", "skipped"]);
});

describe("a turn that saved its answers as delivered", () => {
  const paying = async ({ text, tool, save }) => {
    text("Paying.");
    tool({ id: "a", name: "pay", status: "done" });
    await save("paid", { delivered: true });
    text("Half");
    return down();
  };

  test("goes on unasked and without them, and keeps what it said before", async () => {
    const { agent, turns } = scripted([{ interrupts: [approval("a")] }, paying, { text: "Whole" }]);
    const chat = openChat({ agent });
    expect((await approveAndRetry(chat)).lastRun.status).toBe("completed");
    expect(turns[2]).toMatchObject({ state: "paid", message: undefined, answers: [] });
    expect(itemsOf(chat, "message").map(({ text }) => text)).toEqual(["Go", "Paying.", "Whole"]);
  });

  test("leaves nothing over for the next run", async () => {
    const { agent, turns } = scripted([{ interrupts: [approval("a")] }, paying, { text: "Hi" }]);
    const chat = openChat({ agent });
    await answer(chat, (await start(chat))[0]);
    await chat.run("Hello");
    expect(turns[2]).toMatchObject({ state: "paid", message: "Hello", answers: [] });
  });

  test("gets a message that is typed at a checkpoint afterwards, once", async () => {
    const saving = ({ save }) => save("told", { delivered: true }).then(down);
    const { agent, turns } = scripted([paying, saving, { text: "Ok" }], { pauseAfter: { toolCalls: 1 } });
    const chat = openChat({ agent });
    await chat.run("Go");
    await chat.retry();
    await chat.settled();
    await start(chat, "Wait");
    await chat.retry();
    await chat.settled();
    expect(turns.map(({ message }) => message)).toEqual(["Go", "Wait", undefined]);
  });
});

test("a `once` that is not to run again throws with what the person typed", async () => {
  fakeClock();
  const store = memoryStore();
  const doomed = mortal(store);
  const pay = vi.fn(doomed.die);
  const paying = async ({ once }) => ({ text: await once("a", pay).catch(({ message }) => message) });
  const { agent } = scripted([{ interrupts: [approval("a")] }, paying, paying], { repeatable: true });
  const first = createChat({ id: "chat", agent, store: doomed.store });
  await first.answer((await start(first))[0].id);
  const chat = openChat({ agent, store });
  const settled = chat.settled();
  await vi.advanceTimersByTimeAsync(30_000);
  await settled;
  await start(chat, "Check first");
  expect(chat.getState().lastRun.text).toMatch(/may have happened.*Check first/);
  expect(pay).toHaveBeenCalledOnce();
});
