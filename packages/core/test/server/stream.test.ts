import { once } from "node:events";
import { get } from "node:http";
import { toNodeListener } from "askback/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { ask, calls, deferred, fakeClock, say } from "../support/chats";
import { listen, reading, serve } from "./support";

test.each(["authorize", "the app's own middleware"])(
  "a hang-up while %s works frees its stream",
  async (place) => {
    const gate = { reached: deferred(), open: deferred() };
    const wait = async (here) => {
      if (here !== place) return;
      gate.reached.resolve();
      await gate.open.promise;
    };
    const authorize = () => wait("authorize").then(() => "ann");
    const app = serve([], {}, { authorize, limits: { streamsPerUser: 1 } });
    const listener = toNodeListener(app.server);
    const [hungUp, served] = [deferred(), deferred()];
    const { origin } = await listen(async (request, response) => {
      response.on("close", hungUp.resolve);
      await wait("the app's own middleware");
      served.resolve(listener(request, response));
    });

    const request = get(`${origin}/api/chat/c/events`);
    await gate.reached.promise;
    await Promise.all([once(request.destroy(), "error"), hungUp.promise]);
    gate.open.resolve();
    await served.promise;
    expect((await app.raw("GET", "/chat/c/events")).status).toBe(200);
  },
);

test("a stream ends after limits.streamMs, and its client goes on without a word", async () => {
  fakeClock();
  const app = serve([say("Done")], {}, { limits: { streamMs: 20_000, streamsPerUser: 1 } });
  const text = (await app.raw("GET", "/chat/c/events")).text();
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await text).toBe(": open\n\n: heartbeat\n\n");

  const chat = app.connect();
  await chat.settled();
  await vi.advanceTimersByTimeAsync(1);
  const connections = new Set();
  chat.subscribe(() => connections.add(chat.getConnection().status));
  await vi.advanceTimersByTimeAsync(70_000);
  expect((await chat.run("Go")).text).toBe("Done");
  expect([...connections]).toEqual(["open"]);
});

test("a run that a deadline resumes under a stream is kept alive, also once the stream has ended", async () => {
  fakeClock();
  const reply = deferred();
  let keptAlive = 0;
  const waitUntil = (work) => {
    keptAlive++;
    work.then(() => keptAlive--);
  };
  const app = serve([calls(ask("Name?")), () => reply.promise], { askUserTimeoutMs: 5000 }, { waitUntil });
  await app.start();
  const stream = await app.raw("GET", "/chat/c/events");
  await vi.advanceTimersByTimeAsync(5000);
  expect(app.model.requests).toHaveLength(2);
  await stream.body.cancel();
  await vi.advanceTimersByTimeAsync(1000);
  expect(keptAlive).toBe(1);

  reply.resolve(say("Done"));
  await expect.poll(() => keptAlive).toBe(0);
  expect(await app.store.chats("ann", 1)).toMatchObject([{ status: "idle" }]);
});

test.each(["", "?once"])(
  "/events%s holds little for a reader who reads nothing, then gives all",
  async (query) => {
    const app = serve([], {}, { agents: [] });
    for (let n = 0; n < 40; n++) await app.post("/chat/c/messages", { text: `${n}:${"x".repeat(50_000)}` });
    const enqueue = vi.spyOn(ReadableStreamDefaultController.prototype, "enqueue");
    onTestFinished(() => enqueue.mockRestore());
    const response = await app.raw("GET", `/chat/c/events${query}`);
    await new Promise(setImmediate);
    const queuedBytes = enqueue.mock.calls.reduce((bytes, [chunk]) => bytes + chunk.length, 0);
    expect(queuedBytes).toBeGreaterThan(50_000);
    expect(queuedBytes).toBeLessThan(200_000);

    const text = await reading(response).until('"39:x');
    expect([...text.matchAll(/"(\d+):x/g)].map(([, n]) => Number(n))).toEqual([...Array(40).keys()]);
  },
);

test("a hidden tab's poll gets past pages that hold only private records", async () => {
  const app = serve([]);
  const events = Array.from({ length: 500 }, (_, i) => ({ type: "_usage", seq: i + 1 }));
  events.push({ type: "agent", name: "last", seq: 501 });
  const head = { rev: 1, seq: 501, work: "" };
  await app.store.write({ userId: "ann", chatId: "c" }, { head, events, wakeAt: null, questions: [] });
  const text = await (await app.raw("GET", "/chat/c/events?once")).text();
  expect(text).toBe('id: 501\ndata: [{"type":"agent","name":"last","seq":501}]\n\n');
});

test.each([
  ["a page", () => new Response("<h1>Sign in</h1>", { headers: { "content-type": "text/html" } })],
  ["JSON", () => Response.json({ signIn: "/login" })],
])(
  "%s with status 200 in place of the stream is an error, until a use after signing in",
  async (_, signIn) => {
    const app = serve([say("Done")]);
    let isSignedIn = false;
    const fetch = async (url, init) =>
      url.includes("/events") && !isSignedIn ? signIn() : app.server.fetch(new Request(url, init));
    const chat = app.connect({ fetch });
    const connections = [];
    chat.subscribe(() => connections.push(chat.getConnection().status));
    await expect.poll(() => chat.getConnection().status).toBe("closed");
    expect(chat.getConnection().error.message).toContain("sign-in page");
    expect(connections).not.toContain("open");

    isSignedIn = true;
    expect((await chat.run("Go")).text).toBe("Done");
  },
);
