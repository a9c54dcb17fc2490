import { chain, evaluatorOptimizer, orchestrator, parallel, router, workflow } from "askback";
import { describe, expect, test, vi } from "vitest";
import {
  answer,
  ask,
  call,
  calls,
  deferred,
  lastInput,
  lastResults,
  openChat,
  resultsIn,
  say,
  start,
  strictModel,
} from "../support/chats";
import { asker, restarting, worker } from "./support";

describe("chain", () => {
  test.each([
    [false, "b 1"],
    [true, "Go\n\n## Output of a\n\na 1\n\n## Output of b\n\nb 1"],
  ])("with cumulative %s, the last agent gets %j", async (cumulative, input) => {
    const sequence = ["a", "b", "c"].map((name) => worker(name));
    expect((await restarting(chain({ name: "w", sequence, cumulative })).send()).lastRun.text).toBe("c 1");
    expect(sequence[2].inputs()).toEqual([input]);
  });

  test("feedback sends the output back, the revision is reviewed again, and only a yes goes on", async () => {
    const [plan, run] = [worker("plan"), worker("run")];
    const app = restarting(chain({ name: "w", sequence: [plan, run], reviewBefore: ["run"] }));
    expect((await app.send()).pending).toMatchObject([{ kind: "review", text: "plan 1" }]);
    expect((await app.decline("Shorter")).pending).toMatchObject([{ text: "plan 2" }]);
    expect((await app.send("yes")).pending).toMatchObject([{ text: "plan 3" }]);
    expect(plan.inputs()[1]).toMatch(/Go.*plan 1.*Shorter/s);
    expect(run.inputs()).toEqual([]);
    expect((await app.answer({ feedback: "Be quick" })).lastRun.text).toBe("run 1");
    expect(run.inputs()[0]).toMatch(/^plan 3.*Be quick/s);
    await app.send("Another");
    expect((await app.decline()).lastRun.status).toBe("stopped");
    expect(run.inputs()).toHaveLength(1);
  });

  test("a reviewBefore that could never fire is an error", () => {
    expect(() => chain({ name: "w", sequence: [worker("a"), worker("b")], reviewBefore: ["typo"] })).toThrow(
      '"typo"',
    );
  });
});

test("three levels deep, parallel questions name who asks and are answered out of order", async () => {
  const [a, b, c, done, merge] = [asker("a"), asker("b"), asker("c"), worker("done"), worker("merge")];
  const inner = chain({ name: "mid", sequence: [parallel({ name: "low", agents: [a, b] })] });
  const app = restarting(parallel({ name: "top", agents: [inner, c, done], fanIn: merge }));
  const { pending } = await app.send();
  expect(pending.map(({ agentPath }) => agentPath.join("/")).toSorted()).toEqual([
    "top/c",
    "top/mid/low/a",
    "top/mid/low/b",
  ]);
  expect(done.inputs()).toEqual(["Go"]);
  for (const name of ["b", "c", "a"]) {
    await app.act((chat, open) =>
      chat.answer(open.find(({ text }) => text === `${name}?`).id, name.toUpperCase()),
    );
  }
  expect(merge.inputs()).toEqual([
    "Go\n\n## Output of mid\n\na: User answered: A\n\nb: User answered: B\n\n## Output of c\n\nc: User answered: C\n\n## Output of done\n\ndone 1",
  ]);
  expect([a, b, c, done].map(({ model }) => model.requests.length)).toEqual([2, 2, 2, 1]);
});

