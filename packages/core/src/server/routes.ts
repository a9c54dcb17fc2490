import { Hono, type Context } from "hono";
import { cors } from "hono/cors";
import { AskbackError } from "../errors";
import { sendMessage, switchAgent } from "../host/actions";
import type { Session } from "../host/session";
import { randomId } from "../id";
import * as verbs from "../log/verbs";
import { viewerOf } from "../protocol/access";
import { NOW_HEADER, SEQ_HEADER, statusOf } from "../protocol/http";
import type { User } from "../protocol/types";
import { checkOrigin, createQuotas, identify } from "./guards";
import { BODIES, checkId, readBody, readBytes, readPage, readWhole } from "./input";
import type { ServerLimits, ServerOptions } from "./options";
import { errorResponse } from "./refusals";
import type { Service } from "./service";
import { eventStream, readFrames, STREAM_HEADERS } from "./stream";

type Env = { Variables: { user: User } };

export function createRoutes(service: Service, options: ServerOptions, limits: ServerLimits): Hono<Env> {
  const { basePath, channels = [], allowedOrigins = [] } = options;
  const { store, agents } = service.host.runtime;
  const quotas = createQuotas(limits);
  const root = new Hono<Env>({ strict: false });
  root.onError(errorResponse);
  root.notFound(({ req }) => {
    const message = `There is no route ${req.method} ${req.path.slice(0, 200)}. The routes are under "${basePath}".`;
    return errorResponse(new AskbackError("not_found", message));
  });
  const app = root.basePath(basePath.replace(/\/+$/, "") || "/");

  const param = (c: Context<Env>, name: string) => checkId(c.req.param(name) ?? "", limits);
  const keyOf = (c: Context<Env>) => ({ userId: c.var.user.id, chatId: param(c, "chatId") });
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
  app.post("/channels/:name", async (c) => {
    service.checkOpen();
    const channel = channels.find(({ name }) => name === c.req.param("name"));
    if (!channel?.receive) return c.notFound();
    const { url, headers } = c.req.raw;
    const body = await readBytes(c.req.raw, limits);
    return channel.receive(new Request(url, { method: "POST", headers, body }), {
      question: async (id, user) => (await service.question(user, id))?.question,
      answer: async (id, value, user) => (await service.decide(user, id, { verb: "answer", value })).result,
      decline: async (id, feedback, user) =>
        (await service.decide(user, id, { verb: "decline", feedback })).result,
      waitUntil: service.waitUntil,
    });
  });

  if (allowedOrigins.length) {
    const exposeHeaders = [NOW_HEADER, SEQ_HEADER];
    app.use(cors({ origin: [...allowedOrigins], credentials: true, exposeHeaders, maxAge: 600 }));
  }
  app.use(async (c, next) => {
    service.checkOpen();
    if (c.req.method !== "GET") checkOrigin(c.req.raw, allowedOrigins);
    c.set("user", await identify(c.req.raw, options));
    quotas.countRequest(c.var.user);
    await next();
    const { headers } = c.res;
    headers.set(NOW_HEADER, String(Date.now()));
    headers.set("x-content-type-options", "nosniff");
    if (!headers.has("cache-control")) headers.set("cache-control", "no-store");
  });

  app.get("/chat/:chatId", (c) =>
    service.withChat(keyOf(c), async (session) => {
      await session.sync();
      return c.json(viewerOf(c.var.user, session.log.key).state(session.log.state) as object);
    }),
  );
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
      return c.body((await readFrames(store, key, viewer, after)).text, 200, STREAM_HEADERS);
    }
    return service.withChat(key, async (session) => {
      await session.sync();
      const ending = { signal: c.req.raw.signal, onEnd: quotas.takeStream(c.var.user) };
      return c.body(eventStream(session, viewer, after, ending), 200, STREAM_HEADERS);
    });
  });
  app.post("/chat/:chatId/messages", async (c) => {
    const { text, id, page, supersedes } = await readBody(c.req.raw, BODIES.message, limits);
    const message = {
      text,
      id: checkId(id ?? randomId(), limits),
      page,
      supersedes: supersedes ?? undefined,
    };
    return write(c, 202, (session) => sendMessage(session, c.var.user, message));
  });
  for (const verb of ["cancel", "pause", "resume", "retry"] as const) {
    app.post(`/chat/:chatId/${verb}`, (c) => write(c, 200, (session) => session.act(verbs[verb])));
  }
  app.post("/chat/:chatId/agent", async (c) => {
    const { name } = await readBody(c.req.raw, BODIES.agent, limits);
    return write(c, 200, (session) => switchAgent(session, name));
  });
  app.delete("/chat/:chatId", async (c) => {
    await service.withChat(keyOf(c), (session) =>
      session.act((tx) => verbs.erase(tx, agents[0]?.name ?? "")),
    );
    return c.body(null, 204);
  });

  app.post("/questions/:id/answer", async (c) => {
    const { answer, timeZone } = await readBody(c.req.raw, BODIES.answer, limits);
    const decision = { verb: "answer", value: answer, timeZone: timeZone ?? undefined } as const;
    return decide(c, decision);
  });
  for (const verb of ["decline", "extend"] as const) {
    app.post(`/questions/:id/${verb}`, async (c) => {
      const { feedback } = await readBody(c.req.raw, BODIES.feedback, limits);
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
    c.json((await service.inbox(c.var.user, readPage(c.req.query()))) as object),
  );

  return root;
}
