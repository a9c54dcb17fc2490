import { createServer } from "node:http";
import { connectChat, memoryStore } from "askback";
import { createAgentServer } from "askback/server";
import { onTestFinished, vi } from "vitest";
import { agentWith, strictModel } from "../support/chats";

/** The header names the user; "boss" is a manager. */
const authorize = (request) => {
  const id = request.headers.get("x-user");
  return id && { id, groups: id === "boss" ? ["managers"] : [], context: { secret: "s3cret" } };
};

/** Another `authorize`, with names and three managers. One of them, "bot", may open questions. */
export function company(request) {
  const id = request.headers.get("x-user");
  const groups = ["mia", "max", "bot"].includes(id) ? ["managers"] : [];
  return { id, name: id.toUpperCase(), groups, canAsk: id === "bot" };
}

/** Stops the date, and gives the way to move it on. Timers keep real time. */
export function moveableClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  return (ms) => void vi.setSystemTime(Date.now() + ms);
}

export function serve(steps, agentOptions = {}, options = {}) {
  const model = strictModel(steps);
  const store = options.store ?? memoryStore();
  const agents = [agentWith(model, agentOptions)];
  const limits = { tickMs: null, closeMs: 50, ...options.limits };
  const server = createAgentServer({ basePath: "/api", agents, store, authorize, ...options, limits });
  onTestFinished(() => (vi.isFakeTimers() ? undefined : server.close()));

  const raw = (method, path, { body, user = "ann", headers = {} } = {}) =>
    server.fetch(
      new Request(`http://localhost/api${path}`, {
        method,
        headers: { ...(user && { "x-user": user }), ...headers },
        body: typeof body === "string" ? body : JSON.stringify(body),
      }),
    );
  const request = async (...args) => {
    const response = await raw(...args);
    return { status: response.status, body: await response.json().catch(() => undefined) };
  };
  const connect = (connectOptions = {}) =>
    remote({
      api: "http://localhost/api",
      fetch: (url, init) => server.fetch(new Request(url, init)),
      ...connectOptions,
    });
  return {
    server,
    store,
    model,
    raw,
    connect,
    request,
    get: (path, user?) => request("GET", path, { user }),
    post: (path, body?, user?) => request("POST", path, { body, user }),
    /** Sends over HTTP, and gives the pending questions once the run rests. Leaves nothing open. */
    async start(chatId = "c", userId = "ann") {
      await request("POST", `/chat/${encodeURIComponent(chatId)}/messages`, {
        body: { text: `About ${chatId}` },
        user: userId,
      });
      return (await this.settled(chatId, userId)).pending;
    },
    async settled(chatId = "c", userId = "ann") {
      const chat = server.chat({ userId, chatId });
      return chat.settled().finally(() => chat.close());
    },
  };
}

export function remote(options) {
  const chat = connectChat({ chatId: "c", headers: { "x-user": "ann" }, ...options });
  onTestFinished(() => chat.close());
  return chat;
}

export async function listen(listener) {
  const http = createServer(listener);
  await new Promise((resolve) => http.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void http.close().closeAllConnections());
  return { http, origin: `http://127.0.0.1:${http.address().port}` };
}

/** Reads a stream until its text holds `wanted`. */
export function reading(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  return {
    cancel: () => reader.cancel(),
    async until(wanted) {
      while (!text.includes(wanted)) {
        const chunk = await reader.read();
        if (chunk.done) throw new Error(`The stream ended without ${wanted}`);
        text += chunk.value;
      }
      return text;
    },
  };
}
