import { Hono, type Context } from "hono";
import { cors } from "hono/cors";
import { AskbackError } from "../errors";
import { retryRun, sendMessage, switchAgent } from "../host/actions";
import type { Session } from "../host/session";
import { randomId } from "../id";
import { isReserved } from "../log/reserved";
import * as verbs from "../log/verbs";
import { viewerOf } from "../protocol/access";
import { NOW_HEADER, SEQ_HEADER, statusOf } from "../protocol/http";
import type { User } from "../protocol/types";
import type { Schema } from "../question/schema";
import type { QuestionInput } from "../question/types";
import { createChannelRoute } from "./channel-route";
import { checkOrigin, createQuotas, identify } from "./guards";
import { readInboxPage } from "./inbox";
import { BODIES, checkId, readBody, readItemRange, readPage, readWhole } from "./input";
import type { ServerLimits, ServerOptions } from "./options";
import { openOnce, readAskingOverHttp } from "./questions";
import { errorResponse } from "./refusals";
import type { Service } from "./service";
import { stateResponse } from "./state-response";
import { liveEvents, storedEvents, STREAM_HEADERS } from "./stream";

interface Env {
  Variables: {
    user: User;
    /** A copy of the request whose body is still there to read, whatever `authorize` did with the original. */
    unread: Request;
  };
}

