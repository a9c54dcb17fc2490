import { render } from "@testing-library/react";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lex } from "../src/markdown/lex";
import { createReader } from "../src/markdown/reader";
import "./card-helpers";
import everyday from "./fixtures/question-text.json";

const drawn = (text) => render(<>{createReader()(text, false)}</>).container;
const marked = (text) =>
  drawn(text)
    .querySelector("p")
    .innerHTML.replace(/ (dir|href|title|target|rel)="[^"]*"/g, "");

test.each(everyday)("$name reads as it was written", ({ text, reads, bold }) => {
  const root = drawn(text);
  expect([root.textContent, root.querySelector("strong")?.textContent]).toEqual([reads, bold]);
});

const LITERALS = String.raw`
logs/*.gz *.log *_old tmp_* build.* core* *test*.js **/*.ts src/** **/node_modules/** a/**/b *.* *~
__init__ __init__.py _private_ _id type_ __proto__ snake_case_name _GLOBAL_OFFSET_TABLE_
2*3*4 a*b x**2 (a+b)*(c+d) (*p)*(*q) 长*宽*高 长**2+宽**2 α*β*γ SELECT(*) ~/.ssh ~3 1~5 10~20 HEAD~1
C:\Users\kim\.cache C:\* C:\_build\ C:\$Recycle.Bin \\server\share \\server logs\*.gz src\_build .\*.tmp
%TEMP%\* app\[id]\page.tsx ^\d+\.\d+$ \(x\) a\.b handlers[i](event) [a-z](.*) Vec<std::string> a&notes;
`
  .trim()
  .split(/\s+/);

test.each([
  ...LITERALS.map((literal) => `Use ${literal}?`),
  "f(*args, **kwargs) and g(*rest, **options)",
  "2 * 3 * 4",
  "Match *test and app.* or **.js and lib**",
  "Is it ~~a + ~~b?",
  "* * * * * backup.sh",
  "* * * * *",
  "> 5 GB",
  ">= 18",
  "+ added line",
  "[error]: timeout",
  "Empty C:\\temp\\\nand go on?",
  "a|b\n-|-\nx || y|2",
])("no character of %j vanishes", (text) => {
  expect(drawn(text).textContent).toBe(text);
});

test("nor of several in one sentence, inside bold or not", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...LITERALS), { minLength: 2, maxLength: 5 }), (literals) => {
      const text = `Use ${literals.join(" and ")} now`;
      expect(drawn(text).textContent).toBe(text);
      expect(drawn(`**Careful:** ${text}, *please*.`).textContent).toBe(`Careful: ${text}, please.`);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test.each([
  ["(**a**), *b c*. ~~d~~!", "(<strong>a</strong>), <em>b c</em>. <del>d</del>!"],
  ["***a***", "<em><strong>a</strong></em>"],
  ["***a** b*", "<em><strong>a</strong> b</em>"],
  ["**a *b***", "<strong>a <em>b</em></strong>"],
  ["*a **b** c*", "<em>a <strong>b</strong> c</em>"],
  ["*This is a note.*", "<em>This is a note.</em>"],
  ["**Kim**'s **well**-known", "<strong>Kim</strong>'s <strong>well</strong>-known"],
  ["**logs/*.gz** or **.env**", "<strong>logs/*.gz</strong> or <strong>.env</strong>"],
  ["**`a**b`** **$5**", "<strong><code>a**b</code></strong> <strong>$5</strong>"],
  ["**[a](https://a.example)**", "<strong><a>a</a></strong>"],
  ["请**「确认」**后用**Postgres**。", "请<strong>「确认」</strong>后用<strong>Postgres</strong>。"],
  ["これは**重要です。**次へ", "これは<strong>重要です。</strong>次へ"],
  ["**경고(주의)**는", "<strong>경고(주의)</strong>는"],
  ["و**نص**، نعم", "و<strong>نص</strong>، نعم"],
  [String.raw`\*two words\* 2\*3 \[a\] \$5 C:\\Users`, String.raw`*two words* 2*3 [a] $5 C:\Users`],
])("%s is still Markdown", (text, html) => {
  expect(marked(text)).toBe(html);
});

test("a list keeps its numbers, unless they are all the same", () => {
  const numbers = (text) => [...drawn(text).querySelectorAll("li")].map((item) => item.getAttribute("value"));
  expect(numbers("3. a\n7. b")).toEqual(["3", "7"]);
  expect(numbers("1. a\n1. b")).toEqual([null, null]);
});

test("a table is plain text once it has more cells than characters, or too many", () => {
  const table = (columns, row, rows) =>
    `${"a|".repeat(columns)}\n${"-|".repeat(columns)}\n${`${row}\n`.repeat(rows)}`;
  for (const text of [table(700, "x", 700), table(10, "x|".repeat(10), 2500)]) {
    const root = drawn(text);
    expect([root.querySelectorAll("*").length, root.textContent]).toEqual([1, text.trimEnd()]);
  }
  expect(drawn(table(3, "x|y", 200)).querySelectorAll("td")).toHaveLength(600);
});

test.each(["*a _", "[a](", "`a``", "<a "])("a paragraph of %j repeated is not parsed", (piece) => {
  const text = piece.repeat(3000).trim();
  expect(lex(text)[0].tokens).toEqual([{ type: "escape", raw: text, text }]);
});
