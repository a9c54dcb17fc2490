// What every durable adapter promises, tried with the real package, real processes and a scripted provider.
// Effects are counted in a file, outside the process that has them.
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { until } from "../../../packages/core/test/processes/harness";
import { FAKE_KEY } from "../../../packages/core/test/support/fake-provider";
import { USAGE } from "../../../packages/core/test/support/provider-replies";
import { PAUSE_AFTER_CALLS, SLOW_PAYEE } from "./app";
import { chatOn, scriptedProvider } from "./chat";
import { deploy } from "./deployment";

interface Stack {
  /** The name of a file in stacks/, which exports `createAgent(app)`. */
  stack: string;
  variant?: unknown;
  /**
   * - `edit`: an approval is not editable, and an edit is refused.
   * - `feedback`: the words of a rejection need not reach the model.
   * - `resume`: when the model fails after an approved call, a retry asks before it goes on.
   * - `usage`: no tokens are counted.
   */
  cannot?: ("edit" | "feedback" | "resume" | "usage")[];
}

const calls = (...toolCalls) => ({ toolCalls });
const pay = (to, amount = 5) => ({ name: "pay", input: { to, amount } });
const look = (item) => ({ name: "look", input: { item } });
const ASK = {
  name: "ask_user",
  input: { question: "Which colour?", choices: [{ label: "Red" }, { label: "Blue" }] },
};
const DONE = { text: "All done." };
const COMPLETED = { status: "completed", text: DONE.text };
const OUTAGE = { status: 400, body: { error: { message: "The model is down." } } };

const itemsOf = ({ items }, name) => items.filter((item) => item.type === "tool" && item.name === name);
const statusesOf = (state, name) => itemsOf(state, name).map(({ status }) => status);
const questionsOf = ({ items }) => items.flatMap((item) => item.question ?? []);

