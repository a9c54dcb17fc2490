import { expect, test, vi } from "vitest";
import {
  agentWith,
  call,
  calls,
  deferred,
  fakeClock,
  itemsOf,
  lastResults,
  mortal,
  openChat,
  say,
  setUp,
  spyTool,
} from "../support/chats";

const MINUTE = 60_000;
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const toolStatus = (chat) => itemsOf(chat, "tool")[0].status;

/** A tool that reports progress every 10 s until the test ends it. */
function longTool(options = {}) {
  const [start, end] = [deferred(), deferred()];
  const signals = [];
  function execute(_, { progress, signal }) {
    signals.push(signal);
    const timer = setInterval(() => progress("Still at it"), 10_000);
    start.resolve();
    return end.promise.finally(() => clearInterval(timer));
  }
  return {
    tool: spyTool({ ...options, execute }),
    started: start.promise,
    finish: () => end.resolve("All rows"),
    signals,
  };
}

async function atCheckpoint(toolOptions = {}) {
  fakeClock();
  const long = longTool(toolOptions);
  const options = { tools: { work: long.tool }, pauseAfter: { timeoutMinutes: 1 } };
  const { store, model } = setUp([calls(call("work")), say("Done")]);
  const agent = agentWith(model, options);
  const process = mortal(store);
  const chat = openChat({ agent, store: process.store });
  await chat.send("Go");
  if (toolOptions.needsApproval) await chat.answer((await chat.settled()).pending[0].id);
  await long.started;
  await pass(MINUTE - 1);
  expect(chat.getState().pending).toEqual([]);
  await pass(1);
  const [checkpoint] = chat.getState().pending;
  expect(checkpoint).toMatchObject({ kind: "checkpoint", reason: "time", activeMs: MINUTE });
  expect(toolStatus(chat)).toBe("running");

  async function restart() {
    process.die();
    const next = openChat({ agent, store });
    next.subscribe(() => {});
    await pass(31_000);
    return next;
  }
  return { ...long, chat, model, checkpoint, restart };
}

test("Continue lets the tool go on, and the next checkpoint tells all of its time", async () => {
  const { chat, checkpoint, finish, tool } = await atCheckpoint();
  await pass(2 * MINUTE);
  expect(chat.getState().pending).toEqual([checkpoint]);
  await chat.answer(checkpoint.id);
  await pass(70_000);
  const [second] = chat.getState().pending;
  expect(second).toMatchObject({ activeMs: 250_000, text: "The agent has worked for 4 minutes. Continue?" });

  await chat.answer(second.id);
  finish();
  expect((await chat.settled()).lastRun).toMatchObject({ status: "completed", text: "Done" });
  expect(tool.execute).toHaveBeenCalledOnce();
});

test("Cancel aborts the tool and closes the card", async () => {
  const { chat, signals } = await atCheckpoint();
  await chat.cancel();
  expect(chat.getState()).toMatchObject({ pending: [], lastRun: { status: "cancelled" } });
  expect(signals[0].aborted).toBe(true);
  expect(toolStatus(chat)).toBe("interrupted");
});

const refusals = [
  ["Stop", (chat, id) => chat.decline(id)],
  ["a timeout", () => pass(5 * MINUTE)],
];

test.each(refusals)(
  "after %s the tool finishes, with no more cards, and its result is kept",
  async (_, refuse) => {
    const { chat, model, checkpoint, finish } = await atCheckpoint();
    await refuse(chat, checkpoint.id);
    await pass(3 * MINUTE);
    expect(chat.getState().pending).toEqual([]);
    finish();
    expect((await chat.settled()).lastRun.status).toBe("stopped");
    expect(itemsOf(chat, "tool")[0].output).toBe("All rows");
    expect(model.requests).toHaveLength(1);
  },
);

test.each(refusals)("after %s, Cancel still ends a tool that does not finish", async (_, refuse) => {
  const { chat, checkpoint, signals } = await atCheckpoint();
  await refuse(chat, checkpoint.id);
  await chat.cancel();
  expect(signals[0].aborted).toBe(true);
  expect(chat.getState().activeRun).toBeFalsy();
});

test("a typed message reaches the model after the tool's result", async () => {
  const { chat, model, finish } = await atCheckpoint();
  await chat.send("Only the first ten, please");
  finish();
  await chat.settled();
  expect(lastResults(model)).toEqual(["All rows"]);
  expect(model.requests[1].messages.at(-1).text).toBe("Only the first ten, please");
});

test("a message that is typed during a background call reaches the model too", async () => {
  fakeClock();
  const { tool, started, finish } = longTool({ needsApproval: { background: true } });
  const options = { tools: { work: tool }, pauseAfter: { timeoutMinutes: 1 } };
  const { chat, model } = setUp([calls(call("work")), say("It waits"), say("Done")], options);
  await chat.send("Go");
  await chat.answer((await chat.settled()).pending[0].id);
  await started;
  await pass(MINUTE);
  await chat.send("Be brief");
  finish();
  await chat.settled();
  expect(model.requests[2].messages.at(-1).text).toBe("Be brief");
});

test("a tool that ends while the card is open leaves the run waiting at that card", async () => {
  const { chat, model, checkpoint, finish } = await atCheckpoint();
  finish();
  expect((await chat.settled()).pending).toEqual([checkpoint]);
  expect(toolStatus(chat)).toBe("done");
  expect(model.requests).toHaveLength(1);
  await chat.answer(checkpoint.id);
  expect((await chat.settled()).lastRun.status).toBe("completed");
});

test.each([{}, { needsApproval: true }])(
  "after a restart the card stands, and Continue is no yes to run the tool again: %o",
  async (options) => {
    const { checkpoint, restart, tool } = await atCheckpoint(options);
    const chat = await restart();
    expect((await chat.settled()).pending).toEqual([checkpoint]);
    await chat.answer(checkpoint.id);
    expect((await chat.settled()).pending).toMatchObject([{ kind: "approval", interrupted: true }]);
    expect(tool.execute).toHaveBeenCalledOnce();
  },
);

test("after a restart, a read-only tool does not start again past a Stop", async () => {
  const { checkpoint, restart, tool } = await atCheckpoint({ readOnly: true });
  const chat = await restart();
  await chat.settled();
  await chat.decline(checkpoint.id);
  expect((await chat.settled()).lastRun.status).toBe("stopped");
  expect(toolStatus(chat)).toBe("interrupted");
  expect(tool.execute).toHaveBeenCalledOnce();
});
