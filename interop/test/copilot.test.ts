import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CopilotClient } from "@github/copilot-sdk";
import { memoryStore } from "askback";
import { copilotOptions } from "askback/copilot";
import { createAgentServer, toNodeListener } from "askback/server";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { randomId } from "#core/id";
import { fakeProvider } from "../../packages/core/test/support/fake-provider";
import { startBrowser } from "./support/browser";
import { pending, statuses } from "./support/questions";

const folder = mkdtempSync(join(tmpdir(), "askback-copilot-"));
const server = createAgentServer({
  basePath: "/api",
  agents: [],
  store: memoryStore(),
  authorize: () => "user",
});
const client = new CopilotClient({
  useLoggedInUser: false,
  workingDirectory: folder,
  baseDirectory: join(folder, "home"),
  env: { PATH: process.env.PATH, HOME: folder, COPILOT_OFFLINE: "true" },
});
beforeAll(() => client.start());
afterAll(async () => {
  await client.stop();
  await server.close();
  rmSync(folder, { recursive: true, force: true });
});

const ask = (question, rest = { choices: ["Postgres", "SQLite"] }) => ({
  name: "ask_user",
  input: { question, ...rest },
});
const touch = (file) => ({ name: "bash", input: { command: `touch ${file}`, description: "Make a file" } });

/** A session whose scripted model makes these calls in one step. `told` gives their results. */
async function begin(calls, options = {}) {
  const toolCalls = calls.map((call) => ({ ...call, id: randomId(9) }));
  const provider = await fakeProvider(({ turns }) =>
    turns.at(-1).role === "user" ? { toolCalls } : { text: "Done" },
  );
  const chatId = randomId();
  const chat = server.chat({ userId: "user", chatId });
  const session = await client.createSession({
    model: "scripted",
    streaming: true,
    provider: { type: "openai", baseUrl: provider.url },
    ...copilotOptions(chat, options),
  });
  onTestFinished(async () => {
    await session.disconnect();
    await chat.close();
    await provider.close();
  });
  async function told() {
    await expect.poll(() => provider.requests.length + provider.refused.length).toBe(2);
    expect(provider.refused).toEqual([]);
    const { turns } = provider.requests[1];
    return toolCalls.map(({ id }) => turns.find((turn) => turn.callId === id).text);
  }
  return { chat, chatId, session, told, provider, go: () => session.send({ prompt: "Go" }) };
}

it("shows a question and a permission request as cards in a browser", async () => {
  const browser = await startBrowser("remote.tsx", toNodeListener(server));
  onTestFinished(browser.close);
  const { chatId, go, told } = await begin([ask("Which database?"), touch("approved")]);
  const page = await browser.open(`/#${chatId}`);
  await go();
  await page.getByText("touch approved").waitFor();
  expect(existsSync(join(folder, "approved"))).toBe(false);
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByRole("button", { name: "Postgres" }).click();
  expect((await told())[0]).toBe("User answered: Postgres");
  expect(existsSync(join(folder, "approved"))).toBe(true);
});

it("keeps two open questions apart, one of them a form", async () => {
  const form = ask("Details?", { fields: [{ name: "port", type: "integer" }] });
  const { chat, go, told } = await begin([ask("Which database?"), form]);
  await go();
  const open = await pending(chat, 2);
  await chat.answer(open.find(({ kind }) => kind === "form").id, { port: 5432 });
  await chat.decline(open.find(({ kind }) => kind === "ask").id);
  expect(await told()).toEqual(["User declined to answer.", 'User answered: {"port":5432}']);
});

it("tells the model of a timeout, and of a call that cannot be understood", async () => {
  const { go, told } = await begin([ask("Which database?"), ask(" ")], { askUserTimeoutMs: 20 });
  await go();
  expect(await told()).toEqual(["No response from user (timed out)", expect.stringContaining("question")]);
});

