import { FORMAT } from "#core/stores/format";
import { createAgentServer } from "#core/server/server";
import { expect, onTestFinished } from "vitest";
import { KINDS, sampleChat } from "./sample-app";
import { ESSAY, longChat, PASSWORD } from "./sample-long-chat";
import { OUTBOX_KEY, outboxServer, REFS } from "./sample-outbox";

// Every release must pass this for the sample of every format before it. Mend the code, never the sample.
export const FORMATS = Array.from({ length: FORMAT }, (_, i) => i + 1);

const ENDINGS = {
  ask: { answer: "Postgres", ran: [], text: "counted 1 | User answered: Postgres" },
  form: { answer: { seats: 3 }, ran: [], text: 'User answered: {"seats":3}' },
  checkpoint: { ran: ["count 3"], text: "counted 1 | counted 2 | counted 3" },
  approval: { ran: ["refund"], text: "refunded 40 EUR" },
  review: { ran: ["publisher"], text: "Published: A draft." },
};

export async function finishesEveryRun(store, format) {
  const authorize = () => ({ id: "ann", groups: ["managers"] });
  const server = createAgentServer({ basePath: "/", agents: [], store, authorize, limits: { tickMs: null } });
  onTestFinished(server.close);
  const get = async (path) => (await server.fetch(new Request(`http://127.0.0.1${path}`))).json();
  const { questions } = await get("/inbox");
  expect(questions.map(({ question }) => question.kind).sort()).toEqual(KINDS.toSorted());
  expect((await get("/chats")).chats.map(({ status }) => status)).toEqual(KINDS.map(() => "waiting"));

  for (const { chatId, question } of questions) {
    expect(await get(`/questions/${question.id}`)).toMatchObject({ chatId, question });
    const ending = ENDINGS[question.kind];
    const { chat, ran, model } = sampleChat(store, chatId);
    onTestFinished(chat.close);
    expect((await chat.settled()).pending).toEqual([question]);
    expect(await chat.answer(question.id, ending.answer)).toMatchObject({ ok: true });
    expect((await chat.settled()).lastRun).toMatchObject({ status: "completed", text: ending.text });
    expect(ran).toEqual(ending.ran);
    if (chatId === "ask")
      expect(model.requests[0].messages.slice(0, 2)).toMatchObject([{ text: "Hi" }, { text: "Hello." }]);
  }
  expect((await get("/inbox")).questions).toEqual([]);

  const { chat } = sampleChat(store, "new");
  onTestFinished(chat.close);
  expect((await chat.run("Hi")).text).toBe("Hello.");
  if (format < 2) return;
  await goesOnWithLongChat(store);
  await closesWithStoredRefs(store);
}

async function closesWithStoredRefs(store) {
  const { value: page } = await store.lookUp(OUTBOX_KEY, "outbox:1");
  expect(page, "the sample's outbox has no pages").toBeDefined();
  const { server, closedRefs } = outboxServer(store);
  await server.chat(OUTBOX_KEY).cancel();
  await server.close();
  expect(closedRefs.sort()).toEqual(REFS);
}

async function goesOnWithLongChat(store) {
  const { value: start } = await store.lookUp({ userId: "bea", chatId: "long" }, "start:");
  expect(start, "the sample has no archive").toBeDefined();
  const { chat, ran, model } = longChat(store);
  onTestFinished(chat.close);
  const { items, pending } = await chat.settled();
  const said = items.flatMap((item) => (item.role === "assistant" ? item.text : []));
  expect(said).toEqual(["Turn 1", "Done.", "Done.", "Done.", ESSAY, ESSAY, ESSAY]);
  const questions = items.flatMap((item) => item.question ?? []);
  expect(questions.map(({ status }) => status)).toEqual(["answered", "answered", "pending"]);
  expect(await chat.answer(questions[1].id)).toMatchObject({ reason: "closed", question: questions[1] });
  await chat.send("count", { id: "first" });
  expect((await chat.settled()).items).toEqual(items);

  await chat.run("fetch");
  await chat.run("unlock");
  expect(model.requests[0].messages.filter(({ text }) => text === ESSAY)).toHaveLength(3);
  const authorize = () => ({ id: "cleo", groups: ["owners"] });
  const server = createAgentServer({ basePath: "/", agents: [], store, authorize, limits: { tickMs: null } });
  onTestFinished(server.close);
  const vote = new Request(`http://127.0.0.1/questions/${pending[0].id}/answer`, {
    method: "POST",
    body: "{}",
  });
  expect((await server.fetch(vote)).status).toBe(200);
  await chat.settled();
  expect(ran).toEqual(["fetch", PASSWORD, "pay"]);

  await chat.switchAgent("counter");
  expect((await chat.run("count")).text).toBe("Turn 2");
}
