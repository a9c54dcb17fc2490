import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { expect, it, onTestFinished, vi } from "vitest";
import * as z from "zod";
import { connectChat, createChat, defineAgent, memoryStore, tool } from "askback";
import { createAgentServer } from "askback/server";
import { interactive, terminalAsk } from "askback/terminal";
import { scriptedModel } from "askback/testing";

const payCall = { toolCalls: [{ name: "pay", input: { to: "shop" } }] };
const askCall = (input) => ({ toolCalls: [{ name: "ask_user", input }] });

function setUp(steps, { isTTY = true, model = scriptedModel(steps) } = {}) {
  const input = Object.assign(new PassThrough(), { isTTY });
  const output = new PassThrough();
  let written = "";
  output.on("data", (chunk) => (written += chunk));
  const paid = [];
  const pay = tool({
    description: "Pay",
    input: z.object({ to: z.string() }),
    needsApproval: true,
    execute: (given) => paid.push(given),
  });
  const agent = defineAgent({ name: "clerk", instructions: "", model, tools: { pay } });
  const chat = createChat({ agent });
  onTestFinished(() => chat.close());
  const screen = () => stripVTControlCharacters(written).replaceAll("\r", "");
  const prompted = (prompt) => expect.poll(screen, { interval: 5 }).toMatch(RegExp(`(^|\\n)[${prompt}] $`));
  async function type(prompt, keys) {
    await prompted(prompt);
    const before = written.length;
    input.write(keys);
    await expect.poll(() => written.length, { interval: 5 }).toBeGreaterThan(before);
  }
  return { agent, chat, io: { input, output }, paid, screen, prompted, type, raw: () => written };
}

it("numbers the choices, and lets go of the input afterwards", async () => {
  const { chat, io, screen, type } = setUp([]);
  chat.onAskUser = terminalAsk(io);
  const closed = chat.ask({ text: "Which?", choices: ["A", { label: "B", description: "Bigger" }] });
  await type("?", "2\r");
  expect((await closed).answer).toBe("B");
  expect(screen()).toContain("Which?\n  1. A\n  2. B - Bigger\n");
  expect(io.input.isPaused()).toBe(true);
});

it("asks a form field by field", async () => {
  const { chat, io, type } = setUp([]);
  chat.onAskUser = terminalAsk(io);
  const closed = chat.ask({ text: "Order", schema: z.object({ count: z.int(), gift: z.boolean() }) });
  for (const keys of ["many\r", "３\r", "y\r"]) await type("?", keys);
  expect((await closed).answer).toEqual({ count: 3, gift: true });
});

it("does not let what was typed ahead approve", async () => {
  const { chat, io, paid, type } = setUp([payCall, { text: "Done" }]);
  chat.onAskUser = terminalAsk(io);
  io.input.write("y\r");
  const run = chat.run("Pay");
  await type("?", "n\r");
  await run;
  expect(paid).toEqual([]);
});

it.each([false, true])("declines when nobody can type (a TTY that ended: %s)", async (isTTY) => {
  const { chat, io, paid } = setUp([payCall, { text: "Done" }], { isTTY });
  chat.onAskUser = terminalAsk(io);
  io.input[isTTY ? "end" : "write"]("y\n");
  expect((await chat.run("Pay")).status).toBe("completed");
  expect(paid).toEqual([]);
});

it("raises SIGINT on Ctrl-C, and does not answer", async () => {
  const { chat, io, type, screen } = setUp([payCall]);
  const kill = vi.spyOn(process, "kill").mockImplementation(() => void chat.cancel());
  onTestFinished(() => kill.mockRestore());
  chat.onAskUser = terminalAsk(io);
  const run = chat.run("Pay");
  await type("?", "\u0003");
  expect((await run).status).toBe("cancelled");
  expect(kill).toHaveBeenCalledWith(process.pid, "SIGINT");
  await expect.poll(screen).toContain("[This question is closed.]");
});

it("holds a conversation, and offers ask_user by itself", async () => {
  const steps = [askCall({ question: "Which?", choices: ["A", "B"] }), payCall, { text: "All paid." }];
  const { chat, io, paid, screen, type } = setUp(steps);
  const done = interactive(chat, io);
  await type(">", "Pay\r");
  await type("?", "b\r");
  await type("?", "y\r");
  await type(">", "\u0004");
  await done;
  expect(paid).toEqual([{ to: "shop" }]);
  expect(screen()).toMatch(/\[Answered: B\][^]*"to": "shop"[^]*\[Approved\][^]*\[pay: done\]\nAll paid\.\n/);
  expect(chat.onAskUser).toBeUndefined();
});

