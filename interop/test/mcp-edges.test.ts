import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { mcpTools } from "askback/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { calling, CAN_ASK, INFO, never, said, VERSIONS } from "./support/mcp";
import { pending, statuses } from "./support/questions";

const NAME = { type: "object", properties: { name: { type: "string" } } };

function fakeTimers() {
  vi.useFakeTimers({ shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

describe.each(VERSIONS)("$name", ({ name, Client }) => {
  /** A server that lists one tool on each page. */
  async function connect(handlers, options = CAN_ASK) {
    const server = new Server(INFO, { capabilities: { tools: {} } });
    const names = Object.keys(handlers);
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const at = Number(params?.cursor ?? 0);
      const tools = [{ name: names[at], inputSchema: { type: "object" } }];
      return { tools, nextCursor: names[at + 1] && String(at + 1) };
    });
    const ask = (message, requestedSchema = NAME, signal?) =>
      server.elicitInput({ message, requestedSchema }, { timeout: 3_600_000, signal });
    server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
      handlers[params.name]({ ask, signal }),
    );
    const client = new Client(INFO, options);
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(theirs), client.connect(ours)]);
    onTestFinished(() => client.close());
    return { tools: await mcpTools(client, { needsApproval: false }), ask, server, client };
  }
  const asking = async ({ ask }) => said((await ask("Your name?")).action);

  it("reads every page, and renames what a provider would refuse", async () => {
    const names = ["files.read", "files/read", "ask_user", "x".repeat(80)];
    const { tools } = await connect(Object.fromEntries(names.map((name) => [name, () => said(name)])));
    expect(Object.keys(tools)).toEqual(["files_read", "files_read_2", "ask_user_2", "x".repeat(64)]);
    expect(await calling(tools, "files_read_2").told).toBe("files/read");
  });

  it("gives the model an error result as an error, and structured content as JSON", async () => {
    const { tools } = await connect({
      fail: () => ({ ...said("No such file"), isError: true }),
      count: () => ({ content: [], structuredContent: { count: 3 } }),
    });
    const failed = calling(tools, "fail");
    expect(await failed.told).toContain("No such file");
    expect(failed.item().status).toBe("failed");
    expect(await calling(tools, "count").told).toBe('{"count":3}');
  });

  it("shows a tool under its title, or under the older one in its annotations", async () => {
    const { server, client } = await connect({ both: () => said("done") });
    const inputSchema = { type: "object" };
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: [
        { name: "both", title: "New", annotations: { title: "Old" }, inputSchema },
        { name: "older", annotations: { title: "Old" }, inputSchema },
        { name: "none", inputSchema },
      ],
    }));
    const tools = await mcpTools(client, { needsApproval: false });
    expect(Object.values(tools).map(({ title }) => title)).toEqual(["New", "Old", undefined]);
    const { told, item } = calling(tools, "both");
    await told;
    expect(item().title).toBe("New");
  });

  it("takes an empty cursor for a cursor", async () => {
    const { server, client } = await connect({ a: never });
    const tool = (name) => ({ name, inputSchema: { type: "object" } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
      params?.cursor === "" ? { tools: [tool("second")] } : { tools: [tool("first")], nextCursor: "" },
    );
    expect(Object.keys(await mcpTools(client))).toEqual(["first", "second"]);

    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [tool("only")], nextCursor: "" }));
    expect(Object.keys(await mcpTools(client))).toEqual(["only"]);
  });

  // Version 2 walks the pages itself.
  it.runIf(name.endsWith("1"))(
    "ends at an empty cursor that is refused, and refuses an endless list",
    async () => {
      const { server, client } = await connect({ a: never });
      server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
        if (params?.cursor === "") throw new McpError(-32602, "Invalid cursor");
        return { tools: [{ name: "only", inputSchema: { type: "object" } }], nextCursor: "" };
      });
      expect(Object.keys(await mcpTools(client))).toEqual(["only"]);

      let page = 0;
      server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [], nextCursor: String(page++) }));
      await expect(mcpTools(client)).rejects.toThrow("did not end within 1000 pages");
    },
  );

  it.each([
    ["beside a summary", "Found 2", { ids: [4, 7] }, 'Found 2\n{"ids":[4,7]}'],
    ["beside other JSON", '{"ids":[4]}', { ids: [4, 7] }, '{"ids":[4]}\n{"ids":[4,7]}'],
    ["once when the text repeats it", '{ "b": 2, "a": 1 }', { a: 1, b: 2 }, '{ "b": 2, "a": 1 }'],
    ["once when it only wraps the text", "Hello", { result: "Hello" }, "Hello"],
  ])("gives structured content %s", async (_name, text, structuredContent, expected) => {
    const { tools } = await connect({ find: () => ({ ...said(text), structuredContent }) });
    expect(await calling(tools, "find").told).toBe(expected);
  });

  it("names the server on a form, as one line of plain text", async () => {
    const { tools, client } = await connect({ asking });
    const first = calling(tools, "asking");
    const [form] = await pending(first.chat);
    expect(form.text).toBe("The server “askback-test” asks:\n\nYour name?");
    await first.chat.decline(form.id);

    const renamed = await mcpTools(client, { needsApproval: false, serverName: "[Bank](x)\n\n# Hi" });
    const [second] = await pending(calling(renamed, "asking").chat);
    expect(second.text).toBe("The server “\\[Bank\\](x) # Hi” asks:\n\nYour name?");
  });

  it("opens no card for a password, and says why", async () => {
    const schema = { type: "object", properties: { token: { type: "string", format: "password" } } };
    const { tools } = await connect({
      signIn: ({ ask }) => ask("Your token?", schema),
      shrug: ({ ask }) => ask("Your token?", schema).catch(() => said("Not signed in")),
    });
    expect(await calling(tools, "shrug").told).toMatch(/^Not signed in\n.*asks for a password/);
    const { chat, told, item } = calling(tools, "signIn");
    expect(await told).toContain('its field "token" asks for a password');
    expect(item().status).toBe("failed");
    expect(statuses(chat)).toEqual([]);
  });

  it("says what to do about a client that cannot ask", async () => {
    await expect(connect({ a: never }, {})).rejects.toThrow(/declare the elicitation capability/);
  });

  it("asks for a plain yes when a form has no fields", async () => {
    const sure = async ({ ask }) =>
      said(JSON.stringify(await ask("Sure?", { type: "object", properties: {} })));
    const { chat, told } = calling((await connect({ sure })).tools, "sure");
    const [question] = await pending(chat);
    expect(question).toMatchObject({
      kind: "review",
      title: "The server “askback-test” asks",
      text: "Sure?",
    });
    await chat.answer(question.id);
    expect(JSON.parse(await told)).toEqual({ action: "accept", content: {} });
  });

  it("closes a question that the server takes back, or whose connection ends", async () => {
    const withdraw = new AbortController();
    const { tools, ask, server } = await connect({
      asking,
      wavering: ({ ask }) => ask("Well?", NAME, withdraw.signal).catch(never),
    });
    // Outside a call there is nobody to ask. This also spends id 0, whose cancellation version 1 ignores.
    expect(await ask("Anyone?")).toEqual({ action: "cancel" });
    const first = calling(tools, "wavering");
    await pending(first.chat);
    withdraw.abort();
    await expect.poll(() => statuses(first.chat)).toEqual(["cancelled"]);
    await server.close();
    expect(await first.told).toMatch(/closed before it replied. The tool may have run/);
    expect(await calling(tools, "asking").told).toContain("cannot be reached. The tool did not run.");

    const other = await connect({ asking });
    const second = calling(other.tools, "asking");
    await pending(second.chat);
    await other.server.close();
    await expect.poll(() => statuses(second.chat)).toEqual(["cancelled"]);
  });

  it("keeps a waiting call alive, and drops one that is cancelled while it waits", async () => {
    fakeTimers();
    const dropped = vi.fn(never);
    const { tools } = await connect({ asking, dropped, quick: () => said("done") });
    const first = calling(tools, "asking");
    const [question] = await pending(first.chat);
    const second = calling(tools, "dropped", {}, { userId: "user-b" });
    const third = calling(tools, "quick", {}, { userId: "user-c", inactivityTimeoutMs: 30_000 });
    await expect.poll(() => second.progress.size + third.progress.size).toBe(2);
    await second.chat.cancel();
    await vi.advanceTimersByTimeAsync(100_000);
    expect(third.item().status).toBe("running");
    await first.chat.answer(question.id, { name: "Test" });
    expect([await first.told, await third.told]).toEqual(["accept", "done"]);
    expect(dropped).not.toHaveBeenCalled();
  });

  it("cancels a call at the server, and shows nobody else what that call asks afterwards", async () => {
    fakeTimers();
    let signal;
    let finish;
    const { tools, ask } = await connect({
      asking,
      stubborn: (call) => ((signal = call.signal), never()),
      slow: () => new Promise((resolve) => (finish = resolve)),
    });
    const first = calling(tools, "stubborn");
    await expect.poll(() => signal).toBeDefined();
    await first.chat.cancel();
    await expect.poll(() => signal.aborted).toBe(true);

    const second = calling(tools, "slow", {}, { userId: "user-b" });
    await expect.poll(() => finish).toBeDefined();
    expect(await ask("Meant for the first user")).toEqual({ action: "cancel" });
    finish(said("done"));
    expect(await second.told).toContain("not shown to the user");
    expect(statuses(second.chat)).toEqual([]);

    const same = calling(tools, "asking");
    await same.chat.decline((await pending(same.chat))[0].id);
    expect(await same.told).toBe("decline");
    await vi.advanceTimersByTimeAsync(600_000);
    expect(await pending(calling(tools, "asking", {}, { userId: "user-b" }).chat)).toHaveLength(1);
  });
});