it.each([
  ["a rejection", (chat, id) => chat.decline(id, "Use another name"), /Use another name/],
  ["a typed yes", (chat) => chat.send("yes"), /yes/],
  ["a cancel", (chat) => chat.cancel(), /permission/i],
])("does not run a command after %s", async (_name, close, words) => {
  const { chat, go, told } = await begin([touch("refused")]);
  await go();
  const [question] = await pending(chat);
  expect(question).toMatchObject({
    kind: "approval",
    editable: false,
    input: { fullCommandText: "touch refused" },
  });
  await close(chat, question.id);
  expect((await told())[0]).toMatch(words);
  expect(existsSync(join(folder, "refused"))).toBe(false);
});

it.each(["abort", "disconnect"])("closes every card on session.%s()", async (method) => {
  const { chat, go, session } = await begin([ask("Which database?"), touch("aborted")]);
  await go();
  await pending(chat, 2);
  await session[method]();
  await expect.poll(() => statuses(chat)).toEqual(["cancelled", "cancelled"]);
  expect(existsSync(join(folder, "aborted"))).toBe(false);
});

it.each([
  ["a permission request", "interactive", touch("never")],
  ["a plan", "plan", { name: "exit_plan_mode", input: { summary: "Build the shop" } }],
])("takes the next message after an abort at %s", async (_name, mode, call) => {
  const { chat, go, session, provider } = await begin([call]);
  await session.rpc.mode.set({ mode });
  await session.rpc.plan.update({ content: "1. Make the schema" });
  await go();
  await pending(chat);
  const idle = new Promise((resolve) => session.on("session.idle", resolve));
  await session.abort();
  await idle;
  await expect.poll(() => statuses(chat)).toEqual(["cancelled"]);
  expect(await session.rpc.mode.get()).toBe(mode);
  expect(existsSync(join(folder, "never"))).toBe(false);
  await go();
  // The strict provider may refuse it: Copilot puts the message straight after the aborted call's result.
  await expect.poll(() => provider.requests.length + provider.refused.length).toBeGreaterThan(1);
});

it("turns an elicitation into a form", async () => {
  const { chat, session } = await begin([]);
  const requestedSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
  const result = session.ui.elicitation({ message: "Project name?", requestedSchema });
  const [question] = await pending(chat);
  expect(question).toMatchObject({ kind: "form", text: "Project name?", schema: requestedSchema });
  await chat.answer(question.id, { name: "shop" });
  expect(await result).toEqual({ action: "accept", content: { name: "shop" } });
});

it.each([
  ["approved", "interactive", (chat, id) => chat.answer(id), /approved/i],
  ["sent back", "plan", (chat, id) => chat.decline(id, "Add tests"), /Add tests/],
])("a plan that is %s leaves the session in %s mode", async (_name, mode, close, words) => {
  const input = { summary: "Build the shop", recommendedAction: "autopilot" };
  const { chat, go, told, session } = await begin([{ name: "exit_plan_mode", input }]);
  await session.rpc.mode.set({ mode: "plan" });
  await session.rpc.plan.update({ content: "1. Make the schema" });
  await go();
  const [question] = await pending(chat);
  expect(question).toMatchObject({ kind: "review", text: "Build the shop\n\n1. Make the schema" });
  await close(chat, question.id);
  expect((await told())[0]).toMatch(words);
  expect(await session.rpc.mode.get()).toBe(mode);
});

/** The ids that Copilot gives its requests of one kind, as another client of the session would hear them. */
function requestIds(session, kind) {
  const ids = [];
  session.on(`${kind}.requested`, ({ data }) => ids.push(data.requestId));
  return ids;
}

it("closes only the form that another client has answered, of two equal ones", async () => {
  const { chat, session } = await begin([]);
  const ids = requestIds(session, "elicitation");
  const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
  const first = session.ui.elicitation({ message: "Name?", requestedSchema });
  await pending(chat);
  const second = session.ui.elicitation({ message: "Name?", requestedSchema });
  await pending(chat, 2);
  const result = { action: "accept", content: { name: "elsewhere" } };
  await session.rpc.ui.handlePendingElicitation({ requestId: ids[1], result });
  await expect.poll(() => statuses(chat)).toEqual(["pending", "cancelled"]);
  await chat.answer(chat.getState().pending[0].id, { name: "here" });
  expect([(await first).content, (await second).content]).toEqual([{ name: "here" }, { name: "elsewhere" }]);
});

