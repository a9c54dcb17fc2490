import { isRecord } from "../json";
import { NOW_HEADER, SEQ_HEADER } from "../protocol/http";
import type { Item, RemoteOptions } from "../protocol/types";
import type { QuestionChange } from "../question/state";
import type { AnswerResult, Question } from "../question/types";

export interface HttpError extends Error {
  status: number;
  code: string;
}

export type DecisionVerb = "answer" | "decline" | "extend" | "withdraw";

/** The estimate of the clocks' difference is kept while it is off by less than this, so that times hold still. */
const SKEW_TOLERANCE_MS = 250;

/** A form's answer may hold a time of day, which means little without the zone that it was typed in. */
export function answerBody(answer: unknown) {
  if (!isRecord(answer)) return { answer };
  return { answer, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone };
}

/** The position at which the chat shows what a request did. */
export const seqOf = (response: Response) => Number(response.headers.get(SEQ_HEADER));

/** The error for a response that is not what was asked for, in the server's words where it gave any. */
export function httpError({ status }: Response, given?: { code?: string; message?: string }): HttpError {
  const message =
    given?.message ??
    `The server gave status ${status} and no askback reply. Check that api is its basePath, and that no sign-in page stands in for it.`;
  return Object.assign(new Error(message), { status, code: given?.code ?? "http_error" });
}

/** The wire between a browser and `createAgentServer`. */
export function createHttp({ api, headers, fetch: send = (url, init) => fetch(url, init) }: RemoteOptions) {
  /** How far this clock is ahead of the server's. */
  let skew = 0;

  /** The server read its clock at some moment between the request's start and now. */
  function updateSkew(sentAt: number, serverNow: number) {
    const least = sentAt - serverNow;
    const most = Date.now() - serverNow;
    if (skew < least - SKEW_TOLERANCE_MS || skew > most + SKEW_TOLERANCE_MS) skew = most;
  }

  async function request(path: string, init: RequestInit = {}): Promise<Response> {
    const allHeaders = new Headers(typeof headers === "function" ? await headers() : headers);
    if (init.body) allHeaders.set("content-type", "application/json");
    const sentAt = Date.now();
    const response = await send(api.replace(/\/+$/, "") + path, { ...init, headers: allHeaders });
    const serverNow = Number(response.headers.get(NOW_HEADER));
    if (serverNow) updateSkew(sentAt, serverNow);
    return response;
  }

  /** Throws for anything but a success, or a refused decision (`ok: false`). */
  async function read<T>(response: Response): Promise<T> {
    type Body = { error?: { code?: string; message?: string }; ok?: boolean };
    const body = (await response.json().catch(() => undefined)) as Body | undefined;
    if (body && (response.ok || body.ok === false)) return body as T;
    throw httpError(response, body?.error);
  }

  /** Moves a server's times into this clock. */
  function localize<T extends Question | QuestionChange | { at: number }>(value: T): T {
    const moved: Record<string, unknown> = { ...value };
    for (const key of ["at", "askedAt", "expiresAt", "closedAt", "remindedAt", "escalatedAt"]) {
      const time = moved[key];
      if (typeof time === "number") moved[key] = time + skew;
    }
    return moved as T;
  }

  function localizeItem(item: Item): Item {
    if (item.type === "question") return { ...item, question: localize(item.question) };
    return item.type === "message" ? localize(item) : item;
  }

  const post = (path: string, body?: object) => request(path, { method: "POST", body: JSON.stringify(body) });

  return {
    request,
    read,
    localize,
    localizeItem,
    post,
    get: async <T>(path: string, signal?: AbortSignal) => read<T>(await request(path, { signal })),
    /** A refusal is a result, not an error. */
    async decide(
      id: string,
      verb: DecisionVerb,
      body?: object,
    ): Promise<{ result: AnswerResult; seq: number }> {
      const response = await post(`/questions/${encodeURIComponent(id)}/${verb}`, body);
      const result = await read<AnswerResult>(response);
      return {
        result: result.question ? { ...result, question: localize(result.question) } : result,
        seq: seqOf(response),
      };
    },
  };
}

export type Http = ReturnType<typeof createHttp>;
