import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import { createChat, externalAgent, memoryStore, router, workflow } from "askback";
import { sqliteStore } from "askback/sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import {
  agentWith,
  answer,
  ask,
  call,
  calls,
  lastInput,
  lastResults,
  openChat,
  resultsIn,
  say,
  setUp,
  spyTool,
  start,
  strictModel,
} from "../support/chats";
import { scratchFile } from "../support/scratch";
import { serve } from "./support";

const SECRET = 'sk-live-"Zq81xT"';
/** Part of the secret, so that a search finds it however its quotes were escaped. */
const TRACE = "Zq81xT";
const MASK = "••••••••";
const askForKey = calls(ask("Your key?", { fields: [{ name: "key", type: "secret", required: true }] }));
const handleIn = (request) => /secret:\w+/.exec(resultsIn(request).join())[0];
const keyForm = {
  text: "Your key?",
  schema: z.object({ user: z.string(), password: z.string().meta({ format: "password" }) }),
};

function spyOnConsole() {
  const spies = ["log", "warn", "error"].map((method) =>
    vi.spyOn(console, method).mockImplementation(() => {}),
  );
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  return () => spies.flatMap((spy) => spy.mock.calls);
}

test("a secret that a model asks for reaches its tool, and is nowhere else, however the tool leaks it", async () => {
  const logged = spyOnConsole();
  const file = scratchFile("chats.db");
  const revealed = [];
  const leaking = (leak) =>
    spyTool({
      async execute({ handle }, context) {
        const value = await context.reveal(handle);
        revealed.push(value);
        context.progress(`Using ${value}`);
        // Progress is stored a moment later, and not at all if the call has ended by then.
        const withProgress = async () =>
          (await app.get("/chat/c")).body.items.filter(({ progress }) => progress);
        await expect.poll(withProgress).toHaveLength(3);
        return leak(value, context);
      },
    });
  const tools = {
    returns: leaking((value) => ({ [value]: [value], json: JSON.stringify({ value }) })),
    throws: leaking((value) =>
      Promise.reject(Object.assign(new Error(`Bad key ${value}`), { config: { value } })),
    ),
    asks: leaking((value, { ask }) =>
      ask({ text: `Use ${value}?`, choices: [value], meta: { value } }, { timeoutMs: 1 }),
    ),
    approves: spyTool({ needsApproval: () => ({ reason: `For ${revealed[0]}`, timeoutMs: 1 }) }),
  };
  const channel = { name: "audit", deliver: vi.fn() };
  const steps = [
    askForKey,
    (request) =>
      calls(...["returns", "throws", "asks"].map((name) => call(name, { handle: handleIn(request) }))),
    calls(call("approves")),
    () => new Error(`Refused ${revealed[0]}`),
  ];
  const instructions = () => `Help. ${revealed.join()}`;
  const app = serve(
    steps,
    { tools, instructions },
    { store: sqliteStore(file), secretKey: "key one", channels: [channel] },
  );

  const [{ id }] = await app.start();
  const typedInstead = await app.post("/chat/c/messages", { text: SECRET });
  expect(typedInstead).toMatchObject({ status: 409, body: { error: { code: "secret_pending" } } });
  const invalid = await app.post(`/questions/${id}/answer`, { answer: { key: SECRET, other: 1 } });
  const answered = await app.post(`/questions/${id}/answer`, { answer: { key: SECRET } });
  expect(answered.body.question.answer).toEqual({ key: MASK });
  await expect.poll(async () => (await app.get("/chat/c")).body.lastRun?.status).toBe("failed");
  await app.server.tick();
  expect(revealed).toEqual([SECRET, SECRET, SECRET]);

  const places = {
    responses: [typedInstead, invalid, answered, await app.get(`/questions/${id}`), await app.get("/chats")],
    state: await app.get("/chat/c"),
    stream: await (await app.raw("GET", "/chat/c/events?once")).text(),
    requests: app.model.requests,
    channel: channel.deliver.mock.calls,
    logs: logged(),
    files: readdirSync(dirname(file)).map((name) => readFileSync(join(dirname(file), name), "latin1")),
  };
  for (const [place, content] of Object.entries(places)) {
    const text = inspect(content, { depth: null, maxStringLength: null, maxArrayLength: null });
    expect(text.includes(TRACE), place).toBe(false);
    // Each place must really have held what was searched.
    if (place !== "files") expect(text.includes(MASK), place).toBe(true);
  }
  expect(places.files.join()).toContain("Bad key");
});

