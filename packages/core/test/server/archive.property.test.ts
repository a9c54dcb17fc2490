import { FIRST_START } from "#core/log/archive";
import { Ledger } from "#core/log/ledger";
import { readPage } from "#core/log/pages";
import { ArchiveReader } from "#core/log/parts";
import { isPublic } from "#core/log/records";
import { emptyState, reduce } from "#core/protocol/reducer";
import { chatSoFar } from "#core/run/history/chat-so-far";
import { memoryStore } from "askback";
import { createAgentServer } from "askback/server";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { agentWith, ask, call, spyTool } from "../support/chats";

// Whatever happens in a chat, and wherever its log is cut, every reader gets what a fold of the whole log gives.

const part = vi.hoisted(() => ({ size: 1 }));
vi.mock("#core/log/part-size", () => ({
  get PART_SIZE() {
    return part.size;
  },
}));

const KEY = { userId: "ann", chatId: "c" };
const long = (word) => `${word} `.repeat(40);

const REPLIES = {
  text: () => ({ text: long("Done") }),
  ask: () => ({ text: long("Hm"), toolCalls: [ask("Which?")] }),
  pay: (n) => ({ toolCalls: [call("pay", { n })] }),
  later: (n) => ({ toolCalls: [call("later", { n })] }),
  error() {
    throw new Error("Down");
  },
};
const reply = fc.constantFrom("text", "text", "text", "ask", "pay", "later", "later", "error");
const VERBS = "send send send send queue answer answer edit decline again askOutside cancel retry switch";
const move = fc.record({
  verb: fc.oneof({ weight: 40, arbitrary: fc.constantFrom(...VERBS.split(" ")) }, fc.constant("erase")),
  pick: fc.nat(50),
});

function createWorld(replies) {
  const store = memoryStore();
  const chat = { store, key: KEY };
  const wholeLog = async () => (await readPage(chat, 0, { events: Infinity, bytes: Infinity })).events;
  const histories = [];
  let turns = 0;
  const model = {
    async generate({ messages }, { onText }) {
      const ledger = Ledger.from(FIRST_START, await wholeLog());
      const unarchived = { ledger, archive: () => new ArchiveReader(chat, ledger) };
      const isFirstTurn = ledger.run && !ledger.run.steps.has("/0");
      if (isFirstTurn)
        histories.push([messages, await chatSoFar(unarchived, ledger.run, { withToolCalls: true })]);
      const { text = "", toolCalls = [] } = REPLIES[replies[turns] ?? "text"](turns++);
      onText(text.slice(0, 3));
      onText(text.slice(3));
      return {
        text,
        toolCalls: toolCalls.map(({ name, input }) => ({ name, arguments: JSON.stringify(input) })),
      };
    },
  };
  const tools = {
    pay: spyTool({ needsApproval: true, execute: () => ({ receipt: long("Paid") }) }),
    // An edit goes to someone else, so the second approval carries the first with it.
    later: spyTool({
      needsApproval: ({ n }) => ({ background: true, ...(n < 0 && { assignee: { group: "all" } }) }),
    }),
  };
  const agents = ["a", "b"].map((name) => agentWith(model, { name, tools }));
  const authorize = () => ({ id: "ann", groups: ["all"] });
  const start = () =>
    createAgentServer({ basePath: "/", store, agents, authorize, limits: { tickMs: null }, onError() {} });
  // One server keeps the chat open throughout. The other opens it anew for each request.
  const servers = [start(), start()];
  const open = servers[0].chat({ userId: "ann", chatId: "c", groups: ["all"] });
  async function request(server, path, body?, method = body ? "POST" : "GET") {
    const response = await servers[server % 2].fetch(
      new Request(`http://localhost${path}`, { method, body: JSON.stringify(body) }),
    );
    return { status: response.status, body: await response.json().catch(() => undefined) };
  }
  return { store, servers, open, request, wholeLog, histories };
}

