export const quoteName = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** The tables' full names. Every statement uses these, so a connection's `search_path` plays no part. */
export function tablesIn(schema: string) {
  const table = (name: string) => `${quoteName(schema)}.askback_${name}`;
  return {
    format: table("format"),
    chats: table("chats"),
    events: table("events"),
    index: table("index"),
    questions: table("questions"),
    grants: table("grants"),
  };
}

export type Tables = ReturnType<typeof tablesIn>;

/**
 * SQL for the SHA-256 of a text. An index entry holds about 2,700 bytes, so ids and audiences, which may be of any
 * length, are indexed by this. `convert_to` would be plainer, but is not allowed in an index.
 */
export const digest = (text: string) =>
  String.raw`sha256(decode(replace(${text}, E'\\', E'\\\\'), 'escape'))`;

/** SQL that compares a column with a text in the way that its index serves. */
export const matches = (column: string, text: string) => `${digest(column)} = ${digest(text)}`;

export const keyDigest = (ownerId: string, chatId: string) =>
  `sha256(${digest(ownerId)} || ${digest(chatId)})`;

/** What a chat's row is unique by. A tombstone has no ids and keeps their digest, so it stays the same row. */
export const CHAT_KEY = `coalesce(tombstone, ${keyDigest("owner_id", "chat_id")})`;

export const isChat = (ownerId: string, chatId: string) => `${CHAT_KEY} = ${keyDigest(ownerId, chatId)}`;
