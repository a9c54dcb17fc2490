import { isRecord, type Json, type JsonObject } from "../json";

/** The length of a text, or of any other value as JSON. */
export const lengthOf = (value: Json | undefined): number =>
  typeof value === "string" ? value.length : (JSON.stringify(value)?.length ?? 0);

/** The start of a text, without half an emoji at its end. */
export function startOf(text: string, length: number): string {
  const end = Math.max(Math.floor(length), 0);
  if (text.length <= end) return text;
  const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  // A slice would keep the whole text in memory.
  return structuredClone(text.slice(0, splitsPair ? end - 1 : end));
}

/** The end of a text, without half an emoji at its start. An ellipsis stands for what is left out. */
export function endOf(text: string, length: number): string {
  return text.length > length ? `…${text.slice(-length).replace(/^\p{Surrogate}/u, "")}` : text;
}

export const CUT_MARK = "\n\n[The rest was cut, because it is too long.]";

/** A text that is longer than `length` ends there, with a mark that says so. */
export const cutText = (text: string, length: number) =>
  text.length > length ? startOf(text, length) + CUT_MARK : text;

/**
 * The value in about `room` characters. It keeps its shape, since an app may draw it by its type: a text or a list
 * loses its end, and an object shortens its longest members.
 */
export function shorten(value: Json, room: number): Json {
  if (typeof value === "string") return cutText(value, room);
  if (lengthOf(value) <= room) return value;
  if (Array.isArray(value)) return shortenList(value, room);
  return isRecord(value) ? shortenObject(value, room) : value;
}

function shortenList(list: Json[], room: number): Json[] {
  const kept: Json[] = [];
  let left = room;
  for (const item of list) {
    const length = JSON.stringify(item).length + 1;
    if (length > left) {
      // Better a part of the first item than nothing, or of a later one than a list that is mostly empty room.
      if (left >= room / 2) kept.push(shorten(item, left));
      break;
    }
    kept.push(item);
    left -= length;
  }
  return kept;
}

/** An object with more members than have this much room each is a table, and is cut as a list is. */
const LEAST_MEMBER_ROOM = 50;

function shortenObject(object: JsonObject, room: number): JsonObject {
  const entries = Object.entries(object);
  const keysLength = entries.reduce((sum, [key]) => sum + key.length + 4, 0);
  if (keysLength + entries.length * LEAST_MEMBER_ROOM > room) return firstMembers(entries, room);

  // Shortest first, so that the room which a short member does not need goes to the long ones.
  const members = entries.map(([key, value]) => ({ key, value, length: lengthOf(value) }));
  let left = room - keysLength;
  for (const [index, member] of members.toSorted((a, b) => a.length - b.length).entries()) {
    const share = left / (members.length - index);
    if (member.length > share) member.value = shorten(member.value, share);
    left -= Math.min(member.length, share);
  }
  return Object.fromEntries(members.map(({ key, value }) => [key, value]));
}

function firstMembers(entries: [string, Json][], room: number): JsonObject {
  const kept: [string, Json][] = [];
  let left = room;
  for (const [key, value] of entries) {
    left -= key.length + 4;
    if (left <= 0) break;
    kept.push([key, shorten(value, left)]);
    left -= lengthOf(value);
  }
  return Object.fromEntries(kept);
}
