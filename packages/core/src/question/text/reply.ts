import { parseJson } from "../../json";
import { gateLabels, type Gate } from "./prompt";
import { toAscii } from "./typed";

/** A reply that was understood, or what to say when asking again. */
export type Reading<T> = { value: T } | { again: string };

const UNCLEAR = { again: "That could mean more than one thing. Give the exact choice." };
const UNLISTED = { again: "That is not one of the choices." };

/** Speech recognition ends a phrase with a full stop. A question mark stays: "yes?" is not a yes. */
const fold = (text: string) =>
  toAscii(text.normalize())
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/ ?, ?/g, ",")
    .replace(/(?<=[^.!。])[.!。]$/, "");

/** Whether a number may stand for a position. Among 2, 4 and 8, "3" must not pick 8. */
export const isNumbered = (labels: string[]) => !labels.some((label) => /^\W?\d[\d.,]*%?$/.test(fold(label)));

/** The labels that a reply could name. */
function matches(reply: string, labels: string[]): string[] {
  if (labels.includes(reply.trim())) return [reply.trim()];
  const said = fold(reply);
  const named = labels.filter((label) => fold(label) === said);
  if (named.length) return named;
  const position = Number(/^(?:#|option |number )?(\d+)\)?$/.exec(said)?.[1]);
  if (position && isNumbered(labels)) return labels.slice(position - 1, position);
  const word = said === "y" ? "yes" : said === "n" ? "no" : undefined;
  return labels.filter((label) => fold(label) === word);
}

export function readOne(reply: string, labels: string[], freeform: boolean): Reading<string> {
  const [label, other] = matches(reply, labels);
  if (other) return UNCLEAR;
  if (label) return { value: label };
  const several = readSeveral(reply, labels, false);
  if ("value" in several && several.value.length > 1) return { again: "Pick only one." };
  return freeform ? { value: reply.trim() } : UNLISTED;
}

export function readSeveral(reply: string, labels: string[], freeform: boolean): Reading<string[]> {
  const exact = parseJson(reply);
  if (Array.isArray(exact) && exact.length && exact.every((part) => typeof part === "string"))
    return freeform || exact.every((part) => labels.includes(part)) ? { value: exact } : UNLISTED;
  if (labels.includes(reply.trim())) return { value: [reply.trim()] };

  // Pieces stand at even places and separators at odd ones, so that a label with a comma can be put together.
  const separator = /^[\d\s]+$/.test(toAscii(reply)) ? /(\s+)/ : /([,;，、،\n](?: and )?| and )/;
  const cut = (text: string) => text.trim().split(separator);
  const pieces = cut(reply);
  const reach = Math.max(1, ...labels.map((label) => cut(label).length));
  const value: string[] = [];
  const loose: string[] = [];
  for (let at = 0; at < pieces.length; at += 2) {
    const found: { label: string; end: number }[] = [];
    for (let end = at; end < Math.min(pieces.length, at + reach); end += 2)
      for (const label of matches(pieces.slice(at, end + 1).join(""), labels)) found.push({ label, end });
    const longest = found.at(-1);
    const piece = pieces[at]?.trim();
    if (longest) {
      // "A, B" is unclear where A, B and "A, B" are all choices.
      const splits = ({ end }: { end: number }) =>
        end === longest.end || matches(pieces.slice(end + 2, longest.end + 1).join(""), labels).length > 0;
      if (found.slice(0, -1).some(splits)) return UNCLEAR;
      value.push(longest.label);
      at = longest.end;
    } else if (piece) {
      // "fish and chips" is one answer.
      if (pieces[at - 1] === " and " && loose.length && loose.at(-1) === value.at(-1))
        value.push(`${value.pop()} and ${piece}`);
      else value.push(piece);
      loose.push(value.at(-1) ?? piece);
    }
  }
  if (!value.length || (loose.length && !freeform)) return UNLISTED;
  if (!loose.length || !labels.length) return { value };
  const fragments = new Set(labels.flatMap((label) => label.split(",")).map(fold));
  if (loose.some((piece) => fragments.has(fold(piece)))) return UNCLEAR;
  if (value.every((part) => loose.includes(part))) return { value: [reply.trim()] };
  return isNumbered(labels) && loose.some((piece) => /^\d+$/.test(fold(piece))) ? UNLISTED : { value };
}

/** `true` for a plain yes, `false` for a plain no, and `undefined` for any other words. */
export function readGate(reply: string, gate: Gate): boolean | undefined {
  const said = fold(reply);
  const [yes, no] = gateLabels(gate).map(fold);
  if (["y", "yes", "1", yes].includes(said)) return true;
  if (["n", "no", "2", "stop", no].includes(said)) return false;
}