async function play({ open, request }, { verb, pick }, sentIds) {
  const { pending } = open.getState();
  const question = `/questions/${pending[pick % pending.length]?.id}`;
  function send() {
    sentIds.push(`m${sentIds.length}`);
    return request(pick, "/chat/c/messages", {
      text: long("Go"),
      id: sentIds.at(-1),
      supersedes: pick % 3 ? [] : null,
    });
  }
  if (verb === "send") await send();
  if (verb === "queue") await Promise.all([send(), send(), send()]);
  if (verb === "answer") await request(pick, `${question}/answer`, pick % 3 ? {} : { answer: "This" });
  if (verb === "edit") await request(pick, `${question}/answer`, { answer: { input: { n: -1 - pick } } });
  if (verb === "decline") await request(pick, `${question}/decline`, { feedback: long("No") });
  if (verb === "askOutside") open.ask("From outside?").catch(() => {});
  if (verb === "cancel" || verb === "retry") await request(pick, `/chat/c/${verb}`, {});
  if (verb === "switch") await request(pick, "/chat/c/agent", { name: pick % 4 < 2 ? "a" : "b" });
  if (verb === "erase") {
    await request(pick, "/chat/c", undefined, "DELETE");
    sentIds.length = 0;
  }
  if (verb === "again" && sentIds.length) {
    const { seq } = open.getState();
    const id = sentIds[pick % sentIds.length];
    expect((await request(pick, "/chat/c/messages", { text: "Again", id })).status).toBe(202);
    expect((await open.settled()).seq, "a message was sent twice").toBe(seq);
  }
  await open.settled();
}

async function checkReaders({ request, wholeLog, open }, pageSize) {
  await open.settled();
  const expected = reduce(emptyState("c", "a"), (await wholeLog()).filter(isPublic));
  expect(open.getState()).toEqual(expected);
  for (const server of [0, 1]) {
    expect((await request(server, "/chat/c")).body).toEqual(expected);

    for (let end = expected.items.length; end > 0; end -= pageSize) {
      const before = expected.items[end] ? `&before=${encodeURIComponent(expected.items[end].id)}` : "";
      const items = expected.items.slice(Math.max(end - pageSize, 0), end);
      const { body } = await request(server, `/chat/c?recent=${pageSize}${before}`);
      expect(body).toEqual({ ...expected, items, hasEarlier: end > pageSize });
    }
  }
  for (const { id, question, role } of expected.items) {
    if (question) expect((await request(1, `/questions/${id}`)).body.question).toEqual(question);
    if (role !== "user")
      expect((await request(1, "/chat/c/messages", { text: "Taken", id })).status).toBe(400);
  }
}

test("the archive changes nothing that a reader, a model or a repeated message can see", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.array(reply, { minLength: 10, maxLength: 25 }),
    fc.array(move, { minLength: 12, maxLength: 24 }),
    fc.constantFrom(1, 1, 2500, 8000),
    fc.constantFrom(2, 7, 1000),
    async (replies, moves, partSize, pageSize) => {
      part.size = partSize;
      const world = createWorld(replies);
      const sentIds = [];
      await world.open.settled();
      for (const next of moves) await play(world, next, sentIds);
      await checkReaders(world, pageSize);

      for (const [sent, { messages }] of world.histories) {
        // A request has a filler between a tool's result and a user's message.
        expect(sent.filter(({ text }) => text !== "Understood.").slice(0, messages.length)).toEqual(messages);
        if (messages.some(({ text }) => text.includes("later cancelled"))) seen.add("an abandoned approval");
      }
      const start = JSON.parse((await world.store.lookUp(KEY, "start:")).value ?? "{}");
      for (const event of await world.store.eventsAt(KEY, start.open ?? [])) seen.add(event.type);
      await Promise.all(world.servers.map((server) => server.close()));
    },
  );
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 60) });

  // The sequences must have carried unfinished business over a cut.
  expect([...seen]).toEqual(
    expect.arrayContaining(["opened", "changed", "_request", "item", "an abandoned approval"]),
  );
});
