// The real HttpAgent against a scripted producer, for what TanStack AI does not send.
import { HttpAgent } from "@ag-ui/client";
import { createChat, memoryStore } from "askback";
import { agUiAgent } from "askback/ag-ui";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";

const START = { type: "RUN_STARTED", threadId: "t", runId: "r" };
const finish = (outcome?) => ({ type: "RUN_FINISHED", threadId: "t", runId: "r", outcome });
const call = (toolCallId, toolCallName, input) => [
  { type: "TOOL_CALL_START", toolCallId, toolCallName, parentMessageId: "m1" },
  { type: "TOOL_CALL_ARGS", toolCallId, delta: JSON.stringify(input) },
  { type: "TOOL_CALL_END", toolCallId },
];
const result = (toolCallId, content) => ({ type: "TOOL_CALL_RESULT", messageId: "m1", toolCallId, content });
const says = (delta) => ({ type: "TEXT_MESSAGE_CHUNK", messageId: delta, delta });
const done = (text = "Done") => [START, says(text), finish()];
const pausing = (interrupt, before = []) => [
  START,
  ...before,
  finish({ type: "interrupt", interrupts: [{ id: "i", ...interrupt }] }),
];
const approving = (rest = {}) =>
  pausing({ reason: "tool_call", toolCallId: "c", ...rest }, call("c", "pay", { amount: 5 }));
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const APPROVED = { approved: { type: "boolean" } };

/** Starts a chat whose agent answers its nth request with the nth list of events. */
async function begin(script, options = {}) {
  const inputs = [];
  const fetch = async (_url, { body }) => {
    const events = script[inputs.push(JSON.parse(body)) - 1];
    const stream = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  };
  const agent = agUiAgent(new HttpAgent({ url: "http://127.0.0.1/agent", fetch }), {
    name: "shop",
    ...options,
  });
  const chat = createChat({ agent, store: memoryStore() });
  onTestFinished(() => chat.close());
  /** Does something, and gives the state when the chat rests again. */
  async function after(action) {
    await action;
    await chat.settled();
    return chat.getState();
  }
  const first = await after(chat.send("Go"));
  return { chat, after, inputs, first, question: first.pending[0] };
}

const toolItems = ({ items }) => items.filter(({ type }) => type === "tool");
const resultsIn = ({ messages }) => messages.filter(({ role }) => role === "tool");
const resolved = (payload) => [{ interruptId: "i", status: "resolved", payload }];
const CANCELLED = [{ interruptId: "i", status: "cancelled" }];

afterEach(() => vi.useRealTimers());

test("ask_user as a frontend tool is answered by a tool message, and the shared state comes along", async () => {
  const snapshot = { type: "STATE_SNAPSHOT", snapshot: { cart: 1 } };
  const asking = [START, snapshot, ...call("c", "ask_user", { question: "Size?" }), finish()];
  const { chat, after, inputs, question } = await begin([asking, done()]);
  const end = await after(chat.answer(question.id, "Large"));
  expect(end.lastRun).toMatchObject({ status: "completed", text: "Done" });
  expect(toolItems(end)).toEqual([]);
  expect(inputs[0].tools).toMatchObject([{ name: "ask_user" }]);
  expect(inputs[1]).toMatchObject({ threadId: inputs[0].threadId, state: { cart: 1 } });
  expect(inputs[1]).not.toHaveProperty("resume");
  expect(resultsIn(inputs[1])).toMatchObject([{ toolCallId: "c", content: "User answered: Large" }]);
});

test("a call that nobody answers fails, and does not break the next message", async () => {
  const calling = [START, ...call("c", "scroll", {}), finish()];
  const { chat, after, inputs, first } = await begin([calling, done()], { humanInput: false });
  expect(inputs[0].tools).toEqual([]);
  expect(toolItems(first)).toMatchObject([{ name: "scroll", status: "failed" }]);
  await after(chat.send("Again"));
  expect(inputs[1].messages.map(({ role }) => role).join()).toBe("user,assistant,tool,assistant,user");
});

