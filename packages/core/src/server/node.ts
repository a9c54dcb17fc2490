import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { REBUILT_BODY_HEADER } from "./channel-route";
import type { AgentServer } from "./server";

/** What Express and its body parsers add to a request. */
type ExpressRequest = IncomingMessage & { originalUrl?: string; body?: unknown; rawBody?: unknown };

/** Serves the routes from `node:http` or Express, mounted at any path and behind any body parser. */
export function toNodeListener(
  server: Pick<AgentServer, "fetch">,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const withRebuiltBody = new WeakSet<object>();

  const listener = getRequestListener(
    (lazy, { incoming, outgoing }) => {
      // Hono's request only imitates a Request: `new Request` refuses it, and its signal misses a hang-up that
      // comes before the signal is first read.
      const { url, method, headers, body } = lazy;
      if (withRebuiltBody.has(incoming)) headers.set(REBUILT_BODY_HEADER, "1");
      // The client may have left already, while the app's own middleware worked.
      const signal = outgoing.destroyed ? AbortSignal.abort() : lazy.signal;
      const init = { method, headers, body, signal, duplex: "half" };
      return server.fetch(new Request(url, init));
    },
    { overrideGlobalObjects: false },
  );

  return (request: ExpressRequest, response) => {
    request.url = request.originalUrl ?? request.url;
    // A body parser has drained the stream. Hono reads `rawBody` in its place.
    if (request.readableEnded) {
      const parsed = request.rawBody ?? request.body;
      if (Buffer.isBuffer(parsed) || typeof parsed === "string") {
        request.rawBody = Buffer.from(parsed);
      } else {
        request.rawBody = Buffer.from(JSON.stringify(parsed) ?? "");
        withRebuiltBody.add(request);
      }
    }
    return listener(request, response);
  };
}
