import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { CallToolRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { mcpTools } from "askback/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { calling, CAN_ASK, INFO, never, said, VERSIONS } from "./support/mcp";
import { startHttpServer } from "./support/mcp-http";
import { pending, statuses } from "./support/questions";

const LOST =
  'The connection to the MCP server "askback-test" closed before it replied. The tool may have run';
const reconnectionOptions = {
  initialReconnectionDelay: 10,
  maxReconnectionDelay: 10,
  reconnectionDelayGrowFactor: 1,
  maxRetries: 2,
};
const asking = async ({ ask }) => said((await ask("Your name?")).action);
const quick = () => said("done");

describe.each(VERSIONS)("$name over HTTP", ({ Client, Http, Sse }) => {
  async function connect(handlers, options = {}) {
    const server = await startHttpServer(handlers, options);
    const client = new Client(INFO, CAN_ASK);
    await client.connect(
      options.sse ? new Sse(server.url("/sse")) : new Http(server.url(), { reconnectionOptions }),
    );
    onTestFinished(() => client.close());
    return { server, client, tools: await mcpTools(client, { needsApproval: false }) };
  }

  it.each([
    ["its stream is cut", (server) => server.cut("POST")],
    ["its stream ends with no reply", (server) => server.responses("POST").forEach((stream) => stream.end())],
  ])("fails a call when %s, closes its card, and runs the next", async (_name, drop) => {
    const { server, tools } = await connect({ asking, quick });
    const first = calling(tools, "asking");
    await pending(first.chat);
    const second = calling(tools, "quick", {}, { userId: "user-b" });
    await expect.poll(() => second.progress.size).toBe(1);
    drop(server);
    expect(await first.told).toContain(LOST);
    expect(statuses(first.chat)).toEqual(["cancelled"]);
    expect(await second.told).toBe("done");
  });

  it.each([{}, { resumable: true }, { json: true }, { sse: true }])(
    "fails every chat's call when the server goes away, with %j",
    async (options) => {
      const hang = vi.fn(never);
      const { server, tools } = await connect({ hang, quick }, options);
      const first = calling(tools, "hang");
      await expect.poll(() => hang).toHaveBeenCalled();
      const second = calling(tools, "quick", {}, { userId: "user-b" });
      await expect.poll(() => second.progress.size).toBe(1);
      server.stop();
      expect(await first.told).toContain(LOST);
      expect(await second.told).toMatch(/"askback-test" (cannot be reached|closed before)/);
      expect(hang).toHaveBeenCalledOnce();
    },
  );

  it("goes on when only the standing stream is cut", async () => {
    const { server, client, tools } = await connect({ asking });
    client.onerror = vi.fn();
    const { chat, told } = calling(tools, "asking");
    const [question] = await pending(chat);
    await expect.poll(() => server.responses("GET")).toHaveLength(1);
    server.cut("GET");
    await expect.poll(() => client.onerror).toHaveBeenCalled();
    await chat.answer(question.id, { name: "Test" });
    expect(await told).toBe("accept");
  });

  it("goes on when the call's stream can be resumed", async () => {
    const { server, tools } = await connect({ asking }, { resumable: true });
    const { chat, told } = calling(tools, "asking");
    const [question] = await pending(chat);
    server.cut("POST");
    await expect.poll(() => server.responses("GET")).toHaveLength(2);
    await chat.answer(question.id, { name: "Test" });
    expect(await told).toBe("accept");
  });

  it.each([404, 400])("starts a new session after a %i, and runs the call once", async (status) => {
    const counted = vi.fn(asking);
    const { server, tools } = await connect({ counted });
    server.unknownSessionStatus = status;
    server.forgetSessions();
    const { chat, told } = calling(tools, "counted");
    await chat.answer((await pending(chat))[0].id, { name: "Test" });
    expect(await told).toBe("accept");
    expect(counted).toHaveBeenCalledOnce();
    expect(server.sessionCount).toBe(2);
  });

  it("starts one new session for lists that are read at once", async () => {
    const { server, client } = await connect({ quick });
    server.forgetSessions();
    const lists = await Promise.all([mcpTools(client), mcpTools(client), mcpTools(client)]);
    expect(lists.map(Object.keys)).toEqual([["quick"], ["quick"], ["quick"]]);
    expect(server.sessionCount).toBe(2);
  });

  it("says so when no new session can be started, and tries again at the next call", async () => {
    const { server, tools } = await connect({ quick });
    server.forgetSessions();
    server.refusesNewSessions = true;
    expect(await calling(tools, "quick").told).toMatch(/a new one could not be started.*Starting up/);
    server.refusesNewSessions = false;
    expect(await calling(tools, "quick").told).toBe("done");
  });

  it("does not repeat a call that a restart cut off, and asks the next user in a new session", async () => {
    const counted = vi.fn(asking);
    const { server, tools } = await connect({ counted, asking });
    const first = calling(tools, "counted");
    await pending(first.chat);
    await server.closeSessions();
    server.forgetSessions();
    expect(await first.told).toContain(LOST);
    const second = calling(tools, "asking", {}, { userId: "user-b" });
    await second.chat.decline((await pending(second.chat))[0].id);
    expect(await second.told).toBe("decline");
    expect(counted).toHaveBeenCalledOnce();
  });

  it("does not take a tool's own 404 for the end of the session", async () => {
    const missing = vi.fn(() => {
      throw Object.assign(new Error("No such session"), { code: 404 });
    });
    const { server, tools } = await connect({ missing });
    server.latest.server.setRequestHandler(CallToolRequestSchema, missing);
    expect(await calling(tools, "missing").told).toContain("No such session");
    expect(missing).toHaveBeenCalledOnce();
    expect(server.sessionCount).toBe(1);
  });
});

it("fails a call of protocol 2026-07-28 whose stream ends with no reply", async () => {
  const handler = createMcpHandler(() => {
    const server = new McpServer(INFO);
    server.registerTool("quick", {}, quick);
    return server;
  });
  const fetch = async (url, init) =>
    init.body?.includes("tools/call")
      ? new Response(": ping\n\n", { headers: { "content-type": "text/event-stream" } })
      : handler.fetch(new Request(url, init));
  const client = new Client2(INFO, { ...CAN_ASK, versionNegotiation: { mode: "auto" } });
  await client.connect(new Http2(new URL("http://127.0.0.1/mcp"), { fetch }));
  onTestFinished(() => client.close());
  expect(client.getProtocolEra()).toBe("modern");
  expect(await calling(await mcpTools(client, { needsApproval: false }), "quick").told).toContain(LOST);
});
