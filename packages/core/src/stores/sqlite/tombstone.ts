import { createHash } from "node:crypto";

/** The owner of every tombstone's row. No user has this id, since `toColumn` escapes each quote. */
export const NOBODY = '"';

/** What a chat's two id columns hold while it is a tombstone. */
export function tombstoneColumns(key: readonly [ownerId: string, chatId: string]) {
  return [NOBODY, createHash("sha256").update(JSON.stringify(key)).digest("hex")] as const;
}
