import { AskbackError, report } from "../errors";
import { isDamagedLog } from "../stores/errors";

const STATUS: Record<string, number> = {
  bad_request: 400,
  unauthorized: 401,
  body_already_parsed: 401,
  forbidden: 403,
  forbidden_origin: 403,
  not_found: 404,
  key_reused: 409,
  secret_pending: 409,
  too_large: 413,
  unknown_agent: 422,
  too_many_queued: 429,
  too_many_requests: 429,
  too_many_streams: 429,
  closed: 503,
};

/** In seconds. Requests are counted by the clock's minute. */
const retryAfter = (code: string) => (code === "too_many_requests" ? 60 - new Date().getUTCSeconds() : 1);

function reply(status: number, code: string, message: string): Response {
  const isTemporary = status === 429 || status === 503;
  const headers = isTemporary ? { "retry-after": String(retryAfter(code)) } : undefined;
  return Response.json({ error: { code, message } }, { status, headers });
}

/** Only our own refusals are spelled out: any other error may hold a path, a query or a secret. */
export function errorResponse(error: unknown, log = report): Response {
  if (error instanceof AskbackError) {
    const status = STATUS[error.code];
    if (status) return reply(status, error.code, error.message);
  }
  log(error);
  if (isDamagedLog(error)) {
    return reply(
      500,
      "chat_damaged",
      "This chat's stored data is damaged, so it cannot be read. It can be deleted.",
    );
  }
  if (error instanceof AskbackError && error.code === "store_failed") {
    return reply(503, error.code, "The store failed, so this may not have been recorded. Try again.");
  }
  return reply(500, "internal", "The server failed. Its log says why.");
}
