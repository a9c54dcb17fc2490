import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import OpenAI from "openai";
import { anthropicEvents, anthropicFault, anthropicTurns } from "./provider-anthropic";
import { googleChunks, googleFault, googleTurns } from "./provider-google";
import { chatChunks, responseEvents, type Said } from "./provider-replies";
import { faultIn, turnsOf, type Issued, type Turn } from "./provider-rules";

export const FAKE_KEY = "sk-fake-Zq7xW2mK9vB4nR8tL3pD6hJ1";

const openaiError = (message) => ({ error: { message, type: "invalid_request_error" } });

const APIS = {
  chat: { turns: (body) => turnsOf("chat", body), fault: faultIn, events: chatChunks, error: openaiError },
  responses: {
    turns: (body) => turnsOf("responses", body),
    fault: faultIn,
    events: responseEvents,
    error: openaiError,
  },
  anthropic: {
    turns: anthropicTurns,
    fault: anthropicFault,
    events: anthropicEvents,
    error: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  },
  google: {
    turns: googleTurns,
    fault: googleFault,
    events: googleChunks,
    error: (message) => ({ error: { code: 400, status: "INVALID_ARGUMENT", message } }),
  },
};

function apiAt(path: string): keyof typeof APIS {
  if (path.includes("/responses")) return "responses";
  if (path.includes("/messages")) return "anthropic";
  return path.includes(":streamGenerateContent") ? "google" : "chat";
}

export interface FakeRequest {
  api: keyof typeof APIS;
  path: string;
  body: ReturnType<typeof JSON.parse>;
  headers: IncomingHttpHeaders;
  /** The history, in one shape for every API. */
  turns: Turn[];
  /** Settles when the response ends or the client goes away. */
  closed: Promise<unknown>;
}

export type FakeReply =
  | Said
  /** Sent as they are: an object as one SSE event, a string or bytes with no framing. */
  | { chunks: Iterable<unknown> | AsyncIterable<unknown>; end?: "done" | "close" | "drop" | "hang" }
  | { status: number; body?: unknown; headers?: Record<string, string> };

type Step = FakeReply | ((request: FakeRequest) => FakeReply | Promise<FakeReply>);

/**
 * A scripted provider on loopback. It speaks OpenAI's Chat Completions and Responses, Anthropic's Messages and
 * Gemini's API, as the request's path asks. Like the strictest real ones, it answers an invalid history, tool
 * schema or signature with a 400, and lists the fault in `refused`. The script is one step for each request, or
 * one function for them all.
 *
 * `bareItems` takes Responses items that have no id or type, as OpenAI does and some other servers do not.
 *
 *     const provider = await fakeProvider([{ toolCalls: [{ name: "note", input: {} }] }, { text: "Done" }]);
 *     const model = openaiModel({ client: provider.client(), model: "scripted" });
 */
export async function fakeProvider(script: Step[] | Step, { bareItems = false } = {}) {
  const requests: FakeRequest[] = [];
  const refused: string[] = [];
  const issued: Issued = new Map();

  async function decide(request: FakeRequest): Promise<FakeReply> {
    const step = Array.isArray(script) ? script[requests.length] : script;
    const fault =
      APIS[request.api].fault(request, issued, bareItems) ??
      (step ? undefined : "The script has no step left.");
    if (fault) {
      refused.push(fault);
      return { status: 400, body: APIS[request.api].error(fault) };
    }
    requests.push(request);
    return typeof step === "function" ? step(request) : step!;
  }

  const server = createServer(async (incoming, response) => {
    try {
      const path = incoming.url!;
      const api = apiAt(path);
      const end = api === "chat" ? "done" : "close";
      const closed = once(response, "close");
      const body = await json(incoming);
      const reply = await decide({
        api,
        path,
        body,
        headers: incoming.headers,
        turns: APIS[api].turns(body),
        closed,
      });
      if ("status" in reply) {
        response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
        response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
      } else if ("chunks" in reply) {
        await stream(response, reply.chunks, reply.end ?? end);
      } else {
        await stream(response, APIS[api].events(reply, body, requests.length, issued), end);
      }
    } catch (error) {
      refused.push(`The script threw: ${error}`);
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    url,
    /** The requests that were accepted, oldest first. */
    requests,
    refused,
    client: (options = {}) => new OpenAI({ baseURL: url, apiKey: FAKE_KEY, maxRetries: 0, ...options }),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

async function stream(
  response: ServerResponse,
  chunks: Iterable<unknown> | AsyncIterable<unknown>,
  end: "done" | "close" | "drop" | "hang",
) {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  for await (const chunk of chunks) {
    if (response.destroyed) return;
    const raw = typeof chunk === "string" || chunk instanceof Uint8Array;
    const type = (chunk as { type?: string } | null)?.type;
    const frame = raw ? chunk : `${type ? `event: ${type}\n` : ""}data: ${JSON.stringify(chunk)}\n\n`;
    await new Promise((resolve) => response.write(frame, resolve));
  }
  if (end === "drop") response.socket?.end();
  else if (end !== "hang") response.end(end === "done" ? "data: [DONE]\n\n" : undefined);
}