test("a new key still opens what the old one sealed, and without the old one the tool is told why", async () => {
  const { chat, store, model } = setUp([askForKey, say("Thanks")], {}, { secretKey: "old" });
  await answer(chat, (await start(chat))[0], { key: SECRET });
  await chat.close();
  const handle = handleIn(model.requests[1]);
  const useWith = async (secretKey, id = "chat") => {
    const tools = { use: spyTool({ execute: async (_, { reveal }) => (await reveal(handle)) === SECRET }) };
    const next = strictModel([calls(call("use")), say("Done")]);
    const reopened = openChat({ id, store, secretKey, agent: agentWith(next, { tools }) });
    await reopened.run("Use it").finally(reopened.close);
    return lastResults(next).at(-1);
  };
  expect(await useWith(["new", "old"])).toBe("true");
  expect(await useWith("new")).toContain("no longer lists");
  expect(await useWith("old", "another chat")).toContain("no secret with that handle");
  expect(() => createChat({ secretKey: "" })).toThrow("secretKey");
});

test("only with a key is a model offered secret fields, and without one it cannot ask for one", async () => {
  const offered = async (secretKey) => {
    const { chat, model } = setUp([askForKey, say("Sorry")], {}, { secretKey });
    return [(await start(chat)).length, JSON.stringify(model.requests[0].tools).includes('"secret"')];
  };
  expect([await offered("key"), await offered(undefined)]).toEqual([
    [1, true],
    [0, false],
  ]);
});

test("a workflow gets the value on every replay, and its child, its steps and its text do not", async () => {
  const logged = spyOnConsole();
  const seen = [];
  const model = strictModel([say("Fine")]);
  const agent = workflow({
    name: "w",
    async execute(_, { ask, run, step, confirm }) {
      await ask("first", "What is the password for?");
      const { answer } = await ask("login", keyForm);
      seen.push(answer.password);
      const stepped = await step("step", () => `stepped ${answer.password}`);
      await run("child", agentWith(model), `Log in with ${answer.password}`);
      await confirm("sure", `Keep ${answer.password}?`);
      return `${stepped}, done ${answer.password}`;
    },
  });
  const store = memoryStore();
  const chat = openChat({ agent, store });
  const [form] = (await answer(chat, (await start(chat))[0], "Mail")).pending;
  // A secret that is also a word of askback's, and of a question that was asked before.
  const [review] = (await answer(chat, form, { user: "ann", password: "password" })).pending;
  expect([review.text, lastInput(model)]).toEqual([`Keep ${MASK}?`, `Log in with ${MASK}`]);
  await chat.close();
  expect((await answer(openChat({ agent, store }), review)).lastRun.text).toBe(
    `stepped ${MASK}, done ${MASK}`,
  );
  expect(seen).toEqual(["password", "password"]);
  expect(logged()).toEqual([[expect.stringContaining("no secretKey")]]);
});

test("chat.ask gives the value while the receipt has a mask, and onAskUser goes on to the next question", async () => {
  const onAskUser = vi.fn(() => "Ann");
  const chat = openChat({ secretKey: "key", onAskUser });
  const login = chat.ask(keyForm);
  expect((await chat.ask("Name?")).answer).toBe("Ann");
  await chat.answer(chat.getState().pending[0].id, { user: "ann", password: SECRET });
  expect((await login).answer).toEqual({ user: "ann", password: SECRET });
  expect(chat.getState().items[0].question.answer).toEqual({ user: "ann", password: MASK });
  expect(onAskUser).toHaveBeenCalledOnce();
});

