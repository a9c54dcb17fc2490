import { randomId } from "../../id";
import { parseJson } from "../../json";
import type { ChatKey } from "../../protocol/types";
import { keyColumns, keyOf, type KeyRow } from "../rows";
import type { Watchers } from "../watchers";
import { clientBeside, type Client, type Pool } from "./pool";

export const POLL_MS = 250;
/** While notifications arrive, only one turn in this many reads the database. */
const TURNS_A_PROBE = 20;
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
export function followChanges(pool: Pool, channel: string, watchers: Watchers) {
  const probe = randomId();
  let client: Client | undefined;
  let listening = false;
  let trusted = false;
  let turnsToProbe = 0;

  function hear(payload = "") {
    if (payload === probe) trusted = true;
    const change = parseJson(payload);
    if (!Array.isArray(change)) return;
    const [userId, chatId, rev] = change as [string, string, number];
    watchers.notify({ userId, chatId }, rev);
  }

  function stop() {
    client?.end().catch(() => {});
    client = undefined;
    listening = trusted = false;
  }

  async function listen() {
    const mine = (client = clientBeside(pool));
    if (!mine) return;
    const lost = () => client === mine && stop();
    mine.on("error", lost);
    mine.on("end", lost);
    mine.on("notification", ({ payload }) => client === mine && hear(payload));
    try {
      await mine.connect();
      mine.unref?.();
      await mine.query(`LISTEN ${channel}`);
      listening = client === mine;
      turnsToProbe = 0;
    } catch {
      lost();
    }
  }

  async function poll() {
    const keys = watchers.keys().map(keyColumns);
    const { rows } = await pool.query(
      `SELECT user_id, chat_id, rev FROM askback_chats
       JOIN unnest($1::text[], $2::text[]) AS watched (user_id, chat_id) USING (user_id, chat_id)`,
      [keys.map(([userId]) => userId), keys.map(([, chatId]) => chatId)],
    );
    for (const row of rows as (KeyRow & { rev: string })[]) watchers.notify(keyOf(row), Number(row.rev));
  }

  return {
    stop,
    async turn() {
      if (turnsToProbe-- > 0) return trusted ? undefined : poll();
      turnsToProbe = TURNS_A_PROBE;
      trusted = false;
      // Only a poll that starts after LISTEN leaves no gap between the two.
      const covered = listening;
      if (!client) listen().catch(stop);
      await poll();
      if (covered) await pool.query("SELECT pg_notify($1, $2)", [channel, probe]);
    },
  };
}
