import { externalAgent } from "askback";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { call, calls, lastResults, say, spyTool } from "../support/chats";
import { serve } from "./support";

test.each([
  ["its text", (error) => `Sorry (${error.code})`, "Sorry (E1)"],
  ["a plain sentence if it throws", () => JSON.parse("{"), "Something went wrong."],
])(
  "with formatError a browser gets %s, while the model and onError get the error",
  async (_, formatError, shown) => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const failure = Object.assign(new Error("SELECT failed at db.internal"), { code: "E1" });
    const tools = { look: spyTool({ execute: () => Promise.reject(failure) }) };
    const onError = vi.fn();
    const app = serve([calls(call("look")), failure], { tools }, { formatError, onError });
    await app.start();
    const { body } = await app.get("/chat/c");
    expect([body.items[1].error, body.lastRun.error.message]).toEqual([shown, shown]);
    expect(await (await app.raw("GET", "/chat/c/events?once")).text()).not.toContain("db.internal");
    expect(lastResults(app.model)[0]).toContain("db.internal");
    expect(onError.mock.calls.map(([error]) => error)).toEqual([failure, failure]);
    logged.mockRestore();
  },
);

describe("a throw that does not fail the run is hidden, and reported once", () => {
  const failure = new Error("SELECT failed at db.internal");
  const fail = () => {
    throw failure;
  };

  function serveHiding(steps, agentOptions, options = {}) {
    const onError = vi.fn();
    const app = serve(steps, agentOptions, { formatError: () => "Sorry", onError, ...options });
    async function expectHiddenAndReported() {
      expect(await (await app.raw("GET", "/chat/c/events?once")).text()).not.toContain("db.internal");
      expect(onError).toHaveBeenCalledExactlyOnceWith(failure, expect.objectContaining({ source: "tool" }));
    }
    return { ...app, expectHiddenAndReported };
  }

  test("a schema's, on the model's arguments", async () => {
    const tools = { look: spyTool({ input: z.object({}).refine(fail) }) };
    const app = serveHiding([calls(call("look")), say("Done")], { tools });
    await app.start();
    expect((await app.settled()).items[1].error).toBe("The arguments are not valid. Sorry");
    await app.expectHiddenAndReported();
  });

  test("a schema's, on an edit, which leaves the question open", async () => {
    const input = z.object({ n: z.number() }).refine(({ n }) => n === 1 || fail());
    const tools = { pay: spyTool({ input, needsApproval: true }) };
    const app = serveHiding([calls(call("pay", { n: 1 }))], { tools });
    const [{ id }] = await app.start();
    const result = await app.connect().answer(id, { input: { n: 2 } });
    expect(result).toMatchObject({ ok: false, issues: [{ message: "Sorry" }] });
    expect((await app.settled()).pending).toHaveLength(1);
    await app.expectHiddenAndReported();
  });

  test.each([
    ["as an error", () => failure],
    ["as its message", () => failure.message],
    ["from once", (turn) => turn.once("c1", fail).catch((error) => error)],
  ])("another framework's tool's, given %s", async (_, runTool) => {
    async function turn(turn) {
      const output = await runTool(turn);
      turn.tool({ id: "c1", name: "look", status: "failed", output });
      turn.tool({ id: "c1", status: "failed", output });
      return { text: "Done" };
    }
    const app = serveHiding([], {}, { agents: [externalAgent({ name: "theirs", turn })] });
    await app.start();
    expect((await app.settled()).items[1]).toMatchObject({ status: "failed", error: "Sorry" });
    await app.expectHiddenAndReported();
  });
});

test("a transform that throws only on its own result is no error", async () => {
  const input = z.object({ list: z.any().transform((text) => text.split(",")) });
  const tools = { save: spyTool({ input, needsApproval: true }) };
  const onError = vi.fn();
  const app = serve([calls(call("save", { list: "a,b" }))], { tools }, { onError });
  expect(await app.start()).toMatchObject([{ editable: false }]);
  expect(onError).not.toHaveBeenCalled();
});
