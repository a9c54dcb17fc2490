import type { User } from "../../protocol/types";
import { parseJson } from "../../json";
import { errorResponse } from "../http";
import type { Channel, ChannelEvent } from "../types";
import { isFromSlack, slackApi } from "./api";
import { keepDialogOpen, onClick, onSubmit, type Handling } from "./interactions";
import { Interaction, type Submission } from "./payload";
import { createPosts } from "./posts";

type Maybe<T> = T | null | undefined | Promise<T | null | undefined>;

export interface SlackOptions {
  /** A bot token with the `chat:write` scope. */
  token: string;
  signingSecret: string;
  /** The id of a channel, or of a Slack user for a direct message. A function may give nothing, to post nothing. It is asked again when a question escalates. */
  channel: string | ((event: ChannelEvent) => Maybe<string>);
  /** Who a Slack user is in your app, as `authorize` would say. With nothing, they cannot answer. */
  user: (slackUser: { id: string; teamId: string | undefined }) => Maybe<string | User>;
  /** The address of the question in your app, for a button that opens it. */
  link?: (event: ChannelEvent) => string | undefined;
  /** The `:name` of `POST /channels/:name`. @default "slack" */
  name?: string;
  /** @default "https://slack.com/api" */
  apiUrl?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** Slack waits three seconds. The rest is for the network. */
const ACKNOWLEDGE_MS = 2000;

/** Posts questions to Slack, takes answers from its buttons and dialogs, and leaves a receipt. */
export function slackChannel(options: SlackOptions): Channel {
  const {
    token,
    signingSecret,
    channel,
    user,
    link,
    name = "slack",
    apiUrl = "https://slack.com/api",
  } = options;
  for (const key of ["token", "signingSecret", "channel", "user"] as const) {
    if (!options[key]) {
      throw new TypeError(`slackChannel cannot work without "${key}". Pass it in the options.`);
    }
  }
  const api = slackApi(token, apiUrl, options.fetch);
  const channelFor = async (event: ChannelEvent) => (typeof channel === "string" ? channel : channel(event));

  return {
    name,
    ...createPosts(api, { channelFor, link }),

    async receive(request, context) {
      const body = new Uint8Array(await request.arrayBuffer());
      if (!(await isFromSlack(signingSecret, request.headers, body)))
        return errorResponse(
          401,
          "bad_signature",
          "The signature is wrong or over five minutes old, so nothing was answered. Check signingSecret and the clock.",
        );
      const payload = new URLSearchParams(new TextDecoder().decode(body)).get("payload");
      const { data } = Interaction.safeParse(parseJson(payload ?? ""));
      // Slack sends all of an app's interactions to one address, and shows an error for any that is not a 200.
      if (!data) return new Response();

      const handling: Handling = {
        api,
        context,
        async identify() {
          const found = await user({ id: data.user.id, teamId: data.user.team_id ?? data.team?.id });
          if (!found) return undefined;
          return typeof found === "string" ? { id: found } : found;
        },
      };
      if (data.type === "view_submission") return acknowledge(data, handling);
      context.waitUntil(onClick(data, handling));
      return new Response();
    },
  };
}

/** A dialog's errors can only go in the acknowledgement, so this waits for the result as long as it dares. */
async function acknowledge(submission: Submission, handling: Handling): Promise<Response> {
  const work = onSubmit(submission, handling);
  handling.context.waitUntil(work);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<object>((resolve) => {
    const message = "This is taking a while. If the message does not turn into a receipt, send it again.";
    timer = setTimeout(() => resolve(keepDialogOpen(submission, message)), ACKNOWLEDGE_MS);
  });
  const reply = await Promise.race([work.catch(() => keepDialogOpen(submission)), late]);
  clearTimeout(timer);
  return reply ? Response.json(reply) : new Response();
}
