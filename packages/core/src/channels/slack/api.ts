import { isRecord, parseJson } from "../../json";
import { deliveryError, isFinalStatus, post, type Fetch } from "../http";
import { hmac, isFresh, sameText, utf8 } from "../signing";

export type SlackApi = (
  method: string,
  body: object,
  signal?: AbortSignal,
) => Promise<Record<string, unknown>>;

const TIMEOUT_MS = 10_000;

/** Slack's errors that no wait will mend. Any other, and any new one, is worth another attempt. */
const FINAL_ERRORS = new Set([
  // The place or the message is gone, or closed to the app.
  "channel_not_found",
  "is_archived",
  "not_in_channel",
  "restricted_action",
  "restricted_action_read_only_channel",
  "restricted_action_thread_only_channel",
  "restricted_action_non_threadable_channel",
  "restricted_action_thread_locked",
  "cannot_reply_to_message",
  "message_not_found",
  "cant_update_message",
  "edit_window_closed",
  // The token will not do.
  "not_authed",
  "invalid_auth",
  "account_inactive",
  "token_revoked",
  "token_expired",
  "missing_scope",
  "no_permission",
  // The message itself is refused.
  "invalid_arguments",
  "invalid_blocks",
  "invalid_blocks_format",
  "msg_too_long",
  "msg_blocks_too_long",
  "no_text",
]);

/** Calls Slack's Web API. A failure rejects, with Slack's word for it as `code`. */
export function slackApi(token: string, apiUrl: string, send: Fetch | undefined): SlackApi {
  return async (method, body, signal = AbortSignal.timeout(TIMEOUT_MS)) => {
    const response = await post(send, `${apiUrl.replace(/\/$/, "")}/${method}`, {
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json; charset=utf-8" },
      body: JSON.stringify(body),
      signal,
    });
    // Slack reports most failures in a 200.
    const reply = parseJson(await response.text());
    if (response.ok && isRecord(reply) && reply.ok === true) return reply;
    const code = isRecord(reply) && typeof reply.error === "string" ? reply.error : `HTTP ${response.status}`;
    const isFinal = FINAL_ERRORS.has(code) || isFinalStatus(response.status);
    throw Object.assign(deliveryError(`Slack refused ${method}: ${code}.`, response, { isFinal }), { code });
  };
}

export async function isFromSlack(
  signingSecret: string,
  headers: Headers,
  body: Uint8Array,
): Promise<boolean> {
  const timestamp = headers.get("x-slack-request-timestamp") ?? "";
  if (!isFresh(timestamp)) return false;
  const digest = await hmac(utf8(signingSecret), `v0:${timestamp}:`, body);
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return sameText(`v0=${hex}`, headers.get("x-slack-signature") ?? "");
}