it("prints a reply as it streams", async () => {
  let finish;
  const generate = (_request, { onText }) => {
    onText("One, ");
    return new Promise((resolve) => (finish = () => resolve({ text: "One, two.", toolCalls: [] })));
  };
  const { chat, io, screen, type } = setUp([], { model: { generate } });
  const done = interactive(chat, io);
  await type(">", "Count\r");
  await expect.poll(screen).toMatch(/One, $/);
  finish();
  await type(">", "\u0003");
  await done;
  expect(screen()).toContain("Count\nOne, two.\n");
});

it("cancels on Ctrl-C, shows an answer from elsewhere, and reports a failure", async () => {
  const { chat, io, screen, type, prompted } = setUp([payCall, payCall, new Error("Model is down")]);
  const done = interactive(chat, io);
  await type(">", "Pay\r");
  await type("?", "\u0003");
  await prompted(">");
  expect(chat.getState().lastRun.status).toBe("cancelled");
  await type(">", "Again\r");
  await prompted("?");
  await chat.decline(chat.getState().pending[0].id, "Too much");
  await type(">", "\u0004");
  await done;
  expect(screen()).toMatch(/\[Cancelled\][^]*\[Rejected: Too much\][^]*\[Failed: .*Model is down/);
});

it("takes piped lines as messages, never as answers, and prints no control character", async () => {
  const nasty = "a\u001b]0;title\u0007\u009b2J\r\b\u202eb";
  const steps = [
    { text: nasty, ...askCall({ question: nasty }) },
    payCall,
    { text: "First" },
    { text: "Second" },
  ];
  const { chat, io, paid, raw } = setUp(steps, { isTTY: false });
  io.input.end("Pay\nyes\n");
  await interactive(chat, io);
  expect(paid).toEqual([]);
  expect(raw()).toMatch(/a\]0;title2Jb[^]*First\nSecond\n$/);
  expect(raw().replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

it("cancels a run on Ctrl-C, and keeps what was typed meanwhile for the next message", async () => {
  const generate = (_request, { onText }) => new Promise(() => onText("Thinking"));
  const { chat, io, screen, type } = setUp([], { model: { generate } });
  const done = interactive(chat, io);
  await type(">", "Go\r");
  await expect.poll(screen).toContain("Thinking");
  await new Promise((resolve) => io.input.once("data", resolve).write("next"));
  io.input.write("\u0003");
  await expect.poll(screen).toMatch(/\n> next$/);
  expect(chat.getState().lastRun.status).toBe("cancelled");
  io.input.write("\u0003");
  await done;
});

it("talks to a remote chat, starting with the question that was already waiting", async () => {
  const { agent, io, paid, screen, type } = setUp([payCall, { text: "Paid." }, { text: "Bye." }]);
  const server = createAgentServer({
    basePath: "/",
    agents: [agent],
    store: memoryStore(),
    authorize: () => "u",
  });
  const fetch = (url, init) => server.fetch(new Request(url, init));
  const chat = connectChat({ api: "http://127.0.0.1", chatId: "c", fetch });
  onTestFinished(() => chat.close().then(server.close));
  await server.chat({ userId: "u", chatId: "c" }).send("Pay");
  const done = interactive(chat, io);
  await type("?", "yes\r");
  await type(">", "Thanks\r");
  await type(">", "\u0004");
  await done;
  expect(paid).toHaveLength(1);
  expect(screen()).toMatch(/Paid\.[^]*Bye\./);
});

it("shows a header, a recommendation and a preview that cannot pass for a choice", async () => {
  const { chat, io, screen, type } = setUp([]);
  chat.onAskUser = terminalAsk(io);
  const choices = ["A", { label: "B", recommended: true, preview: "x\r  3. C" }];
  const closed = chat.ask({ text: "Which?", header: "Plan", choices });
  await type("?", "\r");
  expect((await closed).status).toBe("declined");
  expect(screen()).toContain("[Plan]\nWhich?\n\nRecommended: B\n  1. A\n  2. B\n     | x\n     |   3. C\n");
});

const secretForm = { text: "Key?", schema: z.object({ key: z.string().meta({ format: "password" }) }) };

it("points to the app for a secret, and forgets what is typed meanwhile", async () => {
  const { chat, io, screen, prompted, type } = setUp([]);
  const done = interactive(chat, io);
  await prompted(">");
  const closed = chat.ask(secretForm);
  await expect.poll(screen).toContain("Key?\n[This asks for a secret. Enter it only in the app.]");
  await new Promise((resolve) => io.input.once("data", resolve).write("hunter2\r"));
  await chat.decline(chat.getState().pending[0].id, "In the app");
  expect((await closed).feedback).toBe("In the app");
  await type(">", "\u0004");
  await done;
  expect(screen()).not.toContain("hunter2");
});

it("declines a secret when the input is piped", async () => {
  const { chat, io } = setUp([], { isTTY: false });
  const closed = chat.ask(secretForm);
  await expect.poll(() => chat.getState().pending).toHaveLength(1);
  io.input.end();
  await interactive(chat, io);
  expect((await closed).status).toBe("declined");
});
