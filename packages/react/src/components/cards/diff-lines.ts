import { diffArrays } from "diff";

export type Change = "added" | "removed";

export interface Line {
  /** Absent on a line that both versions have. */
  change?: Change;
  /** Its place in the old text if it was removed, and otherwise in the new one. */
  number: number;
  text: string;
  /** Where it differs from the line that it replaces, or that replaces it. */
  words?: { text: string; changed: boolean }[];
  /** It is the last, and only the other version ends with a line break. */
  lacksLineBreak?: boolean;
}

/** Comparing takes time in the square of the number of changes. Past this many, every line counts as changed. */
const MOST_LINE_EDITS = 1000;
const MOST_WORD_EDITS = 20;
/** Unchanged lines that stay in view on each side of a change. */
const CONTEXT = 3;

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const wordsOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}\u200c\u200d]+|[^]/gu) ?? [];

/** Every line of both texts, in reading order. */
export function compareLines(before: string, after: string): Line[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(oldLines, newLines, { maxEditLength: MOST_LINE_EDITS }) ?? [
    { value: oldLines, removed: true, added: false },
    { value: newLines, removed: false, added: true },
  ];
  // Where the line ends themselves differ, a carriage return stays in the text, and is marked there.
  const lineEnd = /(?<!\r)\n/.test(`${before} ${after}`) ? /\n$/ : /\r\n$/;
  const endsDiffer = !!before && !!after && before.endsWith("\n") !== after.endsWith("\n");
  let [oldNumber, newNumber] = [0, 0];

  const blocks = parts.map(({ value, added, removed }) =>
    value.map((text): Line => {
      if (!added) oldNumber++;
      if (!removed) newNumber++;
      return {
        change: added ? "added" : removed ? "removed" : undefined,
        number: removed ? oldNumber : newNumber,
        text: text.replace(lineEnd, ""),
        lacksLineBreak: endsDiffer && !text.endsWith("\n"),
      };
    }),
  );
  blocks.forEach((block, index) => markWords(block, blocks[index + 1] ?? []));
  return blocks.flat();
}

/** Where a line was replaced by one much like it, finds the words that differ. */
function markWords(removed: Line[], added: Line[]): void {
  if (removed[0]?.change !== "removed" || added[0]?.change !== "added") return;
  removed.slice(0, added.length).forEach((oldLine, index) => {
    const newLine = added[index] as Line;
    const parts =
      diffArrays(wordsOf(oldLine.text), wordsOf(newLine.text), { maxEditLength: MOST_WORD_EDITS }) ?? [];
    const shared = parts.flatMap((part) => (part.added || part.removed ? [] : part.value)).join("");
    if (shared.trim().length * 2 <= newLine.text.trim().length) return;
    const side = (own: Change, other: Change) =>
      parts.flatMap((part) => (part[other] ? [] : { text: part.value.join(""), changed: part[own] }));
    oldLine.words = side("removed", "added");
    newLine.words = side("added", "removed");
  });
}

export interface Section {
  /** Unchanged, and far from any change. */
  folded: boolean;
  lines: Line[];
}

export function foldUnchanged(lines: Line[]): Section[] {
  const sections: Section[] = [];
  lines.forEach((line, index) => {
    const nearby = lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    const folded = nearby.every(({ change }) => !change);
    const last = sections.at(-1);
    if (last?.folded === folded) last.lines.push(line);
    else sections.push({ folded, lines: [line] });
  });
  // A fold takes a line itself, so it saves nothing on a few.
  return sections.map((section) => ({ ...section, folded: section.folded && section.lines.length > 2 }));
}
