import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { defineAgent, memoryStore } from "askback";
import { mcpTools } from "askback/mcp";
import { createAgentServer, toNodeListener } from "askback/server";
import { scriptedModel } from "askback/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { startBrowser } from "./support/browser";
import { calling, CAN_ASK, INFO } from "./support/mcp";
import { pending, statuses } from "./support/questions";

/** A server of protocol 2026-07-28, where a question is part of a call's reply. It is reached in process. */
async function connect(request, onHang = () => {}) {
  const handler = createMcpHandler(() => {
    const server = new McpServer(INFO);
    server.registerTool("hang", {}, () => new Promise(() => onHang()));
    server.registerTool("ask", {}, ({ mcpReq: { inputResponses } }) =>
      inputResponses
        ? { content: [{ type: "text", text: `Got ${inputResponses.one.action}` }] }
        : inputRequired({ inputRequests: { one: request } }),
    );
    return server;
  });
  const client = new Client(INFO, { ...CAN_ASK, versionNegotiation: { mode: "auto" } });
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  await client.connect(new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch }));
  onTestFinished(() => client.close());
  expect(client.getProtocolEra()).toBe("modern");
  return mcpTools(client, { needsApproval: false });
}

it("asks a user straight after another one's call was cancelled", async () => {
  const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
  const onHang = vi.fn();
  const tools = await connect(inputRequired.elicit({ message: "Your name?", requestedSchema }), onHang);
  const first = calling(tools, "hang");
  await expect.poll(() => onHang).toHaveBeenCalled();
  await first.chat.cancel();
  const { chat, told } = calling(tools, "ask", {}, { userId: "user-b" });
  await chat.answer((await pending(chat))[0].id, { name: "Test" });
  expect(await told).toBe("Got accept");
});

it("opens no card for a password, and says why", async () => {
  const requestedSchema = { type: "object", properties: { token: { type: "string", format: "password" } } };
  const tools = await connect({
    method: "elicitation/create",
    params: { message: "Token?", requestedSchema },
  });
  const { chat, told } = calling(tools, "ask");
  expect(await told).toContain('its field "token" asks for a password');
  expect(statuses(chat)).toEqual([]);
});

it("draws the whole address as the only link, and opens it only on a click", async () => {
  const opened = vi.fn((_request, response) => response.end("Signed in"));
  const browser = await startBrowser("remote.tsx", (request, response) =>
    (request.url.startsWith("/api/sign-in") ? opened : listener)(request, response),
  );
  onTestFinished(browser.close);
  const url = `${browser.origin}/api/sign-in?state=${"a_b*".repeat(60)}`;
  const tools = await connect(
    inputRequired.elicitUrl({ message: "Sign in to [the shop](mailto:x) <!--", url }),
  );
  const model = scriptedModel([
    { toolCalls: [{ name: "ask", input: {} }] },
    ({ messages }) => ({ text: `Told: ${messages.at(-1).text}` }),
  ]);
  const agents = [defineAgent({ name: "a", instructions: "", model, tools })];
  const server = createAgentServer({
    basePath: "/api",
    agents,
    store: memoryStore(),
    authorize: () => "user",
  });
  onTestFinished(() => server.close());
  const listener = toNodeListener(server);
  await server.chat({ userId: "user", chatId: "c" }).send("Go");

  const page = await browser.open("/#c");
  const link = page.locator('[data-askback="question"] a');
  expect(await link.textContent()).toBe(url);
  expect(opened).not.toHaveBeenCalled();
  await link.click();
  await expect.poll(() => opened).toHaveBeenCalledOnce();
  await page.bringToFront();
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByRole("paragraph").getByText("Told: Got accept").waitFor();
});
