import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test, vi } from "vitest";
import { agentWith, deferred, fakeClock, itemsOf, openChat } from "../support/chats";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function liveHeapBytes() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

test("a streaming reply holds memory in line with its length", async () => {
  fakeClock();
  const DELTAS = 1000;
  const delta = "word ".repeat(40);
  const streaming = deferred();
  function generate(_, { onText }) {
    streaming.resolve(onText);
    return new Promise(() => {});
  }
  const chat = openChat({ agent: agentWith({ generate }) });
  await chat.send("Go");
  await vi.advanceTimersByTimeAsync(100);
  const onText = await streaming.promise;

  const before = liveHeapBytes();
  for (let count = 0; count < DELTAS; count++) {
    onText(delta);
    await vi.advanceTimersByTimeAsync(60);
  }
  // Keeping the text so far with each delta would take 100 MB.
  expect(liveHeapBytes() - before).toBeLessThan(20e6);
  expect(itemsOf(chat, "message")[1].text).toHaveLength(DELTAS * delta.length);
});