test.each([
  ["none", [], '{"approved":true}'],
  ["two", [result("c", "Paid"), { ...result("c", "Paid twice"), messageId: "m2" }], "Paid"],
])(
  "an approved call has one result, with an id of its own, where the agent gives %s",
  async (_, results, content) => {
    // The results come before RUN_STARTED, as TanStack AI's do.
    const { chat, after, inputs, question } = await begin([
      approving(),
      [...results, ...done()],
      done("Yes"),
    ]);
    expect(question).toMatchObject({ kind: "approval", tool: "pay", input: { amount: 5 }, editable: false });
    expect(toolItems(await after(chat.answer(question.id)))).toMatchObject([{ status: "done" }]);
    expect(inputs[1]).toMatchObject({ parentRunId: inputs[0].runId, resume: resolved({ approved: true }) });
    await after(chat.send("Did you?"));
    expect(resultsIn(inputs[2])).toMatchObject([{ toolCallId: "c", content }]);
    expect(new Set(inputs[2].messages.map(({ id }) => id)).size).toBe(inputs[2].messages.length);
  },
);

const WORDS = "Not run. User rejected the call. Feedback: Too much";
const CLOSED = { additionalProperties: false };
test.each([
  ["no schema", undefined, resolved({ approved: false, reason: WORDS }), []],
  [
    "a field for them",
    object({ ...APPROVED, feedback: {} }, CLOSED),
    resolved({ approved: false, feedback: WORDS }),
    [],
  ],
  ["no room for them", object(APPROVED, CLOSED), CANCELLED, [{ content: WORDS }]],
])("the words of a rejection arrive, with %s", async (_, responseSchema, resume, results) => {
  const { chat, after, inputs, question } = await begin([approving({ responseSchema }), done()]);
  expect(toolItems(await after(chat.decline(question.id, "Too much")))).toMatchObject([
    { status: "skipped" },
  ]);
  expect(inputs[1].resume).toEqual(resume);
  expect(resultsIn(inputs[1])).toMatchObject(results);
});

test.each([
  ["given", (chat, id) => chat.answer(id, { ticket: "T-1" }), resolved({ approved: true, ticket: "T-1" })],
  ["skipped", (chat, id) => chat.decline(id), CANCELLED],
])("an approval that needs more than a yes asks for it: %s", async (_, close, resume) => {
  const responseSchema = object(
    { ...APPROVED, ticket: { type: "string" } },
    { required: ["approved", "ticket"] },
  );
  const { chat, after, inputs, first } = await begin([approving({ responseSchema }), done()]);
  expect(first.pending.map(({ kind }) => kind)).toEqual(["approval", "form"]);
  await chat.answer(first.pending[0].id);
  await after(close(chat, first.pending[1].id));
  expect(inputs[1].resume).toEqual(resume);
});

const NESTED = object({ to: object({ town: { type: "string" } }) });
test.each([
  ["confirmation", undefined, "review", undefined, true],
  ["input_required", undefined, "ask", "Oslo", "Oslo"],
  ["input_required", object({ seats: { type: "integer" } }), "form", { seats: 2 }, { seats: 2 }],
  ["input_required", NESTED, "form", { value: '{"to":{"town":"Oslo"}}' }, { to: { town: "Oslo" } }],
])(
  "an interrupt for %s with no call is asked and answered (%#)",
  async (reason, responseSchema, kind, answer, payload) => {
    const interrupt = { reason, responseSchema, message: "[Go](on)?" };
    const { chat, after, inputs, question } = await begin([pausing(interrupt), done()]);
    expect(question).toMatchObject({ kind, text: "\\[Go\\](on)?" });
    await after(chat.answer(question.id, answer));
    expect(inputs[1].resume).toEqual(resolved(payload));
  },
);

