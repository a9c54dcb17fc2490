export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** In the shape of the server's own errors. */
export function errorResponse(status: number, code: string, message: string): Response {
  return Response.json({ error: { code, message } }, { status });
}

/** Node's own message is only "fetch failed". The rest of the address stays out, since it may hold a secret. */
export async function post(send: Fetch | undefined, url: string, init: RequestInit): Promise<Response> {
  try {
    return await (send ?? fetch)(url, { method: "POST", ...init });
  } catch (cause) {
    const { code } = Object((cause as Error | undefined)?.cause) as { code?: unknown };
    throw new Error(`Could not reach ${new URL(url).host}${code ? ` (${code})` : ""}.`, { cause });
  }
}

/**
 * Client errors that pass: a gateway gives 401, 403 and 404 while a deploy or a change of secret is under way, and
 * the rest ask for patience.
 */
const PASSING_CLIENT_ERRORS = [401, 403, 404, 408, 409, 421, 423, 425, 429];

/** Whether the same request would be refused again, however long we waited. */
export function isFinalStatus(status: number): boolean {
  return status >= 400 && status < 500 && !PASSING_CLIENT_ERRORS.includes(status);
}

/** An error for the outbox, which gives up or else waits at least as long as the receiver's `Retry-After`. */
export function deliveryError(message: string, response: Response, { isFinal }: { isFinal: boolean }): Error {
  const error = new Error(message);
  if (isFinal) return Object.assign(error, { retryable: false });
  // The header holds either seconds or a date.
  const header = response.headers.get("retry-after") ?? "";
  const retryAfterMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return retryAfterMs > 0 ? Object.assign(error, { retryAfterMs }) : error;
}
