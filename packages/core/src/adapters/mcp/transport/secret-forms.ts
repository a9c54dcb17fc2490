import { isRecord } from "../../../json";
import { readFormSchema } from "../../../question/form-schema";
import { secretRefusal } from "../../secrets";
import type { JsonRpcMessage, Transport } from "./types";

const INVALID_PARAMS = -32602;

/**
 * Refuses a form that asks for a secret, in words that say so. Returns the way to stop.
 *
 * Such a form never reaches the elicitation handler: the SDK refuses it first, with pages of schema errors that
 * tell neither the server's author nor the model what is wrong.
 */
export function refuseSecretForms(transport: Transport, onRefused: (reason: string) => void): () => void {
  const { onmessage } = transport;

  transport.onmessage = (message, extra) => {
    const reason = requestsIn(message).map(refusalOf).find(Boolean);
    if (!reason) return onmessage?.(message, extra);

    onRefused(reason);
    const refusal = { jsonrpc: "2.0", id: message.id, error: { code: INVALID_PARAMS, message: reason } };
    const isReply = message.method === undefined;
    // A reply cannot be answered, so its call fails instead.
    if (isReply) onmessage?.(refusal, extra);
    // The transport reports its own failures to `onerror`.
    else transport.send(refusal).catch(() => {});
  };

  return () => {
    transport.onmessage = onmessage;
  };
}

/** A question is a request of its own or, from protocol 2026-07-28 on, part of a call's reply. */
function requestsIn(message: JsonRpcMessage): unknown[] {
  const inputRequests = message.result?.inputRequests;
  return isRecord(inputRequests) ? Object.values(inputRequests) : [message];
}

function refusalOf(request: unknown): string | undefined {
  if (!isRecord(request) || request.method !== "elicitation/create" || !isRecord(request.params)) return;
  try {
    return secretRefusal(readFormSchema(request.params.requestedSchema));
  } catch {
    // Not a form that could be shown, so the SDK or the handler deals with it.
    return undefined;
  }
}