test("a message typed over a confirmation is no yes, and reaches the agent", async () => {
  const { chat, after, inputs } = await begin([pausing({ reason: "confirmation" }), done()]);
  await after(chat.send("yes"));
  expect(inputs[1].resume).toEqual(CANCELLED);
  expect(inputs[1].messages.at(-1)).toMatchObject({ role: "user", content: "yes" });
});

const HOUR = 3_600_000;
function inAnHour() {
  vi.useFakeTimers({ toFake: ["Date"] });
  return new Date(Date.now() + HOUR);
}

test("extend does not pass an interrupt's expiry, and a yes after it is refused", async () => {
  const expiry = inAnHour();
  const { chat, after, inputs, question } = await begin([
    approving({ expiresAt: expiry.toISOString() }),
    done(),
  ]);
  expect(question.expiresAt).toBe(+expiry);
  vi.setSystemTime(+expiry - 1000);
  expect((await chat.extend(question.id)).question.expiresAt).toBe(+expiry);
  vi.setSystemTime(expiry);
  expect(await chat.answer(question.id)).toMatchObject({ ok: false, reason: "closed" });
  await after();
  expect(inputs[1].resume).toEqual(CANCELLED);
});

test("a yes that was in time, but waits past the expiry, is not delivered", async () => {
  const expiry = inAnHour();
  const events = approving({ expiresAt: expiry.toISOString() });
  events.splice(1, 0, ...call("q", "ask_user", { question: "Size?" }));
  const { chat, after, inputs, first } = await begin([events, done()], { askUserTimeoutMs: null });
  expect(await chat.answer(first.pending[0].id)).toMatchObject({ ok: true, question: { kind: "approval" } });
  vi.setSystemTime(expiry);
  const end = await after(chat.answer(first.pending[1].id, "Large"));
  expect(inputs[1].resume).toEqual(CANCELLED);
  expect(toolItems(end)).toMatchObject([{ status: "skipped", error: expect.stringContaining("expired") }]);
});

test("after a cancel, a new thread begins only if the agent refuses the cancelled resume", async () => {
  const refusal = [{ type: "RUN_ERROR", message: "No such interrupt." }];
  const { chat, after, inputs } = await begin([approving(), refusal, done(), done("Yes")]);
  await after(chat.cancel());
  expect((await after(chat.send("Never mind"))).lastRun.status).toBe("completed");
  await after(chat.send("Hello?"));
  expect(inputs[1]).toMatchObject({ threadId: inputs[0].threadId, resume: CANCELLED });
  expect(inputs[2].threadId).not.toBe(inputs[0].threadId);
  expect(inputs[2].messages).toEqual(inputs[1].messages);
  expect(inputs[2]).not.toHaveProperty("resume");
  expect(inputs[3].threadId).toBe(inputs[2].threadId);
});

const SECRET = object({ key: { type: "string", format: "password" } });
test.each([
  ["an error event", [START, { type: "RUN_ERROR", message: "The model is down." }], /model is down/],
  ["a stream that just ends", [START, says("Half")], /ended before/],
  ["an expiry that is no time", approving({ expiresAt: "soon" }), /not an ISO 8601 time/],
  ["a secret", pausing({ reason: "input_required", responseSchema: SECRET }), /may not ask for a secret/],
])("%s fails the run, and asks nothing", async (_, events, message) => {
  const { first } = await begin([events]);
  expect(first.pending).toEqual([]);
  expect(first.lastRun).toMatchObject({
    status: "failed",
    error: { message: expect.stringMatching(message) },
  });
});

test("a run that the agent cancels is stopped", async () => {
  expect((await begin([[START, finish({ type: "cancelled" })]])).first.lastRun.status).toBe("stopped");
});

test("two messages in a row do not run together", async () => {
  expect((await begin([[START, says("One."), says("Two."), finish()]])).first.lastRun.text).toBe(
    "One.\n\nTwo.",
  );
});
