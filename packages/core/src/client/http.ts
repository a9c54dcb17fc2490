import { NOW_HEADER, SEQ_HEADER } from "../protocol/http";
import type { RemoteOptions } from "../protocol/types";
import type { QuestionChange } from "../question/state";
import type { AnswerResult, Question } from "../question/types";

export interface HttpError extends Error {
  status: number;
  code: string;
}

/** The wire between a browser and `createAgentServer`. */
export function createHttp({ api, headers, fetch: send = (url, init) => fetch(url, init) }: RemoteOptions) {
  /** How far this clock is ahead of the server's. */
  let skew = 0;

  async function request(path: string, init: RequestInit = {}): Promise<Response> {
    const all = new Headers(typeof headers === "function" ? await headers() : headers);
    if (init.body) all.set("content-type", "application/json");
    const sentAt = Date.now();
    const response = await send(api.replace(/\/+$/, "") + path, { ...init, headers: all });
    // The server read its clock between these two readings of ours; any skew that allows that is kept.
    const now = Number(response.headers.get(NOW_HEADER));
    const [least, most] = [sentAt - now, Date.now() - now];
    if (now && (skew < least - 250 || skew > most + 250)) skew = most;
    return response;
  }

  async function read<T>(response: Response): Promise<T> {
    const { ok, status } = response;
    type Body = { error?: { code?: string; message?: string }; ok?: boolean };
    const body = (await response.json().catch(() => undefined)) as Body | undefined;
    if (body && (ok || body.ok === false)) return body as T;
    const {
      code = "http_error",
      message = `The server gave status ${status} and no askback reply. Check that api is its basePath.`,
    } = body?.error ?? {};
    throw Object.assign(new Error(message), { status, code });
  }

  /** Moves a server's times into this clock. */
  function localize<T extends Question | QuestionChange | { at: number }>(value: T): T {
    const moved: Record<string, unknown> = { ...value };
    for (const key of ["at", "askedAt", "expiresAt", "closedAt"]) {
      const time = moved[key];
      if (typeof time === "number") moved[key] = time + skew;
    }
    return moved as T;
  }

  const post = (path: string, body?: object) => request(path, { method: "POST", body: JSON.stringify(body) });

  return {
    request,
    read,
    localize,
    post,
    get: async <T>(path: string, signal?: AbortSignal) => read<T>(await request(path, { signal })),
    /** A refusal is news, not an error. `onSeq` gets the position at which the chat shows the result. */
    async decide(
      id: string,
      verb: "answer" | "decline" | "extend",
      body?: object,
      onSeq?: (seq: number) => void,
    ): Promise<AnswerResult> {
      const response = await post(`/questions/${encodeURIComponent(id)}/${verb}`, body);
      const result = await read<AnswerResult>(response);
      onSeq?.(Number(response.headers.get(SEQ_HEADER)));
      return result.question ? { ...result, question: localize(result.question) } : result;
    },
  };
}

export type Http = ReturnType<typeof createHttp>;