export function createRoutes(service: Service, options: ServerOptions, limits: ServerLimits): Hono<Env> {
  const { basePath, channels = [], allowedOrigins = [] } = options;
  const { store, now } = service.host.runtime;
  const quotas = createQuotas(limits, now);
  const root = new Hono<Env>({ strict: false });
  root.onError((error, c) => {
    const where = { userId: c.get("user")?.id, chatId: c.req.param("chatId") };
    return errorResponse(error, (fault) => service.report(fault, where));
  });
  root.notFound(({ req }) => {
    const message = `There is no route ${req.method} ${req.path.slice(0, 200)}. The routes are under "${basePath}".`;
    return errorResponse(new AskbackError("not_found", message));
  });
  const app = root.basePath(basePath.replace(/\/+$/, "") || "/");

  const param = (c: Context<Env>, name: string) => checkId(c.req.param(name) ?? "", limits);
  const keyOf = (c: Context<Env>) => {
    const key = { userId: c.var.user.id, chatId: param(c, "chatId") };
    if (isReserved(key)) throw new AskbackError("not_found", "This id is askback's own, and names no chat.");
    return key;
  };
  const bodyOf = <T>(c: Context<Env>, schema: Schema<T>) => readBody(c.var.unread, schema, limits);
  const write = (c: Context<Env>, status: 200 | 202, verb: (session: Session) => Promise<void>) =>
    service.withChat(keyOf(c), async (session) => {
      await verb(session);
      return c.json({ ok: true }, status, { [SEQ_HEADER]: String(session.log.state.seq) });
    });
  const decide = async (c: Context<Env>, decision: verbs.Decision) => {
    const { result, seq } = await service.decide(c.var.user, param(c, "id"), decision);
    if (seq !== undefined) c.header(SEQ_HEADER, String(seq));
    return c.json(result as object, statusOf(result));
  };

  // Before the guards below, which a channel's own signature stands in for.
  const receive = createChannelRoute(service, channels, limits);
  app.post("/channels/:name", async (c) => (await receive(c.req.param("name"), c.req.raw)) ?? c.notFound());

  if (allowedOrigins.length) {
    const exposeHeaders = [NOW_HEADER, SEQ_HEADER];
    app.use(cors({ origin: [...allowedOrigins], credentials: true, exposeHeaders, maxAge: 600 }));
  }
  // A preflight carries no credentials. With no CORS headers in this answer, the browser sends nothing more.
  app.options("*", (c) => c.body(null, 204, { allow: "GET, POST, DELETE, OPTIONS" }));
  app.use(async (c, next) => {
    const request = c.req.raw;
    service.checkOpen();
    if (c.req.method !== "GET") checkOrigin(request, allowedOrigins);
    // `new Request(request)` takes the body away. The original goes to `authorize`, since it may be a NextRequest.
    c.set("unread", request.body && !request.bodyUsed ? request.clone() : request);
    c.set("user", await identify(request, options));
    quotas.countRequest(c.var.user);
    await next();
    const { headers } = c.res;
    headers.set(NOW_HEADER, String(now()));
    headers.set("x-content-type-options", "nosniff");
    if (!headers.has("cache-control")) headers.set("cache-control", "no-store");
  });

  app.get("/chat/:chatId", async (c) => {
    const key = keyOf(c);
    const range = readItemRange(c.req.query());
    const { transcript, agent } = await service.transcript(c.var.user, key);
    const { pages, hasEarlier } = range ? await transcript.recent(range) : { pages: transcript.all() };
    const state = { ...transcript.state, agent, hasEarlier };
    return stateResponse(state, pages, viewerOf(c.var.user, key), (error) => service.report(error, key));
  });
  app.get("/chat/:chatId/events", async (c) => {
    const key = keyOf(c);
    const viewer = viewerOf(c.var.user, key);
    // An EventSource repeats its first URL, so the header is the later word.
    const after = readWhole(
      "Last-Event-ID or after",
      c.req.header("last-event-id") || c.req.query("after"),
      0,
    );
    // Nobody would ever read or cancel the body of a HEAD request.
    if (c.req.raw.method === "HEAD") return c.body(null, 200, STREAM_HEADERS);
    if (c.req.query("once") !== undefined) {
      await service.settleDue(c.var.user);
      return c.body(await storedEvents(store, key, viewer, after), 200, STREAM_HEADERS);
    }
    return service.withChat(key, async (session) => {
      await session.sync();
      const freeSlot = quotas.takeStream(c.var.user);
      const release = service.keepOpen(session);
      const onEnd = () => {
        freeSlot();
        release();
      };
      const stream = liveEvents(session, viewer, {
        after,
        request: c.req.raw,
        lifetimeMs: limits.streamMs,
        onEnd,
      });
      return c.body(stream, 200, STREAM_HEADERS);
    });
  });
  app.post("/chat/:chatId/messages", async (c) => {
    const { text, id, page, supersedes } = await bodyOf(c, BODIES.message);
    const message = {
      text,
      id: checkId(id ?? randomId(), limits),
      page,
      supersedes: supersedes ?? undefined,
    };
    return write(c, 202, (session) => sendMessage(session, c.var.user, message));
  });
  for (const verb of ["cancel", "pause", "resume"] as const) {
    app.post(`/chat/:chatId/${verb}`, (c) => write(c, 200, (session) => session.act(verbs[verb])));
  }
  app.post("/chat/:chatId/retry", (c) => write(c, 200, (session) => retryRun(session, c.var.user)));
  app.post("/chat/:chatId/agent", async (c) => {
    const { name } = await bodyOf(c, BODIES.agent);
    return write(c, 200, (session) => switchAgent(session, c.var.user, name));
  });
  app.post("/chat/:chatId/title", async (c) => {
    const { title } = await bodyOf(c, BODIES.title);
    return write(c, 200, (session) => session.act((tx) => verbs.rename(tx, title)));
  });
  app.delete("/chat/:chatId", async (c) => {
    await service.erase(c.var.user, keyOf(c));
    return c.body(null, 204);
  });

  app.post("/questions", async (c) => {
    const { user } = c.var;
    if (!user.canAsk) {
      throw new AskbackError("forbidden", "This user may not open questions: authorize did not give canAsk.");
    }
    const body = await bodyOf(c, BODIES.question);
    const options = {
      ...body,
      question: body.question as unknown as QuestionInput,
      userId: user.id,
      name: user.name ?? undefined,
    };
    const asking = await readAskingOverHttp(options, limits);
    const { question, isNew } = await service.withChat(asking.chat, (session) => openOnce(session, asking));
    return c.json({ question: viewerOf(user, asking.chat).question(question) as object }, isNew ? 201 : 200);
  });
  app.post("/questions/:id/withdraw", (c) => decide(c, { verb: "withdraw" }));
  app.post("/questions/:id/answer", async (c) => {
    const { answer, timeZone } = await bodyOf(c, BODIES.answer);
    return decide(c, { verb: "answer", value: answer, timeZone: timeZone ?? undefined });
  });
  for (const verb of ["decline", "extend"] as const) {
    app.post(`/questions/:id/${verb}`, async (c) => {
      const { feedback } = await bodyOf(c, BODIES.feedback);
      return decide(c, { verb, feedback: feedback ?? undefined });
    });
  }
  app.get("/questions/:id", async (c) => {
    const entry = await service.question(c.var.user, param(c, "id"));
    if (!entry) throw new AskbackError("not_found", "There is no such question, or it is not yours to see.");
    return c.json(entry as object);
  });
  app.get("/chats", async (c) => c.json(await service.chats(c.var.user, readPage(c.req.query()))));
  app.get("/inbox", async (c) =>
    c.json((await readInboxPage(service, c.var.user, readPage(c.req.query()))) as object),
  );

  app.get("/grants", async (c) => c.json({ grants: await service.grants(c.var.user) }));
  app.delete("/grants/:id", async (c) => {
    const wasRevoked = await service.revokeGrant(c.var.user, param(c, "id"));
    if (!wasRevoked) throw new AskbackError("not_found", "There is no such grant, or it is not yours.");
    return c.body(null, 204);
  });

  return root;
}
