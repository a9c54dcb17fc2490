/**
 * A part is cut off once its events reach about this many characters. Opening a chat reads up to this much, and a
 * reader of the archive makes two queries for each such part. It can change without a new format.
 */
export const PART_SIZE = 32_000;
