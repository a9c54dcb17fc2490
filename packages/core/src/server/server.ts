import { Eraser } from "../host/forget";
import { Host } from "../host/host";
import { createLocalChat } from "../host/local-chat";
import { logError } from "../host/reporter";
import { checkPositive, withDefaults } from "../limits";
import { isReserved } from "../log/reserved";
import type { AppContext } from "../protocol/agent";
import type { Complete, LocalChat } from "../protocol/types";
import type { AnswerTo, KindOf, Question, QuestionInput } from "../question/types";
import { checkAgents } from "../run/definition";
import { driverOf } from "../stores/types";
import {
  checkOptions,
  environment,
  SERVER_LIMITS,
  timeoutsFromEnvironment,
  type ServerOptions,
} from "./options";
import { forAskingCode, openOnce, readAsking, type OpenQuestionOptions } from "./questions";
import { errorResponse } from "./refusals";
import { createRoutes } from "./routes";
import { currentQuestion, Service } from "./service";

type Handler = (request: Request) => Promise<Response>;

// Not an interface, since an app that emits declarations could not name it.
type ServerChatOptions = {
  userId: string;
  chatId: string;
  /** The user's name, for `requestedBy`. */
  name?: string;
  groups?: string[];
  context?: AppContext;
  /** For the runs that this chat object starts, in place of their agents' own. `null` for no deadline. */
  askUserTimeoutMs?: number | null;
};

export interface AgentServer {
  fetch: Handler;
  /** `fetch` again, under the names that a Next.js route exports. */
  GET: Handler;
  POST: Handler;
  DELETE: Handler;
  OPTIONS: Handler;
  /** A user's chat, for code on the server. Close it when done. */
  chat(options: ServerChatOptions): Complete<LocalChat>;
  /** Stores a question that no process waits for. A user's `key` gives the same question again, as it is by then. */
  openQuestion<const Input extends QuestionInput>(
    options: OpenQuestionOptions<Input>,
  ): Promise<Question<KindOf<Input>, AnswerTo<Input>>>;
  /** Any user's question, pending or closed. One from `openQuestion` has the values of its secret fields. */
  getQuestion(id: string): Promise<Question | undefined>;
  /** Erases the chats last used before this time, in epoch milliseconds, in which nothing is pending, queued or running. */
  purge(options: { before: number }): Promise<{ chats: number }>;
  /** Cancels and erases all of a user's chats, and removes their grants. */
  eraseUser(id: string): Promise<{ chats: number }>;
  /** Serves deadlines, lapsed leases and deliveries that are due. Resumes `limits.resumedRuns` runs at a time, and resolves when each has ended or waits for a person. */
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
    formatError: options.formatError,
    tracer: options.tracer,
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
    chat({ userId, chatId, name, groups, context, askUserTimeoutMs }) {
      if (!userId || !chatId) {
        throw new TypeError("server.chat needs a userId and a chatId that are not blank.");
      }
      if (isReserved({ userId, chatId })) {
        throw new TypeError(
          "This chatId is askback's own. For a question with no agent, use server.getQuestion.",
        );
      }
      checkPositive("askUserTimeoutMs", askUserTimeoutMs);
      const user = { id: userId, name, groups, context };
      return createLocalChat({ host, chatId, user, askUserTimeoutMs, onUsed: service.keepAliveFor });
    },
    async openQuestion<Input extends QuestionInput>(options: OpenQuestionOptions<Input>) {
      const asking = await readAsking(options, limits);
      return service.forApp(asking.chat, async (session) => {
        const { question } = await openOnce(session, asking);
        return (await forAskingCode(session, question)) as Question<KindOf<Input>, AnswerTo<Input>>;
      });
    },
    async getQuestion(id) {
      service.checkOpen();
      const key = await service.locate(id);
      if (!key) return undefined;
      return service.forApp(key, async (session) => {
        const question = await currentQuestion(session, id);
        return question && forAskingCode(session, question);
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
      if (!service.isClosed) await host.ticker.tick();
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
  return host.ticker.keepTicking(tickMs);
}
