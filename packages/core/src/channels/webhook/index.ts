import { gateLabels, questionText, receiptText } from "../../question/text/prompt";
import type { Question } from "../../question/types";
import { deliveryError, post, refusal } from "../http";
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
      const body = JSON.stringify(payloadOf(event));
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
      if (!response.ok) throw deliveryError(`Its receiver answered ${response.status}.`, response);
    },

    async receive(request, context) {
      const body = new Uint8Array(await request.arrayBuffer());
      if (await isSigned(keys, request.headers, body))
        return receiveDecision(new TextDecoder().decode(body), context);
      return refusal(
        401,
        "bad_signature",
        "The signature is wrong or over five minutes old, so nothing was answered. Check the secret and the clock.",
      );
    },
  };
}

function payloadOf({ type, chatId, userId, question }: ChannelEvent) {
  const opened = type === "opened";
  return {
    type: `question.${type}`,
    timestamp: new Date(opened ? question.askedAt : (question.closedAt ?? Date.now())).toISOString(),
    data: {
      chatId,
      userId,
      question,
      ...(opened
        ? { text: questionText(question), choices: labelsOf(question) }
        : { text: receiptText(question) }),
    },
  };
}

function labelsOf(question: Question): string[] {
  if (question.kind === "form") return [];
  return question.kind === "ask" ? question.choices.map(({ label }) => label) : gateLabels(question);
}
