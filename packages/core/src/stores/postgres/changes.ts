import { randomId } from "../../id";
import { parseJson } from "../../json";
import type { ChatKey } from "../../protocol/types";
import { keyColumns, keyOf, type KeyRow } from "../rows";
import type { Watchers } from "../watchers";
import { clientBeside, type Client, type Database, type Pool } from "./pool";
import { isChat } from "./tables";

export const POLL_MS = 250;
/** While notifications arrive, this many polls in a row leave the database alone. */
const POLLS_BETWEEN_PROBES = 20;
const MAX_PAYLOAD_BYTES = 7999;

/** A key too long for a notification is left out, and found by the next poll. */
export function payloadFor({ userId, chatId }: ChatKey, rev: number) {
  const payload = JSON.stringify([userId, chatId, rev]);
  return Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES ? "" : payload;
}

/**
 * Learns of other instances' writes. Behind a transaction pooler LISTEN succeeds and then hears nothing, so
 * notifications are trusted only while a probe that this instance sends to itself comes back.
 */
export function followChanges(pool: Pool, { query, tables, channel }: Database, watchers: Watchers) {
  const probe = randomId();
  let client: Client | undefined;
  let isListening = false;
  let probeCameBack = false;
  let pollsUntilProbe = 0;

  function onNotification(payload = "") {
    if (payload === probe) probeCameBack = true;
    const change = parseJson(payload);
    if (!Array.isArray(change)) return;
    const [userId, chatId, rev] = change as [string, string, number];
    watchers.notify({ userId, chatId }, rev);
  }

  function stop() {
    client?.end().catch(() => {});
    client = undefined;
    isListening = false;
    probeCameBack = false;
  }

  async function listen() {
    const listener = clientBeside(pool);
    if (!listener) return;
    client = listener;
    const isCurrent = () => client === listener;
    const onLost = () => {
      if (isCurrent()) stop();
    };
    listener.on("error", onLost);
    listener.on("end", onLost);
    listener.on("notification", ({ payload }) => {
      if (isCurrent()) onNotification(payload);
    });
    try {
      await listener.connect();
      listener.unref?.();
      await listener.query(`LISTEN ${channel}`);
      isListening = isCurrent();
      pollsUntilProbe = 0;
    } catch {
      onLost();
    }
  }

  async function readRevs() {
    const keys = watchers.keys().map(keyColumns);
    const rows = await query<KeyRow & { rev: string }>(
      `SELECT watched.owner AS owner_id, watched.chat AS chat_id, rev FROM ${tables.chats}
       JOIN unnest($1::text[], $2::text[]) AS watched (owner, chat) ON ${isChat("watched.owner", "watched.chat")}`,
      [keys.map(([userId]) => userId), keys.map(([, chatId]) => chatId)],
    );
    for (const row of rows) watchers.notify(keyOf(row), Number(row.rev));
  }

  async function poll() {
    if (pollsUntilProbe > 0) {
      pollsUntilProbe--;
      if (!probeCameBack) await readRevs();
      return;
    }
    pollsUntilProbe = POLLS_BETWEEN_PROBES;
    probeCameBack = false;
    // Only a read that starts after LISTEN leaves no gap between the two.
    const wasListening = isListening;
    if (!client) listen().catch(stop);
    await readRevs();
    if (wasListening) await query("SELECT pg_notify($1, $2)", [channel, probe]);
  }

  return { poll, stop };
}
