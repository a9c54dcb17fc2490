import { AskbackError } from "../errors";
import { callOnce } from "../functions";
import type { User } from "../protocol/types";
import { isStringList, isText } from "../question/values";
import type { ServerLimits, ServerOptions } from "./options";

export async function identify(request: Request, { authorize }: ServerOptions): Promise<User> {
  const identity = await authorize(request);
  const user = typeof identity === "string" ? { id: identity } : identity;
  if (user && typeof user !== "object")
    throw new TypeError(`authorize gave a ${typeof user}. Give the user's id as a string.`);
  if (!user || !user.id) throw new AskbackError("unauthorized", "No user is signed in: authorize gave none.");
  const { id, name, groups = [], agents, canAsk, context } = user;
  if (typeof id !== "string" || !isStringList(groups)) {
    throw new TypeError("authorize must give an id that is a string, and groups that are a list of strings.");
  }
  // Not `null` either, which could mean all of them or none.
  if (agents !== undefined && !isStringList(agents)) {
    throw new TypeError(
      "authorize must give agents as a list of their names, or leave them out to allow all.",
    );
  }
  // This may be an auth library's own user, whose `name` can be anything.
  return { id, name: isText(name) ? name : undefined, groups, agents, canAsk: canAsk === true, context };
}

/** A page elsewhere can make a browser send a write with its cookies; these headers it cannot set. */
export function checkOrigin({ headers, url }: Request, allowed: readonly string[]): void {
  const origin = headers.get("origin");
  const site = headers.get("sec-fetch-site");
  if (origin !== null && allowed.includes(origin)) return;
  // Browsers leave Sec-Fetch-Site out over plain HTTP, so there the hosts are compared.
  const hosts = [new URL(url).host, headers.get("host"), headers.get("x-forwarded-host")];
  const isOurs = site
    ? site === "same-origin" || site === "none"
    : origin === null || (URL.canParse(origin) && hosts.includes(new URL(origin).host));
  if (isOurs) return;
  const message = "A page on another origin may not write here. If it is yours, add it to allowedOrigins.";
  throw new AskbackError("forbidden_origin", message);
}

/** Counts for each user, in this process. */
export function createQuotas({ requestsPerMinute, streamsPerUser }: ServerLimits, now: () => number) {
  const streams = new Map<string, number>();
  const requests = new Map<string, number>();
  let minute = 0;
  return {
    countRequest({ id }: User): void {
      const thisMinute = Math.floor(now() / 60_000);
      if (thisMinute !== minute) requests.clear();
      minute = thisMinute;
      const count = (requests.get(id) ?? 0) + 1;
      requests.set(id, count);
      if (count <= requestsPerMinute) return;
      const message = `More than ${requestsPerMinute} requests in a minute (limits.requestsPerMinute). Try again shortly.`;
      throw new AskbackError("too_many_requests", message);
    },
    /** Returns the way to give the stream back. */
    takeStream({ id }: User): () => void {
      const count = streams.get(id) ?? 0;
      if (count >= streamsPerUser) {
        const message = `${streamsPerUser} streams are already open (limits.streamsPerUser). Close a tab.`;
        throw new AskbackError("too_many_streams", message);
      }
      streams.set(id, count + 1);
      return callOnce(() => {
        const left = (streams.get(id) ?? 1) - 1;
        if (left) streams.set(id, left);
        else streams.delete(id);
      });
    },
  };
}
