import { chain, evaluatorOptimizer, orchestrator, workflow } from "askback";
import { expect, test } from "vitest";
import { answer, call, calls, itemsOf, lastInput, openChat, say, start, strictModel } from "../support/chats";
import { asker, restarting, worker } from "./support";

const task = (id, agent, ...dependsOn) => ({ id, agent, description: `Do ${id}`, dependsOn });
const plan = (...tasks) =>
  calls(call("submit_plan", { summary: "Build it", phases: [{ title: "One", tasks }] }));
const historyOf = ({ model }) => model.requests[0].messages.map(({ text }) => text).join("\n");

test("answers and reviews given inside a workflow reach its next run, and an agent after a switch", async () => {
  const [writer, plain] = [worker("writer"), worker("plain")];
  const agents = [
    chain({ name: "w", sequence: [asker("city"), writer, worker("post")], reviewBefore: ["post"] }),
    plain,
  ];
  const chat = openChat({ agents });
  const { pending } = await answer(chat, (await start(chat))[0], "Graz");
  await chat.decline(pending[0].id, "Shorter");
  await answer(chat, (await chat.settled()).pending[0], { feedback: "Sign it" });
  const told =
    /city\?\nUser answered: Graz.*writer 1\nUser rejected this. Feedback: Shorter.*writer 2\nUser approved this. Feedback: Sign it.*post 1/s;

  await answer(chat, (await start(chat, "Another"))[0], "Linz");
  await chat.switchAgent("plain");
  await chat.run("And now?");
  expect(historyOf(plain)).toMatch(told);
  expect(historyOf(plain)).toMatch(/Another.*Linz.*ended as cancelled.*And now\?/s);

  let earlier;
  const reader = workflow({ name: "plain", execute: (_, context) => void (earlier = context.earlier) });
  const app = restarting(agents[0]);
  await app.send();
  await app.answer("Graz");
  await app.decline("Shorter");
  await app.answer({ feedback: "Sign it" });
  await openChat({ store: app.store, agent: reader }).run("Read");
  expect(earlier[1].text).toMatch(/Graz.*Shorter.*Sign it/s);
});

test("after Cancel, the next run knows the approved plan and its finished tasks", async () => {
  const model = strictModel([plan(task("a", "db"), task("b", "ui", "a")), plan(task("b", "ui"))]);
  const app = restarting(orchestrator({ name: "o", model, agents: [worker("db"), asker("ui")] }));
  await app.send();
  await app.answer();
  await app.act((chat) => chat.cancel());
  await app.send("Go on");
  expect(lastInput(model)).toMatch(
    /Do a.*Do b.*User approved this.*Done: Do a\n\ndb 1.*ended as cancelled.*Go on/s,
  );
});

test("when the provider was down during a plan, a retry runs the failed and the skipped tasks", async () => {
  let isDown = true;
  const unlessDown = (text) => () => (isDown ? new Error("Down") : say(text));
  const agents = [worker("ok"), worker("db", unlessDown("Tables")), worker("ui")];
  const model = strictModel([
    plan(task("x", "ok"), task("a", "db"), task("b", "ui", "a")),
    unlessDown("All done"),
    unlessDown("All done"),
  ]);
  const chat = openChat({ agent: orchestrator({ name: "o", model, agents, review: "none" }) });
  expect((await chat.run("Go")).status).toBe("failed");
  expect(itemsOf(chat, "agent").map(({ status }) => status)).toEqual(["done", "failed"]);
  isDown = false;
  await chat.retry();
  expect((await chat.settled()).lastRun.text).toBe("All done");
  expect(agents.map((agent) => agent.inputs().length)).toEqual([1, 2, 1]);
  expect(itemsOf(chat, "agent").map(({ status }) => status)).toEqual(["done", "done", "done"]);
});

test.each([
  ["poor", 1],
  ["good", 0],
])("a best draft that is rated %s warns the person and the next agent %i times", async (rating, warnings) => {
  const evaluator = worker("judge", () => calls(call("rate", { rating, feedback: "Too vague" })));
  const next = worker("next");
  const drafting = evaluatorOptimizer({
    name: "e",
    generator: worker("draft"),
    evaluator,
    maxRefinements: 0,
  });
  const { items } = await restarting(chain({ name: "w", sequence: [drafting, next] })).send();
  expect(items.filter(({ code }) => code === "below_rating")).toHaveLength(warnings);
  expect(next.inputs()).toEqual([
    warnings ? expect.stringMatching(/^draft 1.*rated poor.*Too vague/s) : "draft 1",
  ]);
});

test("a chain's review shows the output once, under a title for people", async () => {
  const agent = chain({
    name: "w",
    sequence: [worker("planner"), worker("executor")],
    reviewBefore: ["executor"],
  });
  const { items, pending } = await restarting(agent).send();
  expect(pending).toMatchObject([{ text: "planner 1", title: "Review this before the next step" }]);
  expect(items.filter(({ text }) => text === "planner 1")).toEqual([]);
});
