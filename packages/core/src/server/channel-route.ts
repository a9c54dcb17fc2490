import { findAnswerable, refuseAnswer } from "../channels/answerable";
import type { Channel, ChannelContext } from "../channels/types";
import { AskbackError, report } from "../errors";
import { appOnlyNote } from "../question/text/prompt";
import { readBytes } from "./input";
import type { ServerLimits } from "./options";
import type { Service } from "./service";

/** Set by `toNodeListener` when the body's own bytes are gone, and it was written again from a parser's result. */
export const REBUILT_BODY_HEADER = "askback-rebuilt-body";

const PARSER_REMEDY =
  "A body parser such as express.json() or express.urlencoded() read this request first, so the bytes that its " +
  "signature covers are gone. Mount askback before the parser, or give the parser " +
  "{ verify: (request, _response, bytes) => { request.rawBody = bytes; } }.";

/** Serves `POST /channels/:name`. It gives `undefined` when no channel of that name takes requests. */
export function createChannelRoute(service: Service, channels: readonly Channel[], limits: ServerLimits) {
  const context: ChannelContext = {
    question: async (id, user) => (await service.question(user, id))?.question,
    async answer(id, value, user) {
      const found = await findAnswerable(context, id, user);
      if (!found.ok) return found;
      // A channel must not invite people to type a secret into it, whoever wrote that channel.
      const note = appOnlyNote(found.question);
      if (note) return refuseAnswer(found.question, note);
      return (await service.decide(user, id, { verb: "answer", value })).result;
    },
    decline: async (id, feedback, user) =>
      (await service.decide(user, id, { verb: "decline", feedback })).result,
    waitUntil: service.waitUntil,
  };
  let hasReportedParser = false;

  return async (name: string, request: Request): Promise<Response | undefined> => {
    service.checkOpen();
    const channel = channels.find((candidate) => candidate.name === name);
    if (!channel?.receive) return undefined;
    const { url, headers } = request;
    const body = await readBytes(request, limits);
    const response = await channel.receive(new Request(url, { method: "POST", headers, body }), context);
    if (response.status !== 401 || !headers.has(REBUILT_BODY_HEADER)) return response;

    // The channel would blame the secret. Slack shows nobody the response, so the log is told too, but only
    // once, since anyone can send such a request.
    const error = new AskbackError("body_already_parsed", PARSER_REMEDY);
    if (!hasReportedParser) report(error);
    hasReportedParser = true;
    throw error;
  };
}
