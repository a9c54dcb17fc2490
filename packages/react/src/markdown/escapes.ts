/** The characters that someone may need to escape. Before any other, as in `\.cache` or `\(x\)`, it is text. */
const ESCAPE = /\\[\\`*_~[\]<>|#&$]/g;

/** How far a word is followed in each direction. */
const REACH = 100;

/** `C:\`, `.\`, `%TEMP%\` and `\\server` start a path, unless the backslash is itself escaped. */
const PATH_START = /^\W*([a-z]:|\.|%\w+%)\\(?!\\)|^[("']?\\\\\w/i;

/**
 * Whether the backslash at `index` escapes the next character. It does not where it may be a part of a
 * Windows path, a regular expression or a formula.
 */
export function isEscape(text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - REACH), index);
  const wordStart = before.split(/\s/).at(-1) ?? "";
  const word = wordStart + text.slice(index, index + REACH).split(/\s/, 1)[0];
  if (PATH_START.test(word) || /\\./.test(word.replace(ESCAPE, ""))) return false;

  const escape = text.slice(index, index + 2);
  if (!escape.match(ESCAPE)) return false;
  // `logs\*.gz` and `src\_build` are paths, but the end of `\*word\*` is not.
  const afterName = /\p{L}$/u.test(before) && /[*_~#$&]/.test(escape);
  return !afterName || before.split(/[\s("“]/).some((earlier) => earlier.startsWith(escape));
}
