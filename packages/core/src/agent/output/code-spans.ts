/** A fenced block, which runs to the end if it is never closed, or a span between backticks. */
const CODE = /^[ \t]*(```|~~~)[^]*?(?:^[ \t]*\1|(?![^]))|``[^\n]*?``|`[^`\n]*`/gm;

/** Where a global pattern first matches outside Markdown code. A reply may well talk about tags inside code. */
export function firstOutsideCode(text: string, pattern: RegExp): number | undefined {
  const spans = text.matchAll(CODE);
  let span: RegExpExecArray | undefined;
  let spanEnd = 0;
  for (const { index } of text.matchAll(pattern)) {
    while (spanEnd <= index) {
      span = spans.next().value;
      spanEnd = span ? span.index + span[0].length : Infinity;
    }
    if (!span || index < span.index) return index;
  }
  return undefined;
}
