/** A fenced block, which runs to the end if it is never closed; a line of an indented block; or a span between backticks. */
const CODE = /^[ \t]*(```|~~~)[^]*?(?:^[ \t]*\1|(?![^]))|^(?: {4}|\t).*|``[^\n]*?``|`[^`\n]*`/gm;

/** Each place where a global pattern matches outside Markdown code. A reply may well talk about tags inside code. */
export function* outsideCode(text: string, pattern: RegExp): Generator<number, undefined> {
  const spans = text.matchAll(CODE);
  let span: RegExpExecArray | undefined;
  let spanEnd = 0;
  for (const { index } of text.matchAll(pattern)) {
    while (spanEnd <= index) {
      span = spans.next().value;
      spanEnd = span ? span.index + span[0].length : Infinity;
    }
    if (!span || index < span.index) yield index;
  }
}