it("closes a permission request that another client has answered", async () => {
  const { chat, go, session, told } = await begin([touch("elsewhere")]);
  const ids = requestIds(session, "permission");
  await go();
  await pending(chat);
  const result = { kind: "approve-once" };
  await session.rpc.permissions.handlePendingPermissionRequest({ requestId: ids[0], result });
  await expect.poll(() => statuses(chat)).toEqual(["cancelled"]);
  await told();
  expect(existsSync(join(folder, "elsewhere"))).toBe(true);
});

it("closes a plan that another client has answered", async () => {
  const { chat, go, session, told } = await begin([{ name: "exit_plan_mode", input: { summary: "Build" } }]);
  const ids = requestIds(session, "exit_plan_mode");
  await session.rpc.mode.set({ mode: "plan" });
  await session.rpc.plan.update({ content: "1. Make the schema" });
  await go();
  await pending(chat);
  await expect.poll(() => ids).toHaveLength(1);
  const response = { approved: true, selectedAction: "interactive" };
  await session.rpc.ui.handlePendingExitPlanMode({ requestId: ids[0], response });
  await expect.poll(() => statuses(chat)).toEqual(["cancelled"]);
  expect((await told())[0]).toMatch(/approved/i);
});

it("tells apart two permission requests of one tool call, and closes one that has none", async () => {
  const { chat } = await begin([]);
  const { onPermissionRequest, onEvent } = copilotOptions(chat);
  const requests = [
    { kind: "read", path: "a", toolCallId: "call" },
    { kind: "read", path: "b", toolCallId: "call" },
    { kind: "read", path: "c" },
  ];
  for (const permissionRequest of requests) {
    void onPermissionRequest(permissionRequest).catch(() => {});
    onEvent({ type: "permission.requested", data: { requestId: permissionRequest.path, permissionRequest } });
  }
  await pending(chat, 3);
  onEvent({ type: "permission.completed", data: { requestId: "b", toolCallId: "call" } });
  onEvent({ type: "permission.completed", data: { requestId: "c" } });
  await expect.poll(() => statuses(chat)).toEqual(["pending", "cancelled", "cancelled"]);
});

it("names the MCP server that asks through Copilot", async () => {
  const { chat } = await begin([]);
  const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
  const request = { message: "Name?", requestedSchema, elicitationSource: "github" };
  const result = copilotOptions(chat).onElicitationRequest(request);
  const [question] = await pending(chat);
  expect(question.text).toBe("The server “github” asks:\n\nName?");
  await chat.decline(question.id);
  expect(await result).toEqual({ action: "decline" });
});

it.each([
  { type: "string", format: "password" },
  { anyOf: [{ type: "string", format: "password" }, { type: "null" }] },
  { $ref: "#/$defs/Token" },
])("opens no card for the password field %j", async (token) => {
  const { chat } = await begin([]);
  const $defs = { Token: { type: "string", format: "password" } };
  const request = { message: "Token?", requestedSchema: { type: "object", properties: { token }, $defs } };
  await expect(copilotOptions(chat).onElicitationRequest(request)).rejects.toThrow(
    'its field "token" asks for a password',
  );
  expect(statuses(chat)).toEqual([]);
});

it.each([{ type: "secret" }, { type: "password" }, { type: "string", format: "password" }])(
  "tells the model that it may not ask for %j",
  async (field) => {
    const { chat } = await begin([]);
    const input = { question: "Token?", fields: [{ name: "token", ...field }] };
    const result = await copilotOptions(chat, { askUserTimeoutMs: 20 }).tools[0].handler(input, {});
    expect(result).toMatchObject({ resultType: "failure", error: expect.stringMatching(/secret|password/) });
    expect(statuses(chat)).toEqual([]);
  },
);