describe("a secret that is also an ordinary word", () => {
  /** Asks for a password, gives it this value, and then runs `then`. */
  async function after(password, then) {
    const store = memoryStore();
    const execute = async (_, context) =>
      then(context, (await context.ask("login", keyForm)).answer.password);
    const chat = openChat({
      store,
      secretKey: "key",
      userId: "ann",
      agent: workflow({ name: "w", execute }),
    });
    const state = await answer(chat, (await start(chat))[0], { user: "ann", password });
    return {
      chat,
      state,
      stored: async () => JSON.stringify(await store.read({ userId: "ann", chatId: "chat" }, 0)),
    };
  }

  test("changes nothing that a workflow decides", async () => {
    const { state } = await after("large", async ({ step, confirm }) => {
      const order = await step("load", () => ({ large: true, size: "large" }));
      if (order.large && order.size === "large") await confirm("ok", "Pay?");
    });
    expect(state.pending).toMatchObject([{ kind: "review" }]);
  });

  test.each(["assignee", "admin", "id"])(
    "%s takes no assignee from an external agent's approval",
    async (password) => {
      const question = {
        kind: "approval",
        text: "Pay?",
        tool: "pay",
        input: {},
        assignee: { group: "admins" },
      };
      const outside = externalAgent({
        name: "outside",
        turn: () => ({ interrupts: [{ id: "a", question }] }),
      });
      const { state } = await after(password, ({ run }) => run("pay", outside, "Go"));
      expect(state.pending).toMatchObject([{ assignee: { group: "admins" }, canAnswer: false }]);
    },
  );

  test("still routes, and a choice still gives its value", async () => {
    const admin = agentWith(strictModel([say("Here")]), { name: "admin" });
    const desk = router({
      name: "desk",
      model: strictModel([calls(call("route", { agent: "admin" }))]),
      agents: [admin],
    });
    let picked;
    const { chat, state } = await after("admin", async ({ run, ask }) => {
      await run("route", desk, "Go");
      picked = await ask("role", { text: "Role?", choices: [{ label: "An admin", value: "admin" }] });
    });
    await answer(chat, state.pending[0], `An ${MASK}`);
    expect(picked).toMatchObject({ answer: "An admin", picked: [{ value: "admin" }] });
  });

  test("is not pointed out in a model's own reply, and an input that shows its mask cannot be edited", async () => {
    const tools = { ship: spyTool({ needsApproval: true }) };
    const clerk = agentWith(
      strictModel([calls(call("ship", { order: "A-92026" })), say("It ships in 2026.")]),
      { tools },
    );
    const { chat, state } = await after("2026", ({ run }) => run("ship", clerk, "Go"));
    expect(state.pending[0].editable).toBe(false);
    const { items } = await answer(chat, state.pending[0]);
    expect(items.filter(({ role }) => role === "assistant").map(({ text }) => text)).toEqual([
      "It ships in 2026.",
    ]);
    expect(tools.ship.execute.mock.calls[0][0]).toEqual({ order: "A-92026" });
  });

  test("an external agent that gets hold of one leaks it nowhere, and keeps it in its state", async () => {
    const states = [];
    const { chat, state, stored } = await after(SECRET, ({ run }, value) => {
      const turn = ({ text, tool, state }) => {
        if (states.push(state) > 1) return { text: "Done" };
        for (const char of `Bad password ${value}.`) text(char);
        tool({ id: "a", name: "login", input: { value }, status: "failed", output: `Bad password ${value}` });
        return { state: { value }, interrupts: [{ id: "b", data: value, question: `Retry ${value}?` }] };
      };
      return run("outside", externalAgent({ name: "outside", turn }), "Go");
    });
    await answer(chat, state.pending[0], "No");
    expect(await stored()).not.toContain(TRACE);
    expect([JSON.stringify(state).includes(`Bad password ${MASK}.`), states[1]]).toEqual([
      true,
      { value: SECRET },
    ]);
  });
});
