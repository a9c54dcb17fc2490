import { labelsOf, questionText, receiptText } from "../../question/text/prompt";
import { deliveryError, errorResponse, isFinalStatus, post } from "../http";
import { utf8 } from "../signing";
import type { Channel, ChannelEvent } from "../types";
import { receiveDecision } from "./receive";
import { isSigned, readSecrets, signedHeaders } from "./signature";

export interface WebhookOptions {
  /** Where opened and closed questions are posted. */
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
  return {
    name,

    async deliver(event, { signal }) {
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
    },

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

async function payloadOf({ type, chatId, userId, question }: ChannelEvent) {
  const isOpened = type === "opened";
  const time = isOpened ? question.askedAt : (question.closedAt ?? Date.now());
  const shown = isOpened
    ? { text: await questionText(question), choices: labelsOf(question) }
    : { text: receiptText(question) };
  return {
    type: `question.${type}`,
    timestamp: new Date(time).toISOString(),
    data: { chatId, userId, question, ...shown },
  };
}
