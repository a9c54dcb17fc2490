import type { Json } from "../../json";
import { UNSEEN } from "./unseen";

/** Line feeds and tabs are layout, and hide nothing. */
const HIDDEN = new RegExp(`(?![\n\t])${UNSEEN}`, "gu");

/** Spells out the characters that are invisible or that reorder others, as JSON would escape them. */
export function showHidden(text: string): string {
  const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(HIDDEN, (char) => char.split("").map(escapeUnit).join(""));
}

/** JSON in which nothing hides. */
export function showJson(value: Json): string {
  return showHidden(JSON.stringify(value, null, 2));
}

/** For a place where a line break could pass for the start of something else. */
export function onOneLine(text: string): string {
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter(Boolean).join(" ");
}

/** Puts a prefix before every line, so that none of them can pass for text from outside the block. */
export function prefixLines(prefix: string, text: string): string {
  return prefix + text.replace(/\r\n|[\n\r\u2028\u2029]/g, `\n${prefix}`);
}