export function conformance(name: string, { stack, variant, cannot = [] }: Stack) {
  let provider;
  let deployment;

  /** Starts a chat in which the model replies as scripted, and waits until it rests. */
  async function begin(chatId, script) {
    const requests = provider.script(chatId, script);
    const chat = chatOn(deployment, chatId);
    const first = await chat.send(chatId);
    expect(first.lastRun?.error).toBeUndefined();
    /** What the model was last told by people and tools. */
    const told = () =>
      requests
        .at(-1)
        .filter(({ role }) => role === "user" || role === "tool")
        .map(({ text }) => (typeof text === "string" ? text : JSON.stringify(text)))
        .join("\n");
    return { chat, first, question: first.pending[0], requests, told };
  }

  const paidTo = (payee) => deployment.entries().flatMap(({ to, amount }) => (to === payee ? amount : []));
  const looksAt = (item) => deployment.entries().filter((entry) => entry.item === item).length;

  describe(name, () => {
    beforeAll(async () => {
      provider = await scriptedProvider();
      const settings = { baseURL: provider.url, apiKey: FAKE_KEY, model: "scripted" };
      deployment = await deploy({ stack, variant, provider: settings });
    }, 300_000);

    afterAll(async () => {
      await deployment?.close();
      await provider.close();
    });

    afterEach(() => {
      expect(provider.refused.splice(0), "requests that the provider refused").toEqual([]);
      const dialled = deployment.entries().flatMap((entry) => entry.dialled ?? []);
      expect(dialled, "hosts other than 127.0.0.1 that a server dialled").toEqual([]);
    });

    test("kill -9 while questions wait: each is still there, and its answer arrives", async () => {
      const paying = await begin("waits", [
        { text: "I will pay.", ...calls(pay("waits")) },
        DONE,
        { text: "Yes." },
      ]);
      const asking = await begin("asks", [calls(ASK), DONE]);
      expect(paying.first.pending).toMatchObject([
        { kind: "approval", tool: "pay", input: pay("waits").input },
      ]);
      expect(itemsOf(paying.first, "pay")).toMatchObject([{ status: "running", waiting: true }]);
      expect(asking.first.pending).toMatchObject([{ kind: "ask", text: "Which colour?" }]);

      await deployment.restart();
      expect((await paying.chat.settled()).pending).toEqual(paying.first.pending);
      expect(paidTo("waits")).toEqual([]);
      const done = await paying.chat.answer(paying.question);
      expect(done.lastRun).toMatchObject(COMPLETED);
      expect(paidTo("waits")).toEqual([5]);
      expect(statusesOf(done, "pay")).toEqual(["done"]);
      const said = done.items.filter(({ role }) => role === "assistant").map(({ text }) => text);
      expect(said).toEqual(["I will pay.", DONE.text]);
      const replies = cannot.includes("usage") ? 0 : 2;
      expect(done.lastRun.usage).toEqual({
        inputTokens: replies * USAGE.inputTokens,
        outputTokens: replies * USAGE.outputTokens,
      });

      expect((await asking.chat.answer(asking.question, "Blue")).lastRun).toMatchObject(COMPLETED);
      expect(asking.told()).toContain("User answered: Blue");

      // The next run knows the conversation.
      expect((await paying.chat.send("Did you?")).lastRun.text).toBe("Yes.");
      expect(paying.told()).toMatch(/Paid 5 to waits[^]*Did you\?/);
    });

    test("kill -9 while approved tools run: each runs again only if a person says so", async () => {
      const [again, never] = [`${SLOW_PAYEE}-again`, `${SLOW_PAYEE}-never`];
      const repeated = await begin(again, [calls(pay(again)), DONE]);
      const dropped = await begin(never, [calls(pay(never)), DONE, DONE]);
      for (const { chat, question } of [repeated, dropped]) await chat.tryAnswer(question);
      await until(() => paidTo(again).length && paidTo(never).length);

      await deployment.restart();
      const [toRepeat] = (await repeated.chat.settled()).pending;
      const [toDrop] = (await dropped.chat.settled()).pending;
      for (const question of [toRepeat, toDrop]) {
        expect(question).toMatchObject({ kind: "approval", tool: "pay", interrupted: true });
      }
      expect(paidTo(again)).toEqual([5]);
      expect((await repeated.chat.answer(toRepeat)).lastRun).toMatchObject(COMPLETED);
      expect(paidTo(again)).toEqual([5, 5]);

      expect((await dropped.chat.decline(toDrop)).pending).toEqual([]);
      expect((await dropped.chat.send("What happened?")).lastRun).toMatchObject(COMPLETED);
      expect(dropped.told()).toMatch(/may have happened[^]*What happened\?/);
      expect(paidTo(never)).toEqual([5]);
    });

    test("a question, approvals and a free call in one step each get their own outcome", async () => {
      const step = calls(pay("step-yes"), ASK, pay("step-no"), look("step"));
      const { chat, first, requests, told } = await begin("step", [step, DONE]);
      // A stack may ask these together, or in rounds.
      let state = first;
      while (state.pending.length) {
        const question = state.pending.at(-1);
        if (question.kind === "ask") state = await chat.answer(question, "Red");
        else if (question.input.to === "step-yes") state = await chat.answer(question);
        else state = await chat.decline(question);
      }
      expect(state.lastRun).toMatchObject(COMPLETED);
      expect(questionsOf(state)).toHaveLength(3);
      expect([paidTo("step-yes"), paidTo("step-no"), looksAt("step")]).toEqual([[5], [], 1]);
      expect(requests).toHaveLength(2);
      for (const words of ["Paid 5 to step-yes", "User answered: Red", "Found step"]) {
        expect(told()).toContain(words);
      }
    });

    test(cannot.includes("edit") ? "an edit is refused" : "an edit is what runs", async () => {
      const { chat, question } = await begin("edit", [calls(pay("edit")), DONE]);
      const edit = { input: { to: "edit", amount: 3 } };
      expect(question.editable).toBe(!cannot.includes("edit"));
      if (cannot.includes("edit")) {
        expect((await chat.tryAnswer(question, edit)).body).toMatchObject({ reason: "invalid" });
        expect((await chat.settled()).pending).toEqual([question]);
        expect(paidTo("edit")).toEqual([]);
      } else {
        const done = await chat.answer(question, edit);
        expect(done.lastRun).toMatchObject(COMPLETED);
        expect(itemsOf(done, "pay")).toMatchObject([{ status: "done", ...edit }]);
        expect(paidTo("edit")).toEqual([3]);
      }
    });

    test("a rejection with feedback runs nothing", async () => {
      const { chat, question, told } = await begin("rejected", [calls(pay("rejected")), DONE]);
      const done = await chat.decline(question, "Too much.");
      expect(done.lastRun).toMatchObject(COMPLETED);
      expect(paidTo("rejected")).toEqual([]);
      expect(statusesOf(done, "pay")).toEqual([expect.stringMatching(/skipped|failed/)]);
      if (!cannot.includes("feedback")) expect(told()).toContain("Too much.");
    });

    test("a typed message reaches the model, and is no approval", async () => {
      const paying = await begin("typed", [calls(pay("typed")), DONE]);
      const done = await paying.chat.send("yes, but tomorrow");
      expect(done.lastRun).toMatchObject(COMPLETED);
      expect(questionsOf(done)).toMatchObject([{ status: "superseded" }]);
      expect(paying.told()).toContain("yes, but tomorrow");
      expect(paidTo("typed")).toEqual([]);

      const asking = await begin("typed-answer", [calls(ASK), DONE]);
      expect((await asking.chat.send("Green, please")).lastRun).toMatchObject(COMPLETED);
      expect(asking.told()).toContain("Green, please");
    });

    test("after a cancel, a new message works, and a yes that was not delivered is void", async () => {
      const step = calls(pay("cancel"), pay("cancel", 6), ASK, look("cancel"));
      const { chat, first, told } = await begin("cancel", [step, DONE, { text: "Still here." }]);
      await chat.answer(first.pending.find(({ kind }) => kind === "approval"));
      expect((await chat.cancel()).lastRun.status).toBe("cancelled");
      expect((await chat.send("Never mind.")).lastRun).toMatchObject(COMPLETED);
      expect(told()).toContain("Never mind.");
      expect((await chat.send("Hello?")).lastRun.text).toBe("Still here.");
      expect(paidTo("cancel")).toEqual([]);
      expect(looksAt("cancel")).toBeLessThan(2);
    });

    test("a deadline that passes while the process is dead is told to the model", async () => {
      const { chat, question, told } = await begin("deadline", [calls(ASK), DONE]);
      await deployment.restart(question.expiresAt - question.askedAt);
      const done = await until(chat.state, ({ lastRun }) => lastRun);
      expect(done.lastRun).toMatchObject(COMPLETED);
      expect(questionsOf(done)).toMatchObject([{ status: "timed_out" }]);
      expect(told()).toContain("timed out");
      expect((await chat.tryAnswer(question, "Red")).body).toMatchObject({ reason: "closed" });
    });

    test("the model fails after an approved tool, and a retry does not run it again", async () => {
      const { chat, question, told } = await begin("retry", [calls(pay("retry")), OUTAGE, DONE]);
      expect((await chat.answer(question)).lastRun.status).toBe("failed");
      expect(paidTo("retry")).toEqual([5]);
      const retried = await chat.retry();
      expect(paidTo("retry")).toEqual([5]);
      if (cannot.includes("resume")) {
        expect(retried.pending).toMatchObject([{ tool: "pay", interrupted: true }]);
        expect((await chat.answer(retried.pending[0])).lastRun).toMatchObject(COMPLETED);
        expect(paidTo("retry").length).toBeLessThan(3);
      } else {
        expect(retried.lastRun).toMatchObject(COMPLETED);
        expect(statusesOf(retried, "pay")).toEqual(["done"]);
        expect(told()).toContain("Paid 5 to retry");
      }
    });

    test("a checkpoint holds an approved call until the person continues", async () => {
      const looks = Array.from({ length: PAUSE_AFTER_CALLS }, () => look("checkpoint"));
      const script = [calls(...looks), calls(pay("checkpoint")), DONE];
      const { chat, first } = await begin("checkpoint", script);
      // A stack that ends a turn at each call meets the checkpoint before the approval, and others after it.
      const kinds = [];
      let state = first;
      while (state.pending.length) {
        expect(paidTo("checkpoint")).toEqual([]);
        kinds.push(state.pending[0].kind);
        state = await chat.answer(state.pending[0]);
      }
      expect(kinds.sort()).toEqual(["approval", "checkpoint"]);
      expect(state.lastRun).toMatchObject(COMPLETED);
      expect([paidTo("checkpoint"), looksAt("checkpoint")]).toEqual([[5], PAUSE_AFTER_CALLS]);
    });

    test("of two answers that race to two processes, one wins, and the tool runs once", async () => {
      const { chat, question, requests } = await begin("race", [calls(pay("race")), DONE]);
      const apis = [deployment.api, await deployment.startAnother()];
      const replies = await Promise.all(apis.map((api) => chat.tryAnswer(question, undefined, api)));
      expect(replies.map(({ body }) => body.reason ?? "won").sort()).toEqual(["closed", "won"]);
      expect((await chat.settled()).lastRun).toMatchObject(COMPLETED);
      expect(paidTo("race")).toEqual([5]);
      expect(requests).toHaveLength(2);
    });
  });
}