describe("router", () => {
  const route = (agent, unsure?) => calls(call("route", { agent, unsure }));
  function routing(steps, options = {}) {
    const [sales, help, model] = [worker("sales"), worker("help"), strictModel(steps)];
    return {
      sales,
      help,
      model,
      app: restarting(router({ name: "r", model, agents: [sales, help], humanInput: true, ...options })),
    };
  }

  test("corrects an unknown name, passes its answers on, and keeps the context of a follow-up", async () => {
    const { app, model, sales, help } = routing([
      calls(ask("Which plan?")),
      route("legal"),
      route("sales"),
      say('```json\n{"agent":"help"}\n```'),
    ]);
    expect((await app.send("Upgrade")).pending).toMatchObject([{ agentPath: ["r"] }]);
    expect((await app.answer("Team")).lastRun.text).toBe("sales 1");
    expect(model.requests[0].instructions).toContain("- sales: Does sales");
    expect(lastResults(model)[1]).toMatch(/agent.*sales.*help/);
    expect(sales.inputs()[0]).toMatch(/Upgrade.*Which plan\?\nUser answered: Team/s);
    const { items } = await app.send("And then?");
    expect(help.inputs()[0]).toMatch(/Upgrade.*Team.*sales 1.*And then\?/s);
    expect(JSON.stringify(items)).not.toMatch(/json|"route"/);
  });

  test("when it is unsure the person picks, or types more", async () => {
    const { app, model } = routing([route("sales", true), route("sales", true)]);
    expect((await app.send()).pending[0].choices.map(({ label }) => label)).toEqual(["sales", "help"]);
    await app.send("It is broken");
    expect(lastInput(model)).toContain("It is broken");
    expect((await app.answer("help")).lastRun.text).toBe("help 1");
  });

  test("a model that never gives a valid reply fails the run after three tries", async () => {
    const { app, model } = routing(() => say("Sales, I think"));
    expect((await app.send()).lastRun.status).toBe("failed");
    expect(model.requests).toHaveLength(3);
  });
});

describe("orchestrator", () => {
  const task = (id, agent, ...dependsOn) => ({ id, agent, description: `Do ${id}`, dependsOn });
  const plan = (summary, ...phases) =>
    calls(
      call("submit_plan", { summary, phases: phases.map((tasks, n) => ({ title: `Phase ${n}`, tasks })) }),
    );
  function planning(steps, options = {}, agents = [worker("db"), worker("ui")]) {
    const model = strictModel(steps);
    const agent = orchestrator({ name: "o", model, agents, ...options });
    return { model, agents, agent, app: restarting(agent) };
  }

  test("clarifies at once, plans, revises on feedback, and runs only what was approved", async () => {
    const steps = [
      calls(ask("Database?"), ask("Frontend?")),
      say("ready"),
      plan("First", [task("a", "db")]),
      plan("Second", [task("b", "ui", "a"), task("a", "db")]),
      say("All done"),
    ];
    const {
      app,
      model,
      agents: [db, ui],
    } = planning(steps, { clarificationPrompt: "Ask about the stack." });
    expect((await app.send("Build a blog")).pending).toHaveLength(2);
    await app.answer("Svelte", 1);
    expect((await app.answer("Postgres")).pending).toMatchObject([
      { kind: "review", plan: { summary: "First" } },
    ]);
    expect((await app.decline("Add pages")).pending).toMatchObject([
      { plan: { summary: "Second" }, previousPlan: { summary: "First" } },
    ]);
    expect(lastInput(model)).toMatch(/Postgres.*Svelte.*Add pages.*First/s);
    expect(db.inputs()).toEqual([]);
    const { lastRun, items } = await app.answer({ feedback: "No cookies" });
    expect(lastRun.text).toBe("All done");
    expect(ui.inputs()[0]).toMatch(/Svelte.*No cookies.*db 1.*Do b/s);
    const planId = items.find(({ type }) => type === "plan").id;
    expect(items.filter(({ type }) => type === "agent")).toMatchObject(
      ["a", "b"].map((id) => ({ status: "done", task: { planId, id } })),
    );
  });

  test.each([
    ["cycle", [[task("a", "db", "b"), task("b", "db", "a")]]],
    ["is no task", [[task("a", "db", "x")]]],
    ["later phase", [[task("a", "db", "b")], [task("b", "db")]]],
    ["two tasks", [[task("a", "db"), task("a", "ui")]]],
    ["agent", [[task("a", "qa")]]],
  ])("a bad plan goes back with its reason: %s", async (reason, phases) => {
    const { app, model } = planning([plan("Bad", ...phases), plan("Good", [task("a", "db")])]);
    expect((await app.send()).pending).toMatchObject([{ text: "Good" }]);
    expect(lastResults(model)[0]).toContain(reason);
    expect((await app.decline()).lastRun.status).toBe("stopped");
  });

  test("independent tasks run side by side, and the summary admits what failed", async () => {
    const started = deferred();
    const agents = [
      worker("db", () => started.promise),
      worker("ui", () => (started.resolve(new Error("No disk")), say("Pages"))),
    ];
    const { agent } = planning(
      [plan("P", [task("a", "db"), task("b", "ui")], [task("c", "ui", "a")]), say("All went well")],
      { review: "none" },
      agents,
    );
    const { text } = await openChat({ agent }).run("Go");
    expect(text).toMatch(/All went well.*Not done.*Do a: No disk.*Do c: Not started/s);
    expect(agents[1].inputs()).toHaveLength(1);
  });

  test("onError hears of a failed task once, though the run is replayed and completes", async () => {
    const failure = new Error("Bad API key");
    const steps = [plan("P", [task("a", "db")]), say("All went well")];
    const { agent } = planning(steps, { review: "phases" }, [worker("db", () => failure)]);
    const onError = vi.fn();
    const chat = openChat({ agent, onError });
    const { pending } = await answer(chat, (await start(chat))[0]);
    expect((await answer(chat, pending[0])).lastRun.status).toBe("completed");
    expect(onError).toHaveBeenCalledExactlyOnceWith(failure, expect.objectContaining({ source: "tool" }));
  });

  test("with review by phases it asks after each, and feedback plans the rest again", async () => {
    const steps = [
      plan("P1", [task("a", "db")], [task("b", "ui")]),
      plan("P2", [task("c", "ui")]),
      say("Done"),
    ];
    const { app, model, agents } = planning(steps, { review: "phases" });
    await app.send();
    expect((await app.answer()).pending).toMatchObject([
      { title: "Phase 0", text: expect.stringContaining("db 1") },
    ]);
    expect((await app.decline("Other pages")).pending).toMatchObject([{ text: "P2" }]);
    expect(lastInput(model)).toMatch(/Other pages.*Done: Do a/s);
    await app.answer();
    expect((await app.answer()).lastRun.text).toBe("Done");
    expect(agents.map((agent) => agent.inputs().length)).toEqual([1, 1]);
  });
});

