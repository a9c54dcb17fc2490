import { isRecord, type Json } from "../../json";
import { awaitedText } from "../../question/text/people";
import type { ChannelEvent, ChannelUpdate } from "../types";
import type { SlackApi } from "./api";
import { messageFor, retiredMessageFor } from "./message";
import { clip } from "./text";

/** Where a question's message is. This is the channel's `ref`, so it is stored. */
type Posted = {
  channel: string;
  ts: string;
  /** It was posted for those whom the question was escalated to. */
  escalated?: boolean;
};

interface Places {
  /** Where to post the question, if anywhere. */
  channelFor(event: ChannelEvent): Promise<string | null | undefined>;
  link?: (event: ChannelEvent) => string | undefined;
}

/** An unfurled link would have Slack fetch an address that a model chose. */
const INERT = { parse: "none", mrkdwn: false, unfurl_links: false, unfurl_media: false };

const postedOf = (ref: Json | undefined) => (isRecord(ref) ? (ref as Posted) : undefined);

/** Keeps one message in Slack in step with each question. */
export function createPosts(api: SlackApi, { channelFor, link }: Places) {
  async function post(event: ChannelEvent, signal: AbortSignal): Promise<Posted | undefined> {
    const to = await channelFor(event);
    if (!to) return undefined;
    const message = await messageFor(event.question, link?.(event));
    const reply = await api("chat.postMessage", { channel: to, ...INERT, ...message }, signal);
    // A direct message is updated by the id of its conversation, not of its user.
    const posted = { channel: String(reply.channel), ts: String(reply.ts) };
    return event.question.escalatedAt === undefined ? posted : { ...posted, escalated: true };
  }

  async function rewrite({ channel, ts }: Posted, message: object, signal: AbortSignal): Promise<void> {
    try {
      await api("chat.update", { channel, ts, parse: "none", ...message }, signal);
    } catch (error) {
      // Someone deleted the message, and no retry will bring it back.
      if ((error as { code?: unknown }).code !== "message_not_found") throw error;
    }
  }

  async function remind({ channel, ts }: Posted, { question }: ChannelEvent, signal: AbortSignal) {
    const text = [`Reminder: ${clip(question.text, 200)}`, clip(awaitedText(question), 300)]
      .join("\n")
      .trim();
    // A reply alone would notify only those who follow the thread.
    await api("chat.postMessage", { channel, thread_ts: ts, reply_broadcast: true, ...INERT, text }, signal);
  }

  async function escalate(first: Posted | undefined, event: ChannelEvent, signal: AbortSignal) {
    // First, since it does no harm to repeat, while a second post would.
    if (first) {
      await rewrite(first, await retiredMessageFor(event.question), signal).catch((error: unknown) => {
        // An archived channel must not keep the question from its new assignee.
        if ((error as { retryable?: unknown }).retryable !== false) throw error;
      });
    }
    // `null` forgets the first message, whose readers are no longer to hear of the question.
    return (await post(event, signal)) ?? null;
  }

  return {
    async deliver(event: ChannelEvent, { signal }: { signal: AbortSignal }): Promise<Json | void> {
      if (event.type === "opened") return post(event, signal);
      const posted = postedOf(event.ref);
      if (posted) await rewrite(posted, await messageFor(event.question), signal);
    },

    async update(update: ChannelUpdate, { signal }: { signal: AbortSignal }): Promise<Json | void> {
      const { id, type, chatId, userId, question, ref } = update;
      // The receipt is next in line.
      if (question.status !== "pending") return;
      // The app's `channel` and `link` know one way for a question to arrive.
      const event: ChannelEvent = { id, type: "opened", chatId, userId, question };
      const posted = postedOf(ref);
      const isLeftBehind = question.escalatedAt !== undefined && !posted?.escalated;

      if (type === "escalation") return isLeftBehind ? escalate(posted, event, signal) : undefined;
      if (!posted || isLeftBehind) return;
      if (type === "reminder") await remind(posted, event, signal);
      else await rewrite(posted, await messageFor(question, link?.(event)), signal);
    },
  };
}
