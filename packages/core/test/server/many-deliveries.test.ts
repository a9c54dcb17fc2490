import { memoryStore } from "askback";
import { expect, test, vi } from "vitest";
import { ask, call, calls, deferred, fakeClock, say, spyTool } from "../support/chats";
import { serve } from "./support";

const key = { userId: "ann", chatId: "c" };
const down = () => Promise.reject(new Error("Down"));
const giveRef = ({ type, question }) => (type === "opened" ? `post ${question.input.n}` : undefined);
const eventsOf = ({ mock }) => mock.calls.map(([event]) => event);

/** A server whose agent asks for this many approvals at once. */
function approving(count, deliver, store = memoryStore()) {
  const batch = calls(...Array.from({ length: count }, (_, n) => call("pay", { n })));
  const agentOptions = { tools: { pay: spyTool({ needsApproval: true }) }, pauseAfter: false };
  const channels = [{ name: "audit", deliver }];
  return serve([batch, say("Done")], agentOptions, { store, channels, onError() {} });
}

async function pass(app, seconds) {
  for (let second = 0; second < seconds; second++) {
    await vi.advanceTimersByTimeAsync(1000);
    await app.server.tick();
  }
}

test.each([
  ["is down", down],
  ["gives a ref for each", giveRef],
])(
  "with a channel that %s, the outbox that is written grows in line with the approvals",
  async (_, deliver) => {
    fakeClock();
    async function bytesWrittenFor(count) {
      const inner = memoryStore();
      const store = { ...inner, write: vi.fn(inner.write) };
      const app = approving(count, deliver, store);
      const pending = await app.start();
      expect(pending).toHaveLength(count);
      await pass(app, 5);
      for (const { id } of pending) expect((await app.post(`/questions/${id}/decline`, {})).status).toBe(200);
      const texts = store.write.mock.calls.flatMap(([, { head, entries = [] }]) => [head.work, ...entries]);
      return texts.join("").length;
    }
    const [few, many] = [await bytesWrittenFor(50), await bytesWrittenFor(200)];
    // Four times the approvals. By the square it would be sixteen times the bytes.
    expect(many).toBeLessThan(7 * few);
  },
);

test("another server delivers a large outbox once, in order and with its refs, and leaves nothing", async () => {
  fakeClock();
  const store = memoryStore();
  const opensHalf = (event) =>
    event.type === "opened" && event.question.input.n < 30 ? giveRef(event) : down();
  const first = approving(60, opensHalf, store);
  await first.start();
  await pass(first, 1);
  await first.post("/chat/c/cancel");
  await pass(first, 1);

  const deliver = vi.fn(giveRef);
  const second = approving(0, deliver, store);
  await pass(second, 40);
  const heard = (wanted) => eventsOf(deliver).filter(({ type }) => type === wanted);
  const numbers = (from) => Array.from({ length: 60 - from }, (_, index) => from + index);
  expect(heard("opened").map(({ question }) => question.input.n)).toEqual(numbers(30));
  expect(
    heard("closed")
      .map(({ question, ref }) => [question.input.n, ref])
      .sort(([a], [b]) => a - b),
  ).toEqual(numbers(0).map((n) => [n, `post ${n}`]));
  expect(await store.due(Infinity, 10)).toEqual([]);
  expect((await store.lookUp(key, "outbox:0")).value).toBe('{"outbox":[],"refs":{}}');
});

test("erasing a chat with a large outbox removes its pages, and the channel hears of each close", async () => {
  fakeClock();
  const deliver = vi.fn(giveRef);
  const app = approving(60, deliver);
  await app.start();
  await pass(app, 1);
  expect((await app.store.lookUp(key, "outbox:0")).value).toContain("post ");

  deliver.mockReset().mockImplementation(down);
  await app.request("DELETE", "/chat/c");
  await pass(app, 1);
  expect((await app.store.lookUp(key, "outbox:0")).value).toBeUndefined();
  deliver.mockReset().mockImplementation(() => {});
  await pass(app, 10);
  expect(new Set(eventsOf(deliver).map(({ type, ref }) => `${type} ${ref}`))).toEqual(
    new Set(Array.from({ length: 60 }, (_, n) => `closed post ${n}`)),
  );
});

test("a flood of deadlines reaches a slow channel 100 at a time, and waits for it in nothing else", async () => {
  fakeClock();
  const recovery = deferred();
  const slow = vi.fn(({ type }) => (type === "closed" ? recovery.promise : undefined));
  const quick = vi.fn();
  const channels = [
    { name: "slow", deliver: slow },
    { name: "quick", deliver: quick },
  ];
  const allResumed = deferred();
  let resumedCount = 0;
  function script({ messages }) {
    if (messages.at(-1).role === "user") return calls(ask("Name?"));
    if (++resumedCount === 250) allResumed.resolve();
    return say("Never mind.");
  }
  const app = serve(script, { askUserTimeoutMs: 60_000 }, { channels });
  const chatIds = Array.from({ length: 250 }, (_, n) => `c${n}`);
  for (const chatId of chatIds) await app.start(chatId);
  const closedIn = (deliver) =>
    eventsOf(deliver).flatMap(({ type, chatId }) => (type === "closed" ? chatId : []));

  await vi.advanceTimersByTimeAsync(60_000);
  const ticked = app.server.tick();
  await allResumed.promise;
  expect(closedIn(slow)).toHaveLength(100);
  expect(closedIn(quick)).toHaveLength(250);

  recovery.resolve();
  await ticked;
  await pass(app, 10);
  expect(closedIn(slow).sort()).toEqual(chatIds.toSorted());
});
