import fc from "fast-check";
import { connectChat } from "askback";
import { expect, test, vi } from "vitest";
import { emptyState, findQuestion, reduce } from "../../src/protocol/reducer";

// A verb waits for the stream before it reloads. Here that wait is a few turns of the event loop.
vi.mock("../../src/timers", async (original) => ({
  ...(await original()),
  within: (_ms, work) => Promise.race([work, turns(3)]),
}));

async function turns(count) {
  for (let turn = 0; turn < count; turn++) await new Promise((resolve) => setImmediate(resolve));
}

/**
 * A server whose log, stream and replies move only when told, so that any item can change at any moment of a
 * request. Its positions have gaps, and its pages may be short.
 */
function scriptedServer(pageLimit) {
  let state = emptyState("c");
  const log = [];
  let stream;
  const requests = [];

  function reply({ pathname, searchParams }) {
    const notFound = Response.json({ error: { code: "not_found", message: "Gone." } }, { status: 404 });
    if (pathname.startsWith("/questions/")) {
      const question = findQuestion(state, pathname.split("/")[2]);
      return question ? Response.json({ question }) : notFound;
    }
    const before = searchParams.get("before");
    const end = before ? state.items.findIndex(({ id }) => id === before) : state.items.length;
    if (end < 0) return notFound;
    const start = Math.max(0, end - Math.min(Number(searchParams.get("recent")), pageLimit));
    return Response.json({ ...state, items: state.items.slice(start, end), hasEarlier: start > 0 });
  }

  return {
    getState: () => state,
    append(event) {
      log.push({ ...event, seq: state.seq + 2 });
      state = reduce(state, log.slice(-1));
    },
    flush(count) {
      const events = log.filter(({ seq }) => seq > stream?.after).slice(0, count);
      if (events.length === 0 || stream.signal.aborted) return;
      stream.after = events.at(-1).seq;
      stream.controller.enqueue(new TextEncoder().encode(`data: ${JSON.stringify(events)}\n\n`));
    },
    /** A request is first read by the server, and then its reply arrives. */
    advance(pick) {
      const request = requests[pick % requests.length];
      if (!request) return;
      if (request.response) requests.splice(requests.indexOf(request), 1)[0].resolve(request.response);
      else request.response = reply(request.url);
    },
    async fetch(address, { signal }) {
      const url = new URL(address);
      if (!url.pathname.endsWith("/events")) return new Promise((resolve) => requests.push({ url, resolve }));
      const after = Number(url.searchParams.get("after"));
      const body = new ReadableStream({
        start: (controller) => void (stream = { controller, after, signal }),
      });
      return new Response(body, { headers: { "content-type": "text/event-stream" } });
    },
  };
}

function change(server, kind, pick) {
  const { items, pending, seq } = server.getState();
  const messages = items.filter(({ type }) => type === "message");
  const message = messages[pick % messages.length];
  const question = pending[pick % pending.length];
  const id = `id${seq}`;
  if (kind === "add") server.append({ type: "item", item: { type: "message", id, text: "", at: 0 } });
  if (kind === "ask") server.append({ type: "opened", question: { id, text: id, status: "pending" } });
  if (kind === "erase" && pick % 4 === 0) server.append({ type: "erased" });
  if (kind === "text" && message) server.append({ type: "text", id: message.id, text: `${seq} ` });
  if ((kind === "drop" || kind === "move") && message) server.append({ type: "drop", id: message.id });
  if (kind === "move" && message) server.append({ type: "item", item: message });
  if (kind === "close" && question) {
    server.append({ type: "changed", id: question.id, change: { status: "answered", answer: id } });
  }
}

const CHANGES = ["add", "ask", "text", "text", "text", "close", "drop", "move", "erase"];
const MOVES = ["page", "page", "advance", "advance", "advance", "advance", "flush", "flush", "reopen"];
const stepOf = (kinds) => fc.tuple(fc.constantFrom(...kinds), fc.nat(20));
const scenario = fc.record({
  recent: fc.integer({ min: 1, max: 4 }),
  pageLimit: fc.integer({ min: 2, max: 12 }),
  history: fc.array(stepOf(["add", "add", "ask"]), { minLength: 5, maxLength: 10 }),
  steps: fc.array(stepOf([...CHANGES, ...MOVES]), { minLength: 30, maxLength: 60 }),
});

test("the window and its pages make up the whole chat, and each close is told once", async () => {
  const property = fc.asyncProperty(scenario, async ({ recent, pageLimit, history, steps }) => {
    const server = scriptedServer(pageLimit);
    const states = new Map();
    const changeAndKeep = (kind, pick) => {
      change(server, kind, pick);
      states.set(server.getState().seq, server.getState());
    };
    for (const [kind, pick] of history) changeAndKeep(kind, pick);

    const chat = connectChat({ api: "http://localhost", chatId: "c", recent, fetch: server.fetch });
    const [asked, closed, shown] = [[], [], []];
    chat.on("question", ({ id }) => asked.push(id));
    chat.on("questionClosed", (question) => closed.push(question));
    chat.subscribe((state) => shown.push(state));
    const work = new Set();
    const begin = (promise) => {
      const ended = promise.catch(() => {}).then(() => work.delete(ended));
      work.add(ended);
    };
    async function finish() {
      do {
        server.advance(0);
        server.flush(Infinity);
        await turns(1);
      } while (work.size > 0 || chat.getState().seq < server.getState().seq);
    }
    await finish();

    for (const [kind, pick] of steps) {
      changeAndKeep(kind, pick);
      if (kind === "page") begin(chat.loadEarlier());
      if (kind === "advance") server.advance(pick);
      if (kind === "flush") server.flush(1 + pick);
      if (kind === "reopen") begin(chat.close().then(chat.settled));
      await turns(1);
    }
    await finish();
    const whole = server.getState();
    for (let page = 0; page <= whole.items.length; page++) {
      begin(chat.loadEarlier());
      await finish();
    }
    await chat.close();

    expect(chat.getState()).toEqual({ ...whole, hasEarlier: false });
    // At every moment, not only at the end.
    for (const { seq, items, hasEarlier } of shown.filter(({ seq }) => states.has(seq))) {
      const all = states.get(seq).items;
      expect(items).toEqual(hasEarlier ? all.slice(all.length - items.length) : all);
    }
    expect(new Set(closed.map(({ id }) => id)).size).toBe(closed.length);
    for (const question of asked.flatMap((id) => findQuestion(whole, id) ?? [])) {
      const told = closed.find(({ id }) => id === question.id);
      expect(told).toEqual(question.status === "pending" ? undefined : question);
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 150 });
});
