import { labelsOf, questionText, receiptText } from "../../question/text/prompt";
import { deliveryError, errorResponse, isFinalStatus, post } from "../http";
import { utf8 } from "../signing";
import type { Channel, ChannelEvent, ChannelUpdate } from "../types";
import { receiveDecision } from "./receive";
import { isSigned, readSecrets, signedHeaders } from "./signature";

type Event = ChannelEvent | ChannelUpdate;

export interface WebhookOptions {
  /** Where questions, and what becomes of them, are posted. */
  url: string;
  /** `whsec_` and then base64. While you change it, give the old and the new: each signs, and each is accepted. */
  secret: string | string[];
  /** The `:name` of `POST /channels/:name`. @default "webhook" */
  name?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** Posts questions and takes answers, both signed to the Standard Webhooks spec. */
export function webhookChannel({ url, secret, name = "webhook", fetch: send }: WebhookOptions): Channel {
  if (!URL.canParse(url) || !/^https?:$/.test(new URL(url).protocol))
    throw new TypeError("webhookChannel has nowhere to post: url must be a full http or https URL.");
  const keys = readSecrets(secret);

  async function deliver(event: Event, { signal }: { signal: AbortSignal }) {
    const body = JSON.stringify(await payloadOf(event));
    // The spec joins the signed parts with full stops, so an id must hold none.
    const id = event.id.replaceAll(".", "_");
    const headers = { "content-type": "application/json", ...(await signedHeaders(keys, id, utf8(body))) };
    // A redirect would take the question to a host that the app never named.
    const response = await post(send, url, {
      headers,
      body,
      signal,
      redirect: "manual",
    });
    await response.body?.cancel();
    if (response.ok) return;
    const { status } = response;
    throw deliveryError(`Its receiver answered ${status}.`, response, { isFinal: isFinalStatus(status) });
  }

  return {
    name,
    deliver,
    update: deliver,

    async receive(request, context) {
      const body = new Uint8Array(await request.arrayBuffer());
      if (await isSigned(keys, request.headers, body))
        return receiveDecision(new TextDecoder().decode(body), context);
      return errorResponse(
        401,
        "bad_signature",
        "The signature is wrong or over five minutes old, so nothing was answered. Check the secret and the clock.",
      );
    },
  };
}

async function payloadOf(event: Event) {
  const { type, chatId, userId, question } = event;
  const { voter, previousAssignee } = event as Partial<ChannelUpdate>;
  const times = {
    opened: question.askedAt,
    vote: voter?.at,
    reminder: question.remindedAt,
    escalation: question.escalatedAt,
    closed: question.closedAt,
  };
  const shown =
    type === "closed"
      ? { text: receiptText(question) }
      : { text: await questionText(question), choices: labelsOf(question) };
  return {
    type: `question.${type}`,
    timestamp: new Date(times[type] ?? Date.now()).toISOString(),
    data: { chatId, userId, question, ...shown, voter, previousAssignee },
  };
}
