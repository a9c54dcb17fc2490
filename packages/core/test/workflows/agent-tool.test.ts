import { agentTool, memoryStore, workflow } from "askback";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import {
  agentWith,
  answer,
  call,
  calls,
  itemsOf,
  lastResults,
  openChat,
  say,
  spyTool,
  start,
  strictModel,
} from "../support/chats";
import { asker, restarting, worker } from "./support";

function calling(helper, input = { request: "Find the city" }, options = {}) {
  const model = strictModel([calls(call("helper", input)), say("Done"), say("Again")]);
  return { model, agent: agentWith(model, { tools: { helper }, ...options }) };
}

test("a specialist's question comes up through the caller, outlives restarts, and the caller learns the answer", async () => {
  const city = asker("city");
  const { agent, model } = calling(agentTool(city, { description: "Finds cities." }));
  const app = restarting(agent);
  const { pending, items } = await app.send();
  expect([pending, items[1]]).toMatchObject([
    [{ agentPath: ["assistant", "city"] }],
    { type: "tool", status: "running" },
  ]);
  const done = await app.answer("Graz");
  expect(done.items[1]).toMatchObject({ status: "done", output: "city: User answered: Graz" });
  expect(city.inputs()).toEqual(["Find the city"]);
  expect(lastResults(model)[0]).toMatch(/^city: User answered: Graz.*Asked of the user.*city\?/s);
});

test("a workflow gets the edited input as JSON, and its steps and its approval happen once", async () => {
  const book = vi.fn();
  const needsApproval = vi.fn(() => true);
  const flow = workflow({
    name: "booking",
    async execute(input, { step, confirm }) {
      await step("book", () => book(input));
      await confirm("sure", "Keep it?");
      return "Booked";
    },
  });
  const helper = agentTool(flow, {
    description: "Books.",
    input: z.object({ seats: z.number() }),
    needsApproval,
  });
  const app = restarting(calling(helper, { seats: 2 }).agent);
  await app.send();
  expect((await app.answer({ input: { seats: 3 } })).pending).toMatchObject([{ kind: "review" }]);
  needsApproval.mockImplementation(() => Promise.reject(new Error("Down")));
  expect((await app.answer()).lastRun.text).toBe("Done");
  expect(book.mock.calls).toEqual([['{"seats":3}']]);
});

test("a specialist's failure is the call's error, and a cancel says that it may have happened", async () => {
  const failing = calling(
    agentTool(
      worker("db", () => new Error("No disk")),
      { description: "Stores." },
    ),
  );
  await openChat({ agent: failing.agent }).run("Go");
  expect(lastResults(failing.model)).toEqual(["Error: No disk"]);

  const { agent, model } = calling(agentTool(asker("city"), { description: "Finds cities." }));
  const chat = openChat({ agent });
  await start(chat);
  await chat.cancel();
  await chat.run("Stop that");
  expect([itemsOf(chat, "tool")[0].status, lastResults(model)[0]]).toEqual([
    "interrupted",
    expect.stringContaining("may have happened"),
  ]);
});

test("the caller's pauseAfter counts a specialist's calls", async () => {
  const busy = agentWith(
    strictModel(() => calls(call("work"))),
    { name: "busy", tools: { work: spyTool() } },
  );
  const { agent } = calling(agentTool(busy, { description: "Works." }), undefined, {
    pauseAfter: { toolCalls: 3 },
  });
  expect(await start(openChat({ agent }))).toMatchObject([{ kind: "checkpoint", toolCalls: 3 }]);
});

test("when a deploy cancels a tool's own ask, the tool does not carry on, and its call is interrupted", async () => {
  const store = memoryStore();
  const afterAsking = vi.fn();
  const helper = spyTool({
    execute: async (_, { ask }) => afterAsking((await ask("Keep a backup?")).status),
  });
  const { agent } = calling(helper);
  const first = openChat({ agent, store, limits: { closeMs: 3_600_000 } });
  await start(first);
  await first.close();
  const chat = openChat({ agent, store });
  const [again] = (await chat.settled()).pending;
  expect([again.interrupted, afterAsking.mock.calls]).toEqual([true, []]);
  await answer(chat, (await answer(chat, again)).pending[0], "Yes");
  await expect.poll(() => afterAsking.mock.calls).toEqual([["answered"]]);
});
