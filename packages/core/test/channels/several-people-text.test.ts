import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { memoryStore } from "askback";
import { createAgentServer } from "askback/server";
import { interactive, terminalAsk } from "askback/terminal";
import { agentWith, call, calls, openChat, say, spyTool, start, strictModel } from "../support/chats";

const HOUR = 3_600_000;
const managers = { group: "managers" };
const twoManagers = { assignee: managers, approvals: 2, selfApproval: true };
const toAnn = { assignee: { user: "max" }, escalate: { afterMs: HOUR, to: { user: "ann" } } };
const awayFromAnn = { escalate: { afterMs: HOUR, to: { user: "max" } } };
const never = () => new Promise(() => {});

/** Ann's chat, in which a scripted model calls one tool for each rule. Everyone is a manager. */
function setUp(rules, onAskUser?) {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const names = Object.keys(rules);
  const tools = Object.fromEntries(names.map((name) => [name, spyTool({ needsApproval: rules[name] })]));
  const model = strictModel([
    calls(...names.map((name) => call(name))),
    say("So far so good"),
    say("Refunded"),
  ]);
  const store = memoryStore();
  const agent = agentWith(model, { tools });
  const chat = openChat({ agent, store, userId: "ann", groups: ["managers"], onAskUser });
  const authorize = ({ headers }) => ({ id: headers.get("x-user"), groups: ["managers"] });
  const server = createAgentServer({ basePath: "/", agents: [], store, authorize, limits: { tickMs: null } });
  onTestFinished(() => server.close());

  async function approve(user) {
    const url = `http://localhost/questions/${chat.getState().pending[0].id}/answer`;
    const response = await server.fetch(
      new Request(url, { method: "POST", headers: { "x-user": user }, body: "{}" }),
    );
    expect(response.status).toBe(200);
  }
  async function escalate() {
    vi.setSystemTime(Date.now() + HOUR);
    await server.tick();
  }
  return { chat, tools, approve, escalate };
}

describe("onAskUser", () => {
  it("goes on to the next question after a vote, and does not ask for a second yes", async () => {
    const handler = vi.fn(() => "yes");
    const { chat, tools, approve } = setUp({ refund: twoManagers, email: true }, handler);
    await chat.send("Go");
    await expect.poll(() => tools.email.execute).toHaveBeenCalled();
    expect(tools.refund.execute).not.toHaveBeenCalled();
    await approve("max");
    await expect.poll(() => tools.refund.execute).toHaveBeenCalled();
    expect(handler.mock.calls.map(([, { question }]) => question.tool)).toEqual(["refund", "email"]);
    expect(handler.mock.calls[0][0]).toMatch(
      /^Requested by ann\nWaiting for 2 approvals from the group managers\n\n/,
    );
  });

  it("takes up a question that escalates to its user", async () => {
    const handler = vi.fn(() => "yes");
    const { chat, tools, escalate } = setUp({ refund: toAnn }, handler);
    await start(chat);
    expect(handler).not.toHaveBeenCalled();
    await escalate();
    await expect.poll(() => tools.refund.execute).toHaveBeenCalledOnce();
  });

  it("is stopped when its question escalates away, which declines nothing", async () => {
    const handler = vi.fn(never);
    const { chat, escalate } = setUp({ refund: awayFromAnn, email: true }, handler);
    await chat.send("Go");
    await expect.poll(() => handler).toHaveBeenCalled();
    await escalate();
    await expect
      .poll(() => handler.mock.calls.map(([, { signal }]) => signal.aborted))
      .toEqual([true, false]);
    expect(chat.getState().pending).toHaveLength(2);
  });
});

describe("the terminal", () => {
  function terminal() {
    const input = Object.assign(new PassThrough(), { isTTY: true });
    const output = new PassThrough();
    let written = "";
    output.on("data", (chunk) => (written += chunk));
    const screen = () => stripVTControlCharacters(written).replaceAll("\r", "");
    const shows = (pattern) => expect.poll(screen, { interval: 5 }).toMatch(pattern);
    async function type(pattern, keys) {
      await shows(pattern);
      input.write(keys);
    }
    return { io: { input, output }, shows, type };
  }

  it("shows a vote, who is still awaited, and who approved in the end", async () => {
    const { chat, approve } = setUp({ refund: twoManagers });
    const { io, shows, type } = terminal();
    const talking = interactive(chat, io);
    await type(/> $/, "Go\r");
    await type(/\? $/, "yes\r");
    await shows("[1 of 2 approvals so far: ann]\n[Waiting for 1 more approval from the group managers]\n");
    await approve("max");
    await type(/\[Approved by ann and max\][^]*\n> $/, "\u0004");
    await talking;
  });

  it("stops asking when the question escalates away, and shows a withdrawal", async () => {
    const { chat, escalate } = setUp({ refund: awayFromAnn });
    const { io, shows, type } = terminal();
    const talking = interactive(chat, io);
    await type(/> $/, "Go\r");
    await shows(/\? $/);
    await escalate();
    await shows("[Escalated, and waiting for max]\n");
    await chat.withdraw(chat.getState().pending[0].id);
    await type(/\[Withdrawn\][^]*\n> $/, "\u0004");
    await talking;
  });

  it("shows how a background approval ended while the person types, and keeps their words", async () => {
    const { chat, approve } = setUp({ refund: { assignee: { user: "max" }, background: true } });
    const { io, shows, type } = terminal();
    const talking = interactive(chat, io);
    await type(/> $/, "Go\r");
    await type(/So far so good[^]*\n> $/, "Any ne");
    await shows(/> Any ne$/);
    await approve("max");
    await type(/\[Approved\][^]*Refunded[^]*\n> Any ne$/, "\u0003");
    await talking;
  });

  it("does not call a question closed that has only escalated", async () => {
    const { io, shows } = terminal();
    const { chat, escalate } = setUp({ refund: awayFromAnn }, terminalAsk(io));
    await chat.send("Go");
    await shows(/\? $/);
    await escalate();
    await shows("[This question no longer waits for you.]");
  });
});
