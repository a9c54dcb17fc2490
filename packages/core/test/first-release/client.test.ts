import { memoryStore } from "askback";
import { toNodeListener } from "askback/server";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { listen, serve } from "../server/support";
import { answer, ask, call, calls, lastResults, say, spyTool, start } from "../support/chats";
import { firstRelease } from "./frozen";

/** Today's server on a real socket. `restart` puts a new one on the same store, with the rest of the script. */
async function deploy(script, agentOptions?) {
  const store = memoryStore();
  let app = serve(script, agentOptions, { store });
  const { origin } = await listen(toNodeListener({ fetch: (request) => app.server.fetch(request) }));
  return {
    openOldTab(user = "ann") {
      const chat = firstRelease.connectChat({
        api: `${origin}/api`,
        chatId: "c",
        headers: { "x-user": user },
      });
      onTestFinished(() => chat.close());
      return chat;
    },
    async restart(rest) {
      await app.server.close();
      app = serve(rest, agentOptions, { store });
      return app;
    },
  };
}

const transcript = (chat) =>
  chat.getState().items.map((item) => item.text ?? item.question?.status ?? `${item.name}: ${item.status}`);

test("an old tab is asked, outlives a restart, answers and gets the reply", async () => {
  const site = await deploy([calls(ask("Which database?", { choices: ["Postgres", "SQLite"] }))]);
  const [tab, bystander] = [site.openOldTab(), site.openOldTab()];
  const events = [];
  for (const name of ["question", "questionClosed", "runEnded"]) {
    bystander.on(name, ({ status }) => events.push(`${name} ${status}`));
  }
  await bystander.settled();

  const [question] = await start(tab, "Set up a database");
  expect(question).toMatchObject({
    kind: "ask",
    text: "Which database?",
    choices: [{ label: "Postgres" }, { label: "SQLite" }],
  });

  const { model } = await site.restart([say("Postgres it is, and it is ready.")]);
  const { lastRun } = await answer(tab, question, "Postgres");
  expect(lastRun).toMatchObject({ status: "completed", text: "Postgres it is, and it is ready." });
  expect(lastResults(model)).toEqual([expect.stringContaining("Postgres")]);

  // The bystander has only its stream to go by, and a reloaded tab only the state.
  await expect
    .poll(() => events)
    .toEqual(["question pending", "questionClosed answered", "runEnded completed"]);
  const reloaded = site.openOldTab();
  await reloaded.settled();
  for (const chat of [tab, bystander, reloaded]) {
    expect(transcript(chat)).toEqual(["Set up a database", "answered", "Postgres it is, and it is ready."]);
  }
  expect(await bystander.answer(question.id, "SQLite")).toMatchObject({
    ok: false,
    reason: "closed",
    question: { answer: "Postgres" },
  });
});

test.each([
  ["approves", (tab, id) => tab.answer(id), [{ amount: 40 }]],
  ["edits and approves", (tab, id) => tab.answer(id, { input: { amount: 25 } }), [{ amount: 25 }]],
  ["rejects", (tab, id) => tab.decline(id, "Too much"), []],
])("an old tab %s a call after a restart", async (_, decide, expectedInputs) => {
  const refund = spyTool({ input: z.object({ amount: z.number() }), needsApproval: true });
  const site = await deploy([calls(call("refund", { amount: 40 }))], { tools: { refund } });
  const tab = site.openOldTab();
  const [question] = await start(tab, "Refund me");
  expect(question).toMatchObject({ kind: "approval", status: "pending" });
  expect(refund.execute).not.toHaveBeenCalled();

  await site.restart([say("Done.")]);
  expect(await decide(tab, question.id)).toMatchObject({ ok: true });
  expect((await tab.settled()).lastRun).toMatchObject({ status: "completed", text: "Done." });
  expect(refund.execute.mock.calls.map(([input]) => input)).toEqual(expectedInputs);
});

test("an old tab extends, cancels, and answers by typing", async () => {
  const site = await deploy([calls(ask("First?")), calls(ask("Second?")), say("Noted.")]);
  const tab = site.openOldTab();
  const [first] = await start(tab);
  expect(await tab.extend(first.id)).toMatchObject({ ok: true });
  await tab.cancel();
  expect((await tab.settled()).lastRun.status).toBe("cancelled");

  await start(tab, "Again");
  expect(await start(tab, "My typed reply")).toEqual([]);
  expect(tab.getState().lastRun).toMatchObject({ status: "completed", text: "Noted." });
});
