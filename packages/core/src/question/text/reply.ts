import { parseJson } from "../../json";
import { isBlank, isStringList } from "../values";
import { toAscii } from "./typed";

/** A reply that was understood, or what to say when asking again. */
export type Reading<T> = { value: T } | { again: string };

/** What to do with a question: answer it with this value, or decline it with this feedback. */
export type Decision = { answer: unknown } | { decline: string | undefined };

const UNCLEAR = { again: "That could mean more than one thing. Give the exact choice." };
const UNLISTED = { again: "That is not one of the choices." };

const SHORT_WORDS = new Map([
  ["y", "yes"],
  ["n", "no"],
]);

/** Speech recognition ends a phrase with a full stop. A question mark stays: "yes?" is not a yes. */
function fold(text: string): string {
  return toAscii(text.normalize())
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/ ?, ?/g, ",")
    .replace(/(?<=[^.!。])[.!。]$/, "");
}

/** Whether a number may stand for a position. Among 2, 4 and 8, "3" must not pick 8. */
export function isNumbered(labels: string[]): boolean {
  return !labels.some((label) => /^\W?\d[\d.,]*%?$/.test(fold(label)));
}

/** A function that gives the labels which a reply could name. */
function labelFinder(labels: string[]): (reply: string) => string[] {
  const numbered = isNumbered(labels);
  const byFolded = new Map<string | undefined, string[]>();
  for (const label of labels) byFolded.set(fold(label), [...(byFolded.get(fold(label)) ?? []), label]);

  return (reply) => {
    const said = fold(reply);
    const named = byFolded.get(said);
    if (named) return named.includes(reply.trim()) ? [reply.trim()] : named;
    const position = Number(/^(?:#|option |number )?(\d+)\)?$/.exec(said)?.[1]);
    if (position && numbered) return labels.slice(position - 1, position);
    return byFolded.get(SHORT_WORDS.get(said)) ?? [];
  };
}

export function readOne(reply: string, labels: string[], freeform: boolean): Reading<string> {
  const [label, other] = labelFinder(labels)(reply);
  if (other) return UNCLEAR;
  if (label) return { value: label };
  const several = readSeveral(reply, labels, false);
  if ("value" in several && several.value.length > 1) return { again: "Pick only one." };
  return freeform ? { value: reply.trim() } : UNLISTED;
}

export function readSeveral(reply: string, labels: string[], freeform: boolean): Reading<string[]> {
  const json = parseJson(reply);
  if (isStringList(json) && json.length > 0) {
    return freeform || json.every((part) => labels.includes(part)) ? { value: json } : UNLISTED;
  }
  if (labels.includes(reply.trim())) return { value: [reply.trim()] };

  const parts = splitReply(reply, labels);
  if (!parts) return UNCLEAR;
  const value = parts.map(({ text }) => text);
  const ownWords = parts.filter(({ isLabel }) => !isLabel).map(({ text }) => fold(text));
  if (parts.length === 0 || (ownWords.length > 0 && !freeform)) return UNLISTED;
  if (ownWords.length === 0 || labels.length === 0) return { value };

  // "Paris" is half of "Paris, France", and more likely a slip than an answer of its own.
  const labelFragments = new Set(labels.flatMap((label) => label.split(",")).map(fold));
  const suspects = ownWords.flatMap((words) => [words, ...words.split(" and ", 1)]);
  if (suspects.some((words) => labelFragments.has(words))) return UNCLEAR;
  // A sentence that names no choice is one answer, whatever commas it has.
  if (ownWords.length === parts.length) return { value: [reply.trim()] };
  const hasBadPosition = isNumbered(labels) && suspects.some((words) => /^\d+$/.test(words));
  return hasBadPosition ? UNLISTED : { value };
}

interface ReplyPart {
  text: string;
  isLabel: boolean;
}

/** The labels and other words in a list. `undefined` when it can be split in two ways. */
function splitReply(reply: string, labels: string[]): ReplyPart[] | undefined {
  const find = labelFinder(labels);
  const isOnlyNumbers = /^[\d\s]+$/.test(toAscii(reply));
  const separator = isOnlyNumbers ? /(\s+)/ : /([,;，、،\n](?: and )?| and )/;
  // Pieces stand at even places and separators at odd ones, so that a label with a comma can be put together.
  const pieces = reply.trim().split(separator);
  const findBetween = (start: number, end: number) => find(pieces.slice(start, end + 1).join(""));
  const longestLabel = Math.max(1, ...labels.map((label) => label.trim().split(separator).length));

  const parts: ReplyPart[] = [];
  for (let start = 0; start < pieces.length; start += 2) {
    const matches: { label: string; end: number }[] = [];
    for (let end = start; end < Math.min(pieces.length, start + longestLabel); end += 2) {
      matches.push(...findBetween(start, end).map((label) => ({ label, end })));
    }
    const longest = matches.pop();
    const piece = pieces[start]?.trim();
    const previous = parts.at(-1);
    if (longest) {
      // "A, B" is unclear where A, B and "A, B" are all choices.
      const hasRival = matches.some(
        ({ end }) => end === longest.end || findBetween(end + 2, longest.end).length > 0,
      );
      if (hasRival) return undefined;
      parts.push({ text: longest.label, isLabel: true });
      start = longest.end;
    } else if (piece && pieces[start - 1] === " and " && previous?.isLabel === false) {
      // "fish and chips" is one answer.
      previous.text += ` and ${piece}`;
    } else if (piece) {
      parts.push({ text: piece, isLabel: false });
    }
  }
  return parts;
}

export function meansNo(reply: string): boolean {
  return ["n", "no", "2", "stop", "reject"].includes(fold(reply));
}

/** Only a plain yes passes a gate. Any other words refuse it, and become its feedback. */
export function readGate(reply: string, [yes = "", , always]: string[]): Decision {
  if (isBlank(reply) || meansNo(reply)) return { decline: undefined };
  const said = fold(reply);
  if (["y", "yes", "1", fold(yes)].includes(said)) return { answer: undefined };
  if (always && ["3", fold(always)].includes(said)) return { answer: { remember: true } };
  return { decline: reply.trim() };
}
