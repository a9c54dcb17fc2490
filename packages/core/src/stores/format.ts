/**
 * Covers the tables and the events in them. Raise it when an older release would misread what is written, and give
 * each store an upgrade that makes that release's queries fail.
 */
export const FORMAT = 2;

/** Whether this release can bring data in that format up to its own. */
export const isOlderFormat = (found: number) => found >= 1 && found < FORMAT;

export const newerFormat = (place: string, found?: number) =>
  new Error(
    `${place} holds chats in ${found ? `format ${found}` : "a newer format"}, and this version of askback ` +
      `reads format ${FORMAT}. It was left untouched. Upgrade askback to open it.`,
  );

export function checkFormat(place: string, found: number) {
  if (found > FORMAT) throw newerFormat(place, found);
  if (found !== FORMAT) {
    throw new Error(
      `${place} has an askback_format table that names no known format, so it was left untouched. ` +
        `Restore it from a backup, or use another database.`,
    );
  }
}
