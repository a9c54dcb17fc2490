import { Eraser } from "../host/forget";
import { Host } from "../host/host";
import { createLocalChat } from "../host/local-chat";
import { logError } from "../host/reporter";
import { withDefaults } from "../limits";
import type { LocalChat } from "../protocol/types";
import { checkAgents } from "../run/definition";
import { driverOf } from "../stores/types";
import {
  checkOptions,
  environment,
  SERVER_LIMITS,
  timeoutsFromEnvironment,
  type ServerOptions,
} from "./options";
import { errorResponse } from "./refusals";
import { createRoutes } from "./routes";
import { Service } from "./service";

type Handler = (request: Request) => Promise<Response>;

export interface AgentServer {
  fetch: Handler;
  /** `fetch` again, under the names that a Next.js route exports. */
  GET: Handler;
  POST: Handler;
  DELETE: Handler;
  OPTIONS: Handler;
  /** A user's chat, for code on the server. Close it when done. */
  chat(options: { userId: string; chatId: string; groups?: string[]; context?: unknown }): LocalChat;
  /** Erases the chats last used before this time, in epoch milliseconds, in which nothing is pending, queued or running. */
  purge(options: { before: number }): Promise<{ chats: number }>;
  /** Cancels and erases all of a user's chats, and removes their grants. */
  eraseUser(id: string): Promise<{ chats: number }>;
  /** Serves deadlines, lapsed leases and deliveries that are due. Resolves when each run that it resumed has ended or waits for a person. */
  tick(): Promise<void>;
  /** Lets running tools finish, hands every run over and ends the streams. Later requests get 503. */
  close(): Promise<void>;
}

export function createAgentServer(options: ServerOptions): AgentServer {
  checkOptions(options);
  const limits = withDefaults(SERVER_LIMITS, options.limits);
  const store = driverOf(options.store);
  const host = new Host({
    store,
    limits,
    agents: checkAgents("The server", options.agents),
    channels: [...(options.channels ?? [])],
    timeouts: timeoutsFromEnvironment(),
    secretKey: options.secretKey,
    onError: options.onError ?? logError,
  });
  const service = new Service(host, options.waitUntil);
  const routes = createRoutes(service, options, limits);
  const eraser = new Eraser(host, service.forApp);
  const stopTicking = keepTicking(host, limits.tickMs);
  let closing: Promise<void> | undefined;

  const fetch: Handler = async (request) => {
    try {
      return await routes.fetch(request);
    } catch (thrown) {
      // Hono's own handler takes only instances of Error.
      return errorResponse(thrown);
    }
  };
  return {
    fetch,
    GET: fetch,
    POST: fetch,
    DELETE: fetch,
    OPTIONS: fetch,
    chat({ userId, chatId, groups, context }) {
      if (!userId || !chatId)
        throw new TypeError("server.chat needs a userId and a chatId that are not blank.");
      return createLocalChat({
        host,
        chatId,
        user: { id: userId, groups, context },
        onUsed: service.keepAliveFor,
      });
    },
    async purge(options) {
      const before = checkBefore(options?.before);
      service.checkOpen();
      return { chats: await eraser.purge(before) };
    },
    async eraseUser(id) {
      if (typeof id !== "string" || !id)
        throw new TypeError("server.eraseUser needs a user's id, so nothing was erased.");
      service.checkOpen();
      return { chats: await eraser.eraseUser(id) };
    },
    async tick() {
      if (!service.isClosed) await Promise.all(await host.serveDue());
    },
    close() {
      service.isClosed = true;
      stopTicking();
      closing ??= host.close().then(() => store.release());
      return closing;
    },
  };
}

function checkBefore(before: unknown): number {
  if (typeof before === "number" && Number.isFinite(before)) return before;
  throw new TypeError(
    "server.purge needs { before }, a time in epoch milliseconds such as date.getTime(), so nothing was erased.",
  );
}

function keepTicking(host: Host, tickMs: number | null): () => void {
  // `next build` loads every route, and must not run the agents of whatever store it finds.
  if (tickMs === null || environment("NEXT_PHASE") === "phase-production-build") return () => {};
  let serving = false;
  let failing = false;
  const timer = setInterval(async () => {
    if (serving) return;
    serving = true;
    try {
      await host.serveDue();
      failing = false;
    } catch (error) {
      // Once for an outage, not once a second.
      if (!failing) host.runtime.report(error, { source: "store" });
      failing = true;
    }
    serving = false;
  }, tickMs);
  timer.unref?.();
  return () => clearInterval(timer);
}
