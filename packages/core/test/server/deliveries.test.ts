import { createChat, memoryStore } from "askback";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import {
  agentWith,
  answer,
  ask,
  call,
  calls,
  fakeClock,
  say,
  spyTool,
  start,
  strictModel,
} from "../support/chats";
import { serve } from "./support";

const key = { userId: "ann", chatId: "c" };
const channelWith = (deliver = () => {}) => ({ name: "audit", deliver: vi.fn(deliver) });
const heard = ({ deliver }) => deliver.mock.calls.map(([{ type, question }]) => `${type} ${question.text}`);
const down = () => Promise.reject(new Error("Down"));

test("channels hear of what a createChat on the server's store asks and answers, once and in order", async () => {
  const store = memoryStore();
  const channel = channelWith();
  const { server } = serve([], {}, { store, channels: [channel] });
  const agent = agentWith(strictModel([calls(ask("First?")), calls(ask("Second?")), say("Done")]));
  const chat = createChat({ id: "c", userId: "ann", store, agent });
  const [first] = await start(chat);
  await server.tick();
  expect(heard(channel)).toEqual(["opened First?"]);
  await answer(chat, (await answer(chat, first, "A")).pending[0], "B");
  await chat.close();
  await server.tick();
  await server.tick();
  expect(heard(channel).filter((line) => line.includes("First"))).toEqual(["opened First?", "closed First?"]);
  expect(heard(channel).filter((line) => line.includes("Second"))).toEqual([
    "opened Second?",
    "closed Second?",
  ]);
  expect(await store.due(Infinity, 10)).toEqual([]);
});

test("with a channel down, erasing leaves no content, and the channel still hears of each close", async () => {
  fakeClock();
  const channel = channelWith(down);
  const app = serve(
    [calls(ask("Diagnosis?")), calls(ask("Dosage?"))],
    {},
    { channels: [channel], onError() {} },
  );
  await app.post(`/questions/${(await app.start())[0].id}/answer`, { answer: "Measles" });
  await app.settled();
  await app.request("DELETE", "/chat/c");
  expect(JSON.stringify(await app.store.read(key, 0))).not.toMatch(/Diagnosis|Dosage|Measles/);

  channel.deliver.mockReset();
  await vi.advanceTimersByTimeAsync(60_000);
  await app.server.tick();
  expect(
    channel.deliver.mock.calls.map(([{ type, question }]) => [type, question.status, question.text]),
  ).toEqual([
    ["closed", "answered", ""],
    ["closed", "cancelled", ""],
  ]);
});

test("a failure that is final is reported, and not tried again", async () => {
  fakeClock();
  const onError = vi.fn();
  const channel = channelWith(() => Promise.reject(Object.assign(new Error("Gone."), { retryable: false })));
  const app = serve([calls(ask("Name?"))], { askUserTimeoutMs: null }, { channels: [channel], onError });
  await app.start();
  await vi.advanceTimersByTimeAsync(3_600_000);
  await app.server.tick();
  expect(channel.deliver).toHaveBeenCalledOnce();
  expect(onError.mock.calls).toMatchObject([
    [{ message: expect.stringContaining("not be tried again") }, { source: "delivery" }],
  ]);
});

test("the chats that one outage hit do not all try again at one moment", async () => {
  fakeClock();
  const app = serve(() => calls(ask("Name?")), {}, { channels: [channelWith(down)], onError() {} });
  for (let n = 0; n < 40; n++) await app.start(`c${n}`);
  await vi.advanceTimersByTimeAsync(0);
  const dueAfter = async (ms) => (await app.store.due(Date.now() + ms, 100)).length;
  expect([await dueAfter(700), await dueAfter(1000)]).toEqual([0, 40]);
  expect(await dueAfter(875)).toSatisfy((count) => count > 0 && count < 40);
});

test("a stranger's answer does not run the tool's schema", async () => {
  const check = vi.fn(async () => true);
  const tools = { pay: spyTool({ input: z.object({ n: z.number().refine(check) }), needsApproval: true }) };
  const app = serve([calls(call("pay", { n: 1 }))], { tools });
  const [{ id }] = await app.start();
  check.mockClear();
  expect((await app.post(`/questions/${id}/answer`, { answer: { input: { n: 2 } } }, "eve")).status).toBe(
    404,
  );
  expect(check).not.toHaveBeenCalled();
});
