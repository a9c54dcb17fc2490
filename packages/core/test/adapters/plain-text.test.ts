import { expect, it } from "vitest";
import { lex } from "../../../react/src/markdown/lex";
import { asPlainText } from "../../src/adapters/plain-text";

const inlineTokens = (text) => lex(asPlainText(text)).flatMap((block) => block.tokens ?? [block]);

it.each([
  "Delete tmp* and *.log?",
  "a*b*c, **bold** and ~~gone~~",
  "PROGRA~1",
  "Sign in to [the shop](mailto:x) <!--",
  "Run `rm` ```",
  "Open C:\\Users\\anna\\notes.txt",
  "Open \\\\server\\share",
  "Delete logs\\*.gz",
])("is drawn exactly as it was written: %s", (text) => {
  const tokens = inlineTokens(text);
  expect(tokens.filter(({ type }) => type !== "text" && type !== "escape")).toEqual([]);
  expect(tokens.map((token) => token.text).join("")).toBe(text);
});
