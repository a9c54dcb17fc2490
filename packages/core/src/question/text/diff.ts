import { structuredPatch } from "diff";
import type { Diff } from "../types";
import { onOneLine, showHidden } from "./visible";

const CONTEXT_LINES = 3;
/** Comparing takes time by the square of the changed lines. Past this, both texts are shown whole. */
const MOST_CHANGED_LINES = 1000;

/** A unified diff. Every line starts with its mark, so no content can pass for another line. */
export function diffText({ title, before, after }: Diff): string {
  const heading = title ? `Changes to ${onOneLine(title)}:` : "Changes:";
  return showHidden([heading, ...diffLines(before, after)].join("\n"));
}

function diffLines(before: string, after: string): string[] {
  if (before === after) return ["(none)"];
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_CHANGED_LINES };
  const patch = structuredPatch("", "", before, after, undefined, undefined, options);
  if (!patch) return [...markLines("-", before), ...markLines("+", after)];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
}

function markLines(mark: string, text: string): string[] {
  return text === "" ? [] : text.split("\n").map((line) => mark + line);
}
