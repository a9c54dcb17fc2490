/**
 * Finds emphasis more strictly than Markdown does, because the same marks are parts of globs, identifiers
 * and formulas. They count only around whole words, and underscores never count.
 */

/** Letters and punctuation of scripts in which a word need not have a space before or after it. */
const UNSPACED =
  /[\p{scx=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Arabic}\p{sc=Hebrew}\u30fc\uff01-\uff65]/u;
/** Punctuation outside ASCII, such as “, ：or —. No path or formula uses it. */
const PROSE_MARK = /(?![\0-\x7f])\p{P}/u;

const BEFORE_WORD = /^$|[\s("']/;
/** A full stop ends a word in "*old*. Next", and does not in "*old*.log". */
const AFTER_WORD = /^([.,:;!?)"']*(\s|$|[^\0-\x7f])|['-]\p{L})/u;

export interface Emphasis {
  /** How many marks are on each side. */
  size: number;
  /** The length of the whole, with its marks. */
  length: number;
}

/** A row of one mark, such as `**`, with the characters around it. */
interface Run {
  marks: string;
  before: string;
  after: string;
}

function opens({ marks, before, after }: Run): boolean {
  const first = after.charAt(0);
  if (!first.trim()) return false;
  const atBoundary = BEFORE_WORD.test(before) || PROSE_MARK.test(before);
  // One star between ideographs is a product, as in 长*宽*高.
  if (marks.length === 1) return atBoundary && /[\p{L}\p{N}"`[]|[^\0-\x7f]/u.test(first);
  return atBoundary || UNSPACED.test(before + first);
}

function closes({ marks, before, after }: Run): boolean {
  if (/[\s/\\]/.test(before)) return false;
  const atBoundary = AFTER_WORD.test(after) && !/^[\p{L}\p{N}]/u.test(after);
  if (marks.length === 1) return atBoundary && !/[-_=:([{,]/.test(before);
  const isPower = /\p{L}/u.test(before) && /^\d/.test(after);
  return atBoundary || before === ":" || (!isPower && UNSPACED.test(before + after.charAt(0)));
}

/** Two patterns side by side, such as `*test and app.*`, `(*p) and a*` or `**.js and lib**`, only look like one phrase. */
function isTwoPatterns(content: string, size: number): boolean {
  if (size > 1) return /^[./]\S*\s/.test(content);
  return /^[a-z].*\.$|^\w+\)/.test(content);
}

/**
 * The emphasis that `text` starts with, if any. `masked` is the same text with its code and links blanked
 * out, and `before` is the character ahead of it.
 */
export function emphasisAt(text: string, masked: string, before: string): Emphasis | undefined {
  const runs = text.startsWith("*") ? /\*+/g : /~+/g;
  const runAt = ({ 0: marks, index }: RegExpExecArray): Run => ({
    marks,
    before: index === 0 ? before : text.charAt(index - 1),
    after: text.slice(index + marks.length, index + marks.length + 8),
  });
  const first = runs.exec(masked);
  if (first?.index !== 0 || !opens(runAt(first))) return;
  const opening = first[0].length;
  if (text.startsWith("~") ? opening !== 2 : opening > 3) return;

  let inner = 0;
  for (let match = runs.exec(masked); match; match = runs.exec(masked)) {
    const run = runAt(match);
    const closing = run.marks.length;
    if (opening === 3 && closing < 3 && closes(run) && !inner) {
      // In ***a** b*, the inner pair closes first.
      inner = closing;
    } else if ((closing === opening - inner || closing === 3) && closes(run)) {
      const size = opening - inner;
      const length = match.index + closing;
      return isTwoPatterns(text.slice(size, length - size), size) ? undefined : { size, length };
    } else if (closing === opening && (opening === 1 || opens(run))) {
      // A third star makes it a glob, as in *test*.js. Giving up here also keeps the search linear.
      return;
    }
  }
}
