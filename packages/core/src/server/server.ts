import { Host } from "../host/host";
import { createLocalChat } from "../host/local-chat";
import { logError } from "../host/reporter";
import type { Session } from "../host/session";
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
  const stopTicking = keepTicking(host, limits.tickMs);
  let closing: Promise<void> | undefined;

  const onUsed = (session: Session) => {
    try {
      if (session.isAtWork) options.waitUntil?.(session.untilIdle());
    } catch {
      // Next's `after` throws outside a request, where there is no response to outlive.
    }
  };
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
      return createLocalChat({ host, chatId, user: { id: userId, groups, context }, onUsed });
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
