import fc from "fast-check";
import { expect, test } from "vitest";
import { compareLines, foldUnchanged } from "../src/components/cards/diff-lines";

const text = fc.array(fc.constantFrom("a", "b c", "b d", "", "😀"), { maxLength: 30 });

test("a diff holds both texts whole, and folds no change", () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const asFile = (lines) => lines.map((line) => `${line}\n`).join("");
      const sections = foldUnchanged(compareLines(asFile(before), asFile(after)));
      const lines = sections.flatMap((section) => section.lines);
      const shown = (line) => line.words?.map((word) => word.text).join("") ?? line.text;
      expect(lines.filter(({ change }) => change !== "added").map(shown)).toEqual(before);
      expect(lines.filter(({ change }) => change !== "removed").map(shown)).toEqual(after);
      expect(sections.filter(({ folded, lines }) => folded && lines.some(({ change }) => change))).toEqual(
        [],
      );
    }),
    { seed: 1 },
  );
});

test("a carriage return shows only where line ends differ", () => {
  const texts = (before, after) => compareLines(before, after).map((line) => line.text);
  expect(texts("a\r\nb\r\n", "a\r\nc\r\n")).toEqual(["a", "b", "c"]);
  expect(texts("a\r\n", "a\n")).toEqual(["a\r", "a"]);
});

test("past a thousand edits it stops searching, and shows every line as changed", () => {
  const file = (name) => `same\n${Array.from({ length: 600 }, (_, index) => `${name}${index}\n`).join("")}`;
  const lines = compareLines(file("old"), file("new"));
  expect(lines.filter(({ change }) => change)).toHaveLength(1202);
});
