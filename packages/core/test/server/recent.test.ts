import { expect, onTestFinished, test, vi } from "vitest";
import { deferred, say } from "../support/chats";
import { serve } from "./support";

const texts = (chat) => chat.getState().items.map((item) => item.text ?? item.question.text);
const echo = (request) => say(`Re ${request.messages.at(-1).text}`);

/** A chat on a server, with a network that the test can hold up or break. */
function setUp() {
  const app = serve(echo);
  const owner = app.server.chat({ userId: "ann", chatId: "c" });
  onTestFinished(() => owner.close());
  const urls = [];
  const network = { intercept: (_url, pass) => pass() };
  const fetch = (url, init) => {
    urls.push(url);
    return network.intercept(url, () => app.server.fetch(new Request(url, init)));
  };
  return {
    app,
    owner,
    network,
    pages: () => urls.filter((url) => url.includes("before=")),
    async talk(...messages) {
      for (const text of messages) await owner.run(text);
    },
    /** A question that no message closes, followed by four items. */
    async askLongAgo() {
      void owner
        .ask({ kind: "approval", tool: "pay", input: {}, text: "Pay?", assignee: { user: "boss" } })
        .catch(() => {});
      await expect.poll(() => owner.getState().pending).toHaveLength(1);
      await this.talk("a", "b");
      return owner.getState().pending[0];
    },
    async open(recent) {
      const chat = app.connect({ recent, fetch });
      await chat.settled();
      return chat;
    },
  };
}

const withoutStream = (url, pass) => (url.includes("/events") ? new Promise(() => {}) : pass());

test("it opens with the newest items, follows the chat, and pages back to the start", async () => {
  const { talk, open, pages } = setUp();
  await talk("a", "b", "c");
  const chat = await open(2);
  expect([texts(chat), chat.getState().hasEarlier]).toEqual([["c", "Re c"], true]);
  expect(await chat.run("d")).toMatchObject({ text: "Re d" });
  const kept = chat.getState().items[0];

  await Promise.all([chat.loadEarlier(), chat.loadEarlier()]);
  expect(texts(chat)).toEqual(["b", "Re b", "c", "Re c", "d", "Re d"]);
  expect(chat.getState().items[2]).toBe(kept);
  await chat.loadEarlier();
  await chat.loadEarlier();
  expect([texts(chat).length, chat.getState().hasEarlier, pages().length]).toEqual([8, false, 2]);
});

test("a recent that is no count closes the connection with the reason", async () => {
  for (const recent of [0, -1, 2.5, NaN]) {
    await expect(setUp().open(recent)).rejects.toThrow("recent must be a whole number");
  }
});

test("a page that fails changes nothing, and can be asked for again", async () => {
  const { talk, open, network } = setUp();
  await talk("a", "b");
  const chat = await open(2);
  const before = chat.getState();
  network.intercept = () => Promise.reject(new TypeError("Offline"));
  await expect(chat.loadEarlier()).rejects.toThrow("Offline");
  expect(chat.getState()).toBe(before);
  network.intercept = (_url, pass) => pass();
  await chat.loadEarlier();
  expect(texts(chat)).toEqual(["a", "Re a", "b", "Re b"]);
});

test.each(["the stream", "a reload"])("an older question's close is told once, by %s", async (way) => {
  const world = setUp();
  const { id } = await world.askLongAgo();
  if (way === "a reload") world.network.intercept = withoutStream;
  const chat = await world.open(2);
  expect([texts(chat), chat.getState().pending[0].id]).toEqual([["b", "Re b"], id]);
  const closed = vi.fn();
  chat.on("questionClosed", closed);
  if (way === "a reload") await chat.close();

  await world.talk("c", "d", "e");
  await world.app.post(`/questions/${id}/decline`, { feedback: "Too much" }, "boss");
  await chat.settled();
  await expect.poll(() => closed).toHaveBeenCalled();
  const question = { id, text: "Pay?", status: "declined", feedback: "Too much", closedBy: "boss" };
  expect(chat.getState()).toMatchObject({ pending: [], earlierQuestions: [question] });

  while (chat.getState().hasEarlier) await chat.loadEarlier();
  expect(chat.getState().items[0].question).toMatchObject(question);
  expect(chat.getState()).not.toHaveProperty("earlierQuestions");
  expect(closed.mock.calls).toMatchObject([[question]]);
});

test("a reload keeps the pages that were loaded, and adds none", async () => {
  const { talk, open, network } = setUp();
  await talk("a", "b", "c", "d");
  network.intercept = withoutStream;
  const chat = await open(3);
  await chat.loadEarlier();
  await chat.close();
  await talk("e");
  await chat.settled();
  expect(texts(chat).filter((text) => text.length === 1)).toEqual(["b", "c", "d", "e"]);
  expect([texts(chat).length, chat.getState().hasEarlier]).toEqual([8, true]);
});

test("a page that arrives after an erase brings nothing back", async () => {
  const world = setUp();
  await world.askLongAgo();
  const chat = await world.open(2);
  const [fetched, arrival] = [deferred(), deferred()];
  world.network.intercept = async (url, pass) => {
    const response = await pass();
    if (url.includes("before=")) await (fetched.resolve(), arrival.promise);
    return response;
  };
  const loading = chat.loadEarlier();
  await fetched.promise;
  await world.app.request("DELETE", "/chat/c");
  await expect.poll(() => texts(chat)).toEqual([]);
  arrival.resolve();
  await loading;
  expect(chat.getState()).toMatchObject({ items: [], pending: [], hasEarlier: false });
  expect(chat.getState()).not.toHaveProperty("earlierQuestions");
});

test("an erase that the stream has not told of ends the paging", async () => {
  const { talk, open, network, app } = setUp();
  await talk("a", "b");
  network.intercept = withoutStream;
  const chat = await open(2);
  await app.request("DELETE", "/chat/c");
  await chat.loadEarlier();
  expect(chat.getState()).toMatchObject({ items: [], hasEarlier: false });
});

test("run gives its own run's result, although its message is not among the first items to load", async () => {
  const [second, third] = [deferred(), deferred()];
  const asked = deferred();
  const app = serve([() => (asked.resolve(), second.promise), () => third.promise]);
  const queued = deferred();
  const chat = app.connect({
    recent: 1,
    async fetch(url, init) {
      if (url.endsWith("?recent=1")) await queued.promise;
      return app.server.fetch(new Request(url, init));
    },
  });
  const result = chat.run("Mine");
  await asked.promise;
  await app.post("/chat/c/messages", { text: "Next" });
  queued.resolve();
  await expect.poll(() => texts(chat)).toEqual(["Mine", "Next"]);
  second.resolve(say("For mine"));
  expect(await result).toMatchObject({ text: "For mine" });
  third.resolve(say("For the next"));
});