describe("evaluatorOptimizer", () => {
  const rate = (rating) => calls(call("rate", { rating, feedback: `Was ${rating}` }));
  const rater = (ratings) => worker("judge", (count) => rate(ratings[count - 1]));

  test.each([
    [["fair", "good"], {}, "draft 2"],
    [["poor", "fair", "poor", "poor"], {}, "draft 2"],
    [["good", "excellent"], { minRating: "excellent" }, "draft 2"],
    [["poor"], { maxRefinements: 0 }, "draft 1"],
  ])("ratings %j with %o give %s", async (ratings, options, best) => {
    const generator = worker("draft");
    const { lastRun } = await restarting(
      evaluatorOptimizer({ name: "e", generator, evaluator: rater(ratings), ...options }),
    ).send();
    expect(lastRun.text).toBe(best);
    expect(generator.inputs().slice(1)).toEqual(
      ratings.slice(0, -1).map((rating) => expect.stringContaining(`Was ${rating}`)),
    );
  });

  test("an evaluator can ask for a person's verdict", async () => {
    const evaluator = worker("judge", (_, request) => {
      const [verdict] = resultsIn(request);
      return verdict ? rate(verdict.split(": ")[1]) : calls(ask("Verdict?"));
    });
    const app = restarting(evaluatorOptimizer({ name: "e", generator: worker("draft"), evaluator }));
    expect((await app.send()).pending).toMatchObject([{ agentPath: ["e", "judge"] }]);
    await app.answer("poor");
    expect((await app.answer("good")).lastRun.text).toBe("draft 2");
  });

  test("a workflow can evaluate, and is told when its reply is not valid", async () => {
    const evaluator = workflow({
      name: "judge",
      execute: (input) => (input.includes("not valid") ? '{"rating":"good"}' : "Nice"),
    });
    expect(
      (await restarting(evaluatorOptimizer({ name: "e", generator: worker("draft"), evaluator })).send())
        .lastRun.text,
    ).toBe("draft 1");
  });
});

test("a deploy that removes a planned agent fails the run", async () => {
  const tasks = [{ id: "a", agent: "db", description: "Do it" }];
  const model = strictModel([
    calls(call("submit_plan", { summary: "P", phases: [{ title: "One", tasks }] })),
  ]);
  const app = restarting(orchestrator({ name: "o", model, agents: [worker("db")] }));
  const [{ id }] = (await app.send()).pending;
  const chat = openChat({
    store: app.store,
    agent: orchestrator({ name: "o", model, agents: [worker("ui")] }),
  });
  await chat.answer(id);
  expect((await chat.settled()).lastRun.error.code).toBe("workflow_changed");
});
