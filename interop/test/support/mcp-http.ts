import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { onTestFinished } from "vitest";
import { INFO } from "./mcp";

/** The SDK's own server on a free local port, with ways to break its connections and sessions. */
export async function startHttpServer(handlers, { resumable = false, json = false } = {}) {
  const sessions = new Map();
  const open = new Set();
  const control = { unknownSessionStatus: 404, refusesNewSessions: false, sessionCount: 0 };

  async function serve(transport) {
    const server = new McpServer(INFO);
    control.latest = server;
    for (const [name, handler] of Object.entries(handlers)) {
      server.registerTool(name, {}, (extra) => {
        const ask = (message) =>
          server.server.elicitInput(
            { message, requestedSchema: { type: "object", properties: { name: { type: "string" } } } },
            { relatedRequestId: extra.requestId },
          );
        return handler({ ask, ...extra });
      });
    }
    await server.connect(transport);
    return transport;
  }

  async function newSession() {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: json,
      eventStore: resumable ? new InMemoryEventStore() : undefined,
      onsessioninitialized(id) {
        sessions.set(id, transport);
        control.sessionCount++;
      },
    });
    return serve(transport);
  }

  let sse;
  const http = createServer(async (request, response) => {
    open.add(response);
    response.on("close", () => open.delete(response));
    if (request.url === "/sse") return serve((sse = new SSEServerTransport("/messages", response)));
    if (request.url.startsWith("/messages")) return sse.handlePostMessage(request, response);

    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id))
      return response.writeHead(control.unknownSessionStatus).end("No such session");
    if (!id && control.refusesNewSessions) return response.writeHead(503).end("Starting up");
    await (sessions.get(id) ?? (await newSession())).handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");

  const origin = `http://127.0.0.1:${http.address().port}`;

  function stop() {
    http.close();
    http.closeAllConnections();
  }
  onTestFinished(stop);
  const responses = (method) => [...open].filter((response) => response.req.method === method);
  return Object.assign(control, {
    url: (path = "/mcp") => new URL(path, origin),
    stop,
    responses,
    forgetSessions: () => sessions.clear(),
    closeSessions: () => Promise.all([...sessions.values()].map((transport) => transport.close())),
    cut: (method) => responses(method).forEach((response) => response.destroy()),
  });
}
