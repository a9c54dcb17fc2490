import { workflow } from "askback";
import { toNodeListener } from "askback/server";
import { execFile, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { auditTrail } from "../../../../docs/examples/audit-trail";
import { errorReporting } from "../../../../docs/examples/error-reporting";
import { refundTool, toUser } from "../../../../docs/examples/tenants";
import { withTokenBudget } from "../../../../docs/examples/token-budget";
import { agentWith, call, calls, say, spyTool } from "../support/chats";
import { company, listen, moveableClock, serve } from "./support";

const docs = join(import.meta.dirname, "../../../../docs");
const script = ({ messages }) =>
  messages.length === 1 ? calls(call("refund", { amount: 40 })) : say("Done");

test.each(["token-budget.ts", "error-reporting.ts", "audit-trail.ts", "tenants.ts", "ask.sh"])(
  "the page shows %s as it is",
  (name) => {
    const example = readFileSync(join(docs, "examples", name), "utf8");
    expect(readFileSync(join(docs, "recipes.md"), "utf8")).toContain(example);
  },
);

function budgeted(generate) {
  const totals = new Map();
  const get = async (userId, day) => totals.get(`${userId} ${day}`) ?? 0;
  const add = async (userId, day, tokens) =>
    void totals.set(`${userId} ${day}`, (await get(userId, day)) + tokens);
  return { totals, agent: agentWith(withTokenBudget({ generate }, { get, add }, 1000)) };
}

test("a user over budget is told so, others go on, and Retry works the next day", async () => {
  const pass = moveableClock();
  const generate = vi.fn(async () => ({
    text: "Hi",
    toolCalls: [],
    usage: { inputTokens: 500, outputTokens: 100 },
  }));
  const { agent, totals } = budgeted(generate);
  const inWorkflow = workflow({ name: "flow", execute: (input, { run }) => run("reply", agent, input) });
  const capture = vi.fn();
  const app = serve([], {}, { agents: [inWorkflow], ...errorReporting(capture) });
  for (const chatId of ["a", "b", "c"]) await app.start(chatId);
  expect([...totals.values()]).toEqual([1200]);
  expect(generate).toHaveBeenCalledTimes(2);
  const { error } = (await app.settled("c")).lastRun;
  expect(error).toMatchObject({ code: "over_budget", message: expect.stringContaining("allowance") });
  expect(capture).not.toHaveBeenCalled();

  await app.start("c", "bob");
  expect((await app.settled("c", "bob")).lastRun.status).toBe("completed");
  pass(24 * 3_600_000);
  await app.post("/chat/c/retry");
  expect((await app.settled("c")).lastRun.status).toBe("completed");
});

test("a reply that is cancelled still counts against the budget", async () => {
  const generate = vi.fn(() => new Promise(() => {}));
  const { agent, totals } = budgeted(generate);
  const app = serve([], {}, { agents: [agent] });
  await app.post("/chat/c/messages", { text: "x".repeat(2000) });
  await expect.poll(() => generate).toHaveBeenCalled();
  await app.post("/chat/c/cancel");
  expect([...totals.values()][0]).toBeGreaterThan(500);
});

test("faults are reported with their chat, and the browser is told nothing of them", async () => {
  const capture = vi.fn();
  const refund = spyTool({ execute: () => Promise.reject(new Error("db-7 refused")) });
  const steps = [calls(call("refund")), new Error("db-7 is down")];
  const app = serve(steps, { tools: { refund } }, errorReporting(capture));
  await app.start();
  const { body } = await app.get("/chat/c");
  expect(JSON.stringify(body)).not.toContain("db-7");
  expect(body.lastRun.error.message).toBe("Something went wrong. Please try again.");
  const tags = { chatId: "c", runId: body.lastRun.id };
  expect(capture.mock.calls).toMatchObject([
    [
      { message: "db-7 refused" },
      { level: "warning", user: { id: "ann" }, tags: { source: "tool", ...tags } },
    ],
    [{ message: "db-7 is down" }, { level: "error", user: { id: "ann" }, tags: { source: "run", ...tags } }],
  ]);
});

test("the audit trail has each step of an approval, although its database was down throughout", async () => {
  const pass = moveableClock();
  const start = Date.now();
  const entries = [];
  const append = vi.fn().mockRejectedValue(new Error("Down"));
  const escalate = { afterMs: 20, to: { user: "ceo" } };
  const needsApproval = { assignee: { group: "managers" }, approvals: 2, remindAfterMs: 10, escalate };
  const options = { authorize: company, channels: [auditTrail(append)], onError() {} };
  const app = serve(script, { tools: { refund: spyTool({ needsApproval }) } }, options);

  const [{ id }] = await app.start();
  await app.post(`/questions/${id}/answer`, {}, "mia");
  for (const ms of [10, 10]) {
    pass(ms);
    await app.server.tick();
  }
  await app.post(`/questions/${id}/answer`, {}, "ceo");
  await app.settled();
  expect(append).toHaveBeenCalled();

  append.mockImplementation(async (entry) => void entries.push(entry));
  pass(60_000);
  await app.server.tick();
  expect(entries).toMatchObject([
    {
      what: "opened",
      at: start,
      by: "ann",
      questionId: id,
      detail: { tool: "refund", input: { amount: 40 } },
    },
    { what: "vote", at: start, by: "mia" },
    { what: "reminder", at: start + 10 },
    { what: "escalation", at: start + 20, detail: { to: { user: "ceo" } } },
    { what: "answered", at: start + 20, by: "ceo" },
  ]);
  expect(new Set(entries.map((entry) => entry.id)).size).toBe(5);
});

test("a tenant's refund is for its own managers alone", async () => {
  function authorize(request) {
    const [userId, tenantId] = request.headers.get("x-user").split("@");
    return toUser({ tenantId, userId, name: userId, roles: ["managers"] });
  }
  const pay = vi.fn(() => "Paid");
  const app = serve(script, { tools: { refund: refundTool(pay) } }, { authorize });
  await app.post("/chat/c/messages", { text: "Refund me" }, "ann@acme");
  const [{ id }] = (await app.settled("c", "acme/ann")).pending;

  expect((await app.get("/chats", "ann@globex")).body.chats).toEqual([]);
  expect((await app.get("/inbox", "mia@globex")).body.questions).toEqual([]);
  expect((await app.post(`/questions/${id}/answer`, {}, "mia@globex")).status).toBe(404);
  expect((await app.post(`/questions/${id}/answer`, {}, "ann@acme")).status).toBe(403);
  expect((await app.post(`/questions/${id}/answer`, {}, "mia@acme")).status).toBe(200);
  await app.settled("c", "acme/ann");
  expect(pay).toHaveBeenCalledExactlyOnceWith("acme", 40);
});

const hasPrograms = ["curl", "jq"].every((name) => spawnSync(name, ["--version"]).status === 0);

describe.skipIf(!hasPrograms && !process.env.CI)("the curl script", () => {
  async function setUp() {
    function authorize(request) {
      const header = request.headers.get("authorization");
      if (header === null) return company(request);
      return header === "Bearer good" ? { id: "ci", canAsk: true } : null;
    }
    const app = serve([], {}, { authorize });
    const { origin } = await listen(toNodeListener(app.server));
    const run = (version, token = "good") =>
      new Promise((resolve) => {
        const env = {
          PATH: process.env.PATH,
          ASKBACK_URL: `${origin}/api`,
          ASKBACK_TOKEN: token,
          POLL_SECONDS: "0.05",
        };
        const child = execFile(
          "sh",
          [join(docs, "examples/ask.sh"), version],
          { env },
          (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
        onTestFinished(() => void child.kill());
      });
    return { app, run };
  }

  test.each([
    ["answer", { code: 0, stdout: "answered\n" }],
    ["decline", { code: 1, stdout: "declined\n" }],
  ])("waits for a manager to %s, and asks nothing when it is run again", async (verb, ending) => {
    const { app, run } = await setUp();
    const version = 'v1 "rc" \\ é';
    const running = run(version);
    const inbox = async () => (await app.get("/inbox", "mia")).body.questions;
    await expect.poll(inbox).toMatchObject([{ question: { input: { version } } }]);
    const [{ question }] = await inbox();
    await app.post(`/questions/${question.id}/${verb}`, {}, "mia");
    expect(await running).toMatchObject(ending);
    expect(await run(version)).toMatchObject(ending);
  });

  test("fails with the server's words when it is refused", async () => {
    const { run } = await setUp();
    expect(await run("v1", "wrong")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("unauthorized"),
    });
  });
});
